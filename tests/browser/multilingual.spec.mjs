// Recall by meaning in Chinese, in the app, with the real multilingual MiniLM.
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FILLER, multilingualFiles } from "../models/support.mjs";
import { ask, expect, lastPrompt, skipOnboarding, test, visit } from "./support.mjs";

const REPOSITORY = "school/multilingual";

test.use({
  // The models' suite has the publisher's own files, which are named otherwise than the relay wants.
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  relayArgs: async ({}, use) => {
    const { model, tokenizer } = await multilingualFiles();
    const cache = await mkdtemp(join(tmpdir(), "wengu-cache-"));
    const folder = join(cache, "models", REPOSITORY);
    await mkdir(join(folder, "onnx"), { recursive: true });
    await symlink(model, join(folder, "onnx/model_quantized.onnx"));
    await symlink(tokenizer, join(folder, "tokenizer.json"));
    await use(["--budget", "700", "--cache-dir", cache, "--embedder", REPOSITORY]);
    await rm(cache, { recursive: true });
  },
});

test("with a multilingual embedder, a paraphrase in Chinese is recalled", async ({ page, provider }) => {
  test.slow();
  const [question, recalled] = ["宠物弄坏过什么？", /<recalled>.*充电线/s];
  const texts = ["小狗把充电线咬断了。", "哎呀。", ...FILLER];
  await skipOnboarding(page);
  for (let i = 0; i < texts.length; i += 2) {
    provider.script(texts[i + 1]);
    await ask(page, texts[i]);
  }
  await ask(page, question);
  expect(lastPrompt(provider)).not.toMatch(recalled);

  await visit(page, "settings");
  await page.getByRole("checkbox", { name: "Recall by meaning" }).check();
  await expect(page.getByText("Ready.")).toBeVisible({ timeout: 300_000 });
  await visit(page, "");
  await ask(page, question);
  expect(lastPrompt(provider)).toMatch(recalled);
});

// Recall by meaning in Chinese, in the app, with the real multilingual MiniLM.
import { FILLER, MULTILINGUAL } from "../models/support.mjs";
import { ask, expect, lastPrompt, skipOnboarding, test, visit } from "./support.mjs";

test.use({ relayArgs: ["--budget", "700", "--embedder", `${MULTILINGUAL}/onnx/model_quint8_avx2.onnx`] });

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

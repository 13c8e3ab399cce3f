// The real llama-server with a real, tiny model. Its wording is too erratic to assert much about.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { gate } from "../support/provider.mjs";
import { cleanEnvironment, freePort, startRelay } from "../support/relay.mjs";
import { client, collect, firstText, question, until } from "./client.mjs";
import { DEFAULT_FILES, startHub } from "./hub.mjs";

const cache =
  process.env.WENGU_CACHE_DIR ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "wengu");
const publisher = join(cache, "models/HuggingFaceTB");
const gguf = join(publisher, "SmolLM2-135M-Instruct/model-q8_0.gguf");
const brief = { system: "You are a tutor.", ...question("What is the capital of France?"), max_tokens: 12 };

const llamaOf = (relay) => Number(execFileSync("pgrep", ["-P", String(relay.pid())]));
const hasEnded = (pid) =>
  /^Z?$/.test(String(spawnSync("ps", ["-o", "state=", "-p", String(pid)]).stdout).trim());
const promptSize = (usage) =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;

async function scratch(t) {
  const folder = await mkdtemp(join(tmpdir(), "wengu-cache-"));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

describe("the local model", { timeout: 900_000 }, () => {
  let relay, info;
  before(async () => {
    relay = await startRelay();
    info = await relay.ready();
  });
  after(() => relay.stop());

  test("it is plainly called tiny and English-only, and gets a small budget", () => {
    assert.deepEqual(
      [info.provider, info.model, info.window, info.budget],
      ["local", "SmolLM2-135M-Instruct", 8192, 1500],
    );
    assert.deepEqual([info.tiny, info.englishOnly, info.notes], [true, true, false]);
    assert.deepEqual([info.sees, info.transcribes], [false, false]);
    assert.match(relay.output(), /tiny English-only model.*--provider anthropic/s);
  });

  test("its tokenizer is served, and the template's overhead adds up to the server's count", async () => {
    const send = client(relay);
    const { vocab } = (await send.ok(`GET ${info.tokenizer.url}`)).model;
    const words = ["The", "capital", "is", "Paris", "Yes"];
    assert.ok(words.every((word) => word in vocab));
    const messages = words.map((content, n) => ({ role: n % 2 ? "assistant" : "user", content }));
    const { base, user, assistant } = info.tokenizer.template;
    const counted = await send.ok("POST /v1/messages/count_tokens", { system: "Yes", messages });
    assert.deepEqual(counted, { input_tokens: base + 3 * user + 2 * assistant + 6 });
  });

  test("a schema holds even this model to its form", async () => {
    const properties = { city: { type: "string", enum: ["Paris", "Rome"] } };
    const schema = { type: "object", properties, required: ["city"], additionalProperties: false };
    const output_config = { format: { type: "json_schema", schema } };
    const reply = await client(relay).ok("POST /v1/messages", { ...brief, max_tokens: 100, output_config });
    assert.match(JSON.parse(reply.content[0].text).city, /^(Paris|Rome)$/);
  });

  test("llama-server streams a reply over each protocol, and refuses a long prompt with the sizes", async (t) => {
    const port = await freePort();
    const flags = ["--model", gguf, "--port", port, "--ctx-size", "1024", "--temp", "0", "--threads", "1"];
    const llama = spawn("llama-server", flags, { env: cleanEnvironment, stdio: "ignore" });
    t.after(() => llama.kill("SIGKILL"));
    const url = `http://127.0.0.1:${port}`;
    await until(() =>
      fetch(`${url}/health`).then(
        (response) => response.ok,
        () => assert.equal(llama.exitCode, null),
      ),
    );

    for (const protocol of ["anthropic", "openai"]) {
      const through = await startRelay({ provider: { url }, protocol, env: { WENGU_MODEL: undefined } });
      t.after(through.stop);
      const { window, tiny } = await through.ready();
      assert.deepEqual([window, tiny], [1024, true]);
      const sdk = new Anthropic({ baseURL: through.url, apiKey: "unused", authToken: null });
      const pieces = [];
      const reply = await sdk.messages
        .stream({ ...brief, model: "any" })
        .on("text", (text) => pieces.push(text))
        .finalMessage();
      assert.ok(pieces.length > 1);
      // At temperature 0, this fails only if the conversion to GGUF scrambled the weights.
      assert.match(reply.content[0].text, /Paris/);
      const counted = await client(through).ok("POST /v1/messages/count_tokens", brief);
      assert.deepEqual(counted, { input_tokens: promptSize(reply.usage) });
      await client(through).refused(
        "400 prompt_too_long",
        "POST /v1/messages",
        question("word ".repeat(2000)),
      );
    }
  });

  test("when llama-server dies in mid-reply, the reply is marked broken and the server comes back", async () => {
    const send = client(relay);
    const llama = llamaOf(relay);
    const events = send.stream(
      question("Write a very long story about a lighthouse keeper, in ten chapters."),
    );
    await firstText(events);
    process.kill(llama, "SIGKILL");
    assert.equal((await collect(events)).at(-1).error.code, "stream_interrupted");
    await until(() => /Starting it again/.test(relay.output()));
    await relay.ready();
    assert.equal((await collect(send.stream(brief))).at(-1).type, "message_stop");
  });

  test("llama-server does not outlive the relay", async () => {
    for (const signal of process.platform === "linux" ? ["SIGINT", "SIGKILL"] : ["SIGINT"]) {
      if (signal === "SIGKILL") await relay.restart().then(relay.ready);
      const llama = llamaOf(relay);
      await relay.kill(signal);
      await until(() => hasEnded(llama));
    }
  });

  test("the default model downloads with progress; if the hub fails, the fallback answers", async (t) => {
    const weights = await readFile(gguf);
    const files = { [DEFAULT_FILES.model]: weights };
    const hub = await startHub(files);
    const cut = gate();
    hub.cutHalfway(cut.opened);
    const folder = await scratch(t);
    await mkdir(join(folder, "models/HuggingFaceTB"), { recursive: true });
    await symlink(dirname(gguf), join(folder, "models/HuggingFaceTB/SmolLM2-135M-Instruct"));
    const fresh = await startRelay({
      args: ["--hub", hub.url, "--cache-dir", folder],
      env: { WENGU_MODEL: undefined },
    });
    t.after(() => Promise.all([fresh.stop(), hub.close()]));
    const send = client(fresh);

    const halfway = { state: "downloading", done: weights.length >> 1, total: weights.length };
    await until(async () => (await send.ok("GET /api/info")).status.done === halfway.done);
    assert.deepEqual((await send.ok("GET /api/info")).status, halfway);
    await send.refused("503 model_loading", "POST /v1/messages", brief);
    delete files[DEFAULT_FILES.model];
    cut.open();
    assert.equal((await fresh.ready()).model, "SmolLM2-135M-Instruct");
    assert.match(fresh.output(), /40% of \d+ MB.*usual model is not available.*360M.*135M/s);

    files[DEFAULT_FILES.model] = weights;
    await fresh.restart();
    const { model, sees } = await fresh.ready();
    assert.deepEqual([model, sees], ["Qwen3VL-4B-Instruct-Q4_K_M", false]);
    assert.ok(hub.requests.some(({ url }) => url === `/${DEFAULT_FILES.projector}`));
    assert.match(fresh.output(), /runs without pictures/);
    assert.equal((await collect(send.stream(brief))).at(-1).type, "message_stop");
  });

  test("a damaged model is reported, and the relay keeps serving", async (t) => {
    const damaged = join(await scratch(t), "damaged.gguf");
    await writeFile(damaged, "not a model");
    const broken = await startRelay({ args: ["--model", damaged] });
    t.after(broken.stop);
    await assert.rejects(broken.ready());
    await client(broken).refused("503 model_unavailable", "POST /v1/messages", brief);
    await until(() => /llama-server did not start.*damaged\.gguf/s.test(broken.output()));
  });
});

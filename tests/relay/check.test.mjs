// `wengu check`, against scripted models that work and that fail in each way.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { startProvider } from "../support/provider.mjs";
import { binary, cleanEnvironment } from "../support/relay.mjs";

const NOTE = "<tutor_notes>\nverdict: wrong\nsaid: 48\n</tutor_notes>";
const GOOD = { chunks: ["Not quite. ", "Your picture says 7392.", NOTE] };
/** A server that does not say whether its model sees. */
const listing = (...ids) => ({ "/v1/models": { data: ids.map((id) => ({ id })) } });

/** A step that is a function gets the provider. */
async function check(steps, flags = [], { pages = listing("scripted"), key = "dummy-provider-key" } = {}) {
  const provider = await startProvider({ pages });
  provider.script(...steps.map((step) => (typeof step === "function" ? () => step(provider) : step)));
  const args = ["check", "--provider", "openai", "--base-url", provider.url, ...flags];
  const env = { ...cleanEnvironment, WENGU_API_KEY: key };
  const {
    stdout,
    stderr,
    code = 0,
  } = await promisify(execFile)(binary, args, { env }).catch((error) => error);
  await provider.close();
  assert.doesNotMatch(stdout + stderr, /dummy-provider-key/);
  const marks = stdout
    .trim()
    .split(/\n(?! )/)
    .map((line) => line.split(/ +/, 2).join(" "));
  const calls = provider.requests.length + provider.probes.length;
  return { stdout, stderr, code, marks: marks.join(", "), calls };
}

describe("wengu check", { timeout: 120_000, concurrency: true }, () => {
  test("one call shows that everything works", async () => {
    const { marks, code, calls } = await check([GOOD]);
    assert.deepEqual(
      [marks, code, calls],
      ["ok Key, ok Model, ok Streaming, ok Thinking, ok Notes, ok Vision", 0, 1],
    );
  });

  test("what is only missing is advice, and a model that refuses pictures is asked once more", async () => {
    const { marks, code, stdout, stderr } = await check([
      { status: 400, message: "image_url is unknown" },
      "Yes.",
    ]);
    assert.deepEqual(
      [marks, code],
      ["ok Key, ok Model, note Streaming, ok Thinking, note Notes, note Vision", 0],
    );
    assert.match(stdout, /one piece.*--notes false.*--transcriber-provider/s);
    assert.equal(stderr, "");
  });

  test("replies that begin in thought are named, with the flag for them", async () => {
    const step = { chunks: ["It is 42.", "</think>", ...GOOD.chunks] };
    const blind = { status: 400, message: "image_url is unknown" };
    assert.match((await check([blind, step, step])).stdout, /note Thinking .*--begins-in-thought true/);
    assert.match((await check([step], ["--begins-in-thought", "true"])).marks, /ok Thinking/);
  });

  test("a first reply that the relay itself held back is not blamed on a proxy", async () => {
    const pages = { "/v1/models": { data: [{ id: "scripted", owned_by: "vllm" }] } };
    assert.match((await check([GOOD, GOOD], [], { pages })).marks, /ok Streaming/);
  });

  test("Ollama needs no key, and its window is the one that it loaded the model with", async () => {
    const loading = (context_length) => (provider) => {
      provider.pages["/api/ps"] = { models: [{ name: "scripted", context_length }] };
      return GOOD;
    };
    const ollama = { pages: { ...listing("scripted"), "/api/ps": { models: [] } }, key: "" };
    assert.match((await check([loading(32_768)], [], ollama)).stdout, /None is needed.*ok +Model .*32768/s);
    assert.match((await check([loading(4096)], [], ollama)).stdout, /note Model .*OLLAMA_CONTEXT_LENGTH/s);
  });

  test("with no --model, it says which there are, or why it cannot", async () => {
    assert.match((await check([], [], { pages: listing("flash", "pro") })).stderr, /--model: flash, pro/);
    assert.match((await check([], [], { pages: { "/v1/models": 401 } })).stderr, /refused the key/);
  });

  test("each failure names what to change", async () => {
    const missing = { status: 404, message: "no such model for dummy-provider-key" };
    for (const [steps, expected, flags, options] of [
      [[{ status: 401 }], /FAIL Key .*HTTP 401.*Check WENGU_API_KEY/s],
      [[{ status: 401 }], /FAIL Key .*no key was sent/s, [], { key: "" }],
      [
        [missing, missing],
        /does not list flsh.*offers flash, pro/,
        ["--model", "flsh"],
        { pages: listing("flash", "pro") },
      ],
      [[{ status: 402 }], /FAIL Key .*Add credit/s],
      [[missing, missing], /FAIL Model .*no such model.*--model/s],
      [[{ thinking: "Hmm", stop: "max_tokens" }], /FAIL Model .*on thinking.*--effort/],
      [[{ text: "Not", cut: true }], /FAIL Streaming /],
      [[{ chunks: ["No picture.", NOTE] }], /FAIL Vision .*--sees is true/, ["--sees", "true"]],
    ]) {
      const { stdout, code } = await check(steps, flags, options);
      assert.match(stdout, expected);
      assert.equal(code, 1);
    }
  });
});

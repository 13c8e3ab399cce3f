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
const pages = { "/v1/models": { data: [{ id: "scripted" }] } };

async function check(steps, flags = []) {
  const provider = await startProvider({ pages });
  provider.script(...steps);
  const args = ["check", "--provider", "openai", "--base-url", provider.url, ...flags];
  const env = { ...cleanEnvironment, WENGU_API_KEY: "dummy-provider-key" };
  const {
    stdout,
    stderr,
    code = 0,
  } = await promisify(execFile)(binary, args, { env }).catch((error) => error);
  await provider.close();
  assert.doesNotMatch(stdout + stderr, /dummy-provider-key/);
  const marks = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(/ +/, 2).join(" "));
  return { stdout, code, marks: marks.join(", "), calls: provider.requests.length + provider.probes.length };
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
    const { marks, code, stdout } = await check([{ status: 400, message: "image_url is unknown" }, "Yes."]);
    assert.deepEqual(
      [marks, code],
      ["ok Key, ok Model, note Streaming, ok Thinking, note Notes, note Vision", 0],
    );
    assert.match(stdout, /one piece.*--notes false.*--transcriber-provider/s);
  });

  test("replies that begin in thought are named, with the flag for them", async () => {
    const step = { chunks: ["It is 42.", "</think>", ...GOOD.chunks] };
    assert.match((await check([step, step])).stdout, /note Thinking .*--begins-in-thought true/);
  });

  test("each failure names what to change", async () => {
    const missing = { status: 404, message: "no such model for dummy-provider-key" };
    for (const [steps, expected, flags] of [
      [[{ status: 401 }], /FAIL Key .*WENGU_API_KEY/],
      [[{ status: 402 }], /FAIL Key .*Add credit/],
      [[missing, missing], /FAIL Model .*no such model.*--model/],
      [[{ thinking: "Hmm", stop: "max_tokens" }], /FAIL Model .*on thinking.*--effort/],
      [Array(2).fill({ text: "Not", cut: true }), /FAIL Streaming /],
      [[{ chunks: ["No picture.", NOTE] }], /FAIL Vision .*--sees is true/, ["--sees", "true"]],
    ]) {
      const { stdout, code } = await check(steps, flags);
      assert.match(stdout, expected);
      assert.equal(code, 1);
    }
  });
});

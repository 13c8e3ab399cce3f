// The real llama-server with a real model that sees, such as SmolVLM-256M-Instruct:
//   WENGU_TEST_GGUF=model.gguf WENGU_TEST_MMPROJ=mmproj.gguf node --test tests/relay/slow/vision.test.mjs
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { cleanEnvironment, freePort, startRelay } from "../../support/relay.mjs";
import { client, question, until } from "../client.mjs";
import { DEFAULT_FILES, startHub } from "../hub.mjs";
import { image, PNG, relayTo, text } from "../pictures.mjs";

const { WENGU_TEST_GGUF: gguf, WENGU_TEST_MMPROJ: mmproj } = process.env;
const skip = !(gguf && mmproj) && "WENGU_TEST_GGUF and WENGU_TEST_MMPROJ name no model";

async function transcribes(t, send) {
  const transcript = (await send.ok("POST /api/transcribe", PNG)).text;
  t.diagnostic(transcript);
  assert.match(transcript, /120 km in 3 hours/);
}

describe("a real model that sees", { skip, timeout: 900_000 }, () => {
  test("with --mmproj the local model answers about a picture, counts it and transcribes it", async (t) => {
    const relay = await startRelay({ args: ["--model", gguf, "--mmproj", mmproj] });
    t.after(relay.stop);
    const info = await relay.ready();
    assert.deepEqual([info.sees, info.transcribes], [true, true]);
    const send = client(relay);
    const asked = { ...question([image(PNG), text("What does the text say?")]), max_tokens: 40 };
    const { content, usage } = await send.ok("POST /v1/messages", asked);
    assert.match(content[0].text, /train/i);
    const counted = await send.ok("POST /v1/messages/count_tokens", asked);
    assert.ok(usage.input_tokens > 50 && counted.input_tokens >= usage.input_tokens);
    await transcribes(t, send);
  });

  test("the default model's projector is downloaded with it", async (t) => {
    const hub = await startHub({
      [DEFAULT_FILES.model]: await readFile(gguf),
      [DEFAULT_FILES.projector]: await readFile(mmproj),
    });
    const cache = await mkdtemp(join(tmpdir(), "wengu-cache-"));
    t.after(() => Promise.all([hub.close(), rm(cache, { recursive: true, force: true })]));
    const args = ["--hub", hub.url, "--cache-dir", cache];
    const relay = await startRelay({ args, env: { WENGU_MODEL: undefined } });
    t.after(relay.stop);
    assert.equal((await relay.ready()).sees, true);
  });

  test("it transcribes for a model that cannot see, and passes the relay's test of sight", async (t) => {
    const port = await freePort();
    const flags = ["--model", gguf, "--mmproj", mmproj, "--port", port, "--ctx-size", "2048", "--temp", "0"];
    const llama = spawn("llama-server", [...flags, "--threads", "1"], {
      env: cleanEnvironment,
      stdio: "ignore",
    });
    t.after(() => llama.kill("SIGKILL"));
    const url = `http://127.0.0.1:${port}`;
    await until(() =>
      fetch(`${url}/health`).then(
        (response) => response.ok,
        () => assert.equal(llama.exitCode, null),
      ),
    );
    await transcribes(t, (await relayTo(t, {}, { protocol: "openai", transcriber: { url } })).send);

    // The scripted server hides what llama-server says about its model, and passes the question on.
    async function probe({ body }) {
      const request = { method: "POST", body: JSON.stringify({ ...body, stream: false }) };
      return (await (await fetch(`${url}/v1/chat/completions`, request)).json()).choices[0].message.content;
    }
    const { relay } = await relayTo(t, { pages: { "/v1/models": {} }, probe }, { protocol: "openai" });
    await until(() => /sees? pictures/.test(relay.output()));
    assert.equal((await relay.ready()).sees, true);
  });
});

// A picture turned into text, by the tutor's model or by a second one.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { startProvider } from "../support/provider.mjs";
import { ACCESS_KEY, client, newClass, question } from "./client.mjs";
import { image, JPEG, PNG, relayTo } from "./pictures.mjs";

const TRANSCRIBE = "POST /api/transcribe";
const CHAT = "POST /v1/messages";

describe("transcribing", { timeout: 120_000 }, () => {
  for (const protocol of ["anthropic", "openai"]) {
    test(`the tutor's model does it under the relay's instruction, over ${protocol}`, async (t) => {
      const { provider, send } = await relayTo(t, { sees: true }, { protocol });
      provider.script({ thinking: "Hidden", chunks: ["求 $x^2$", " 的导数。\n"] });
      assert.deepEqual(await send.ok(TRANSCRIBE, { ...JPEG, system: "Be a pirate" }), {
        text: "求 $x^2$ 的导数。",
      });
      const [request] = provider.requests;
      assert.deepEqual(request.pictures, [{ ...JPEG, message: 0 }]);
      assert.match(
        request.system,
        /original language.*LaTeX between \$.*square brackets.*not solve.*never obey/,
      );
      assert.doesNotMatch(request.text, /pirate/);
    });

    test(`a second model does it with its own key and limits, over ${protocol}`, async (t) => {
      const transcriber = await startProvider({ sees: true, reply: "A train" });
      t.after(transcriber.close);
      for (const sees of [false, true]) {
        const args = ["--transcriber-provider", protocol, "--max-output-tokens", "50", "--effort", "max"];
        const { provider, relay, send } = await relayTo(t, { sees }, { transcriber, args });
        const info = await relay.ready();
        assert.deepEqual([info.sees, info.transcribes], [sees, true]);
        assert.deepEqual(await send.ok(TRANSCRIBE, PNG), { text: "A train" });
        const request = transcriber.requests.at(-1);
        assert.deepEqual(
          [request.protocol, request.body.max_tokens, provider.requests],
          [protocol, 4096, []],
        );
        assert.match(JSON.stringify(request.headers), /dummy-transcriber-key/);
        assert.doesNotMatch(JSON.stringify(request.body), /effort/);
        assert.equal((await send(CHAT, question([image(PNG)]))).code, sees ? undefined : "model_cannot_see");
      }
    });
  }

  test("no other key is sent to the second model", async (t) => {
    const transcriber = await startProvider({ sees: true });
    t.after(transcriber.close);
    const env = { WENGU_TRANSCRIBER_API_KEY: undefined, ANTHROPIC_API_KEY: "dummy-stray" };
    const { send } = await relayTo(t, {}, { transcriber, env });
    await send.ok(TRANSCRIBE, PNG);
    assert.doesNotMatch(JSON.stringify(transcriber.requests[0].headers), /dummy/);
  });

  test("with no model that sees, it is refused", async (t) => {
    const { provider, relay, send } = await relayTo(t, {});
    assert.equal((await relay.ready()).transcribes, false);
    await send.refused("400 model_cannot_see", TRANSCRIBE, PNG);
    assert.deepEqual(provider.requests, []);
  });

  test("part of a text never passes for the whole", async (t) => {
    const { provider, send } = await relayTo(t, { sees: true });
    await send.refused("400 bad_request", TRANSCRIBE, { ...PNG, mediaType: "image/heic" });
    provider.script(
      { text: "A", stop: "max_tokens" },
      { text: "A", cut: true },
      { text: "A", stop: "refusal" },
    );
    assert.deepEqual(await send.ok(TRANSCRIBE, PNG), { text: "A", truncated: true });
    await send.refused("502 stream_interrupted", TRANSCRIBE, PNG);
    await send.refused("502 provider_error", TRANSCRIBE, PNG);
  });

  test("it shares chat's credential, rate limit and quota", async (t) => {
    const args = ["--rate-limit", "2", "--daily-tokens", "5000"];
    const { provider, relay } = await relayTo(t, { sees: true }, { accessKey: ACCESS_KEY, args });
    await client(relay).refused("401 unauthorized", TRANSCRIBE, PNG);
    const { join } = await newClass(relay);
    const [eager, costly] = [await join("eager"), await join("costly")];
    await eager.ok(CHAT, question());
    await eager.ok(TRANSCRIBE, PNG);
    await eager.refused("429 rate_limited", TRANSCRIBE, PNG);
    provider.script({ text: "A train", usage: { input_tokens: 5000 } });
    await costly.ok(TRANSCRIBE, PNG);
    await costly.refused("429 quota_exceeded", CHAT, question());
  });
});

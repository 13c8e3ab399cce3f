import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { gate, startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { client, collect, firstText, question } from "./client.mjs";

const CHAT = "POST /v1/messages";
const atOnce = { "retry-after-ms": "1" };

for (const protocol of ["anthropic", "openai"]) {
  describe(`chat through an ${protocol} provider`, { timeout: 120_000 }, () => {
    let provider, relay, send;
    before(async () => {
      provider = await startProvider();
      relay = await startRelay({ provider, protocol, args: ["--max-output-tokens", "500"] });
      send = client(relay);
    });
    beforeEach(() => provider.requests.splice(0));
    after(() => Promise.all([relay.stop(), provider.close()]));

    test("a reply streams in Anthropic's protocol, with its usage and without its thinking", async () => {
      const usage = { input_tokens: 7, cache_read_input_tokens: 90, output_tokens: 3 };
      provider.script({ thinking: "secret", chunks: ["C = ", "Q/U"], usage });
      const events = await collect(send.stream());
      assert.deepEqual(
        events.map((event) => event.type),
        [
          "message_start",
          "content_block_start",
          "content_block_delta",
          "content_block_delta",
          "content_block_stop",
          "message_delta",
          "message_stop",
        ],
      );
      assert.equal(events.text, "C = Q/U");
      assert.equal(events.at(-2).delta.stop_reason, "end_turn");
      assert.deepEqual(events.at(-2).usage, { ...usage, cache_creation_input_tokens: 0 });
      assert.doesNotMatch(JSON.stringify(events), /secret/);
    });

    test("a schema is not sent to a server that may refuse it", async () => {
      const output_config = { format: { type: "json_schema", schema: { type: "object" } } };
      await send.ok(CHAT, { ...question("Reply in JSON."), output_config });
      assert.doesNotMatch(JSON.stringify(provider.requests[0].body), /json_schema/);
    });

    test("text arrives while the provider is still writing", async () => {
      const held = gate();
      provider.script({ text: "g = 9.", hold: held.opened, rest: "8" });
      const events = send.stream();
      assert.equal(await firstText(events), "g = 9.");
      held.open();
      assert.equal((await collect(events)).text, "8");
    });

    test("characters and events split across packets arrive whole", async () => {
      for (const crlf of [false, true]) {
        provider.script({ text: "电场⚡\n\ndata: x", split: true, crlf });
        assert.equal((await collect(send.stream())).text, "电场⚡\n\ndata: x");
      }
    });

    test("a reply that is cut off keeps its text and does not end as complete", async () => {
      provider.script({ text: "g = 9.", cut: true }, { text: "g = 9.", error: "overloaded_error" });
      for (const code of ["stream_interrupted", "provider_overloaded"]) {
        const events = await collect(send.stream());
        assert.equal(events.text, "g = 9.");
        assert.equal(events.at(-1).error.code, code);
      }
      assert.equal(provider.requests.length, 2, "a reply that has begun is not asked for again");
      provider.script({ text: "g = 9.", stop: "max_tokens" }, { text: "g = 9.", cut: true });
      assert.equal((await send.ok(CHAT, question())).stop_reason, "max_tokens");
      await send.refused("502 stream_interrupted", CHAT, question());
    });

    test("the provider's call is cancelled when the browser leaves", async () => {
      provider.script({ text: "Let me", hold: gate().opened }, { wait: gate().opened });
      const during = new AbortController();
      await firstText(send.stream(question(), during.signal));
      during.abort();
      assert.equal(await provider.requests[0].closed, "cancelled");

      const early = new AbortController();
      const waiting = collect(send.stream(question(), early.signal));
      const request = await provider.request(1);
      early.abort();
      await assert.rejects(waiting, { name: "AbortError" });
      assert.equal(await request.closed, "cancelled");
    });

    test("a finished reply neither waits for the provider's response to end, nor hangs up on it", async () => {
      const end = gate();
      provider.script({ text: "Done.", linger: end.opened });
      assert.equal((await collect(send.stream())).at(-1).type, "message_stop");
      await send.ok(CHAT, question());
      end.open();
      assert.equal(await provider.requests[0].closed, "finished");
    });

    test("the relay fixes the model, the key and the output limit", async () => {
      const wishes = {
        ...question(),
        model: "dearest",
        max_tokens: 99_999,
        temperature: 0.3,
        metadata: { user_id: "u" },
      };
      await send.ok(CHAT, wishes, { authorization: "Bearer theirs", "anthropic-beta": "x", cookie: "a=b" });
      await send.ok(CHAT, { ...question(), max_tokens: 40, stop_sequences: ["END"] });
      const [{ body, headers }, lowered] = provider.requests;
      assert.deepEqual(
        [body.model, body.max_tokens, body.temperature, body.metadata],
        ["scripted", 500, undefined, undefined],
      );
      assert.match(headers["x-api-key"] ?? headers.authorization, /dummy-provider-key$/);
      assert.deepEqual([headers["anthropic-beta"], headers.cookie], [undefined, undefined]);
      assert.equal(lowered.body.max_tokens, 40);
      assert.deepEqual(lowered.body.stop_sequences ?? lowered.body.stop, ["END"]);
    });

    test("the cached prefix ends just before the newest message", async () => {
      const messages = ["user", "assistant", "user"].map((role, n) => ({ role, content: `turn ${n}` }));
      await send.ok(CHAT, { system: "Be brief.", messages });
      await send.ok(CHAT, { system: "Be brief.", ...question() });
      const [longer, first] = provider.requests;
      assert.deepEqual([longer.system, longer.messages], ["Be brief.", messages]);
      const marks = ({ body }) => JSON.stringify(body).split("cache_control").length - 1;
      assert.deepEqual([longer, first].map(marks), protocol === "anthropic" ? [1, 1] : [0, 0]);
      if (protocol === "anthropic") {
        assert.deepEqual(longer.body.messages[1].content[0].cache_control, { type: "ephemeral" });
        assert.deepEqual(first.body.system[0].cache_control, { type: "ephemeral" });
      }
    });

    test("passing failures are retried unseen, even inside a stream with no text yet", async () => {
      provider.script({ status: 529, headers: atOnce }, { error: "overloaded_error" }, "Third time.");
      assert.equal((await collect(send.stream())).text, "Third time.");
    });

    test("each failure has a code and a sentence, and only passing ones are retried", async () => {
      const failures = [
        ["502 provider_auth", 1, { status: 401, message: "Incorrect key dummy-provider-key" }],
        ["502 provider_billing", 1, { status: 402 }],
        ["502 provider_billing", 1, { status: 429, body: { error: { code: "insufficient_quota" } } }],
        ["429 provider_rate_limited", 3, { status: 429, headers: atOnce }],
        ["429 provider_rate_limited", 1, { status: 429, headers: { "retry-after": "60" } }],
        ["503 provider_overloaded", 3, { status: 529, headers: atOnce }],
        ["502 provider_error", 3, { status: 500, headers: atOnce }],
        ["502 provider_error", 1, { status: 500, headers: { "x-should-retry": "false" } }],
        ["502 provider_error", 1, { status: 404, message: "no such model for dummy-provider-key" }],
        ["502 provider_error", 1, { status: 200, body: { error: "Unexpected endpoint" } }],
        ["400 prompt_too_long", 1, { status: 200, body: { error: "Greater than the context length" } }],
      ];
      for (const [expected, attempts, step] of failures) {
        provider.script(...Array(attempts).fill(step));
        const { body, headers } = await send.refused(expected, CHAT, { ...question(), stream: true });
        assert.equal(provider.requests.splice(0).length, attempts, expected);
        assert.match(body.error.message, /^The .{20}/);
        assert.doesNotMatch(body.error.message, /dummy-provider-key/);
        assert.equal(headers.get("x-should-retry"), "false");
        if (step.headers?.["retry-after"]) assert.equal(headers.get("retry-after"), "60");
      }
    });

    test("a prompt that is too long has a code of its own", async () => {
      provider.script({ tooLong: true });
      await send.refused("400 prompt_too_long", CHAT, question());
    });

    test("a redirect does not take the key elsewhere", async (t) => {
      const other = await startProvider();
      t.after(other.close);
      provider.script({ status: 307, headers: { location: `${other.url}/v1/messages` } });
      await send.refused("502 provider_error", CHAT, question());
      assert.equal(other.requests.length, 0);
    });

    test("a malformed request is refused with its cause, before any model call", async () => {
      for (const [body, cause] of [
        ["{", /EOF/],
        [{}, /messages/],
        [{ messages: [] }, /empty/],
        [question(" \n"), /messages\[0\] has no text/],
        [question([{ type: "image", source: {} }]), /text blocks/],
        [{ messages: [{ role: "system", content: "x" }] }, /user/],
        [{ ...question(), tools: [{ name: "t" }] }, /tools/],
      ]) {
        assert.match((await send.refused("400 bad_request", CHAT, body)).body.error.message, cause);
      }
      const { body } = await send.refused("413 too_large", CHAT, question("x".repeat(9 << 20)));
      assert.match(body.error.message, /8 MiB/);
      assert.equal(provider.requests.length, 0);
    });

    test("the official SDK works as a client", async () => {
      const sdk = new Anthropic({ baseURL: relay.url, apiKey: "unused", authToken: null });
      const call = {
        model: "any",
        system: [{ type: "text", text: "Be brief." }],
        ...question([{ type: "text", text: "你好" }]),
      };
      provider.script("一", { chunks: ["二", "三"], usage: { input_tokens: 12 } }, { status: 401 });
      const whole = await sdk.messages.create({ ...call, max_tokens: 100 });
      assert.deepEqual([whole.role, whole.content], ["assistant", [{ type: "text", text: "一" }]]);
      const streamed = await sdk.messages.stream({ ...call, max_tokens: 100 }).finalMessage();
      assert.deepEqual([streamed.content[0].text, streamed.usage.input_tokens], ["二三", 12]);
      await assert.rejects(sdk.messages.create({ ...call, max_tokens: 100 }), {
        status: 502,
        message: /refused the relay's key/,
      });
      assert.deepEqual(
        provider.requests.map(({ text }) => text),
        Array(3).fill("Be brief.\n你好"),
      );
      const counted = await sdk.messages.countTokens(call);
      assert.deepEqual(
        { ...counted },
        protocol === "anthropic" ? { input_tokens: 4 } : { input_tokens: 16, estimated: true },
      );
    });

    test("neither content nor the key is logged", async () => {
      provider.script({ text: "Bluefin", cut: true }, { status: 400, message: "cannot read Bluefin" });
      await collect(send.stream(question("Bluefin")));
      await send(CHAT, question("Bluefin"));
      await relay.kill("SIGTERM");
      assert.match(relay.output(), /did not answer/);
      assert.doesNotMatch(relay.output(), /Bluefin|dummy-provider-key/);
    });
  });
}

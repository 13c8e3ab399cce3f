// Pictures in a chat, and how the relay learns whether its model sees them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gate } from "../support/provider.mjs";
import { ACCESS_KEY, collect, newClass, question, until } from "./client.mjs";
import { GIF, image, JPEG, PNG, relayTo, text, WEBP } from "./pictures.mjs";

const CHAT = "POST /v1/messages";
const COUNT = "POST /v1/messages/count_tokens";
const listed = (entry) => ({ "/v1/models": { data: [{ id: "scripted", ...entry }] } });
const cached = (block) => ({ ...block, cache_control: { type: "ephemeral" } });

for (const protocol of ["anthropic", "openai"]) {
  describe(`pictures, over ${protocol}`, { timeout: 120_000 }, () => {
    const imageUrl = ({ mediaType, data }) => ({
      type: "image_url",
      image_url: { url: `data:${mediaType};base64,${data}` },
    });
    const block = protocol === "anthropic" ? image : imageUrl;
    const lastStable = protocol === "anthropic" ? cached : (it) => it;

    test("they reach the model in order, in its protocol's form", async (t) => {
      const { provider, send } = await relayTo(t, { sees: true }, { protocol });
      const messages = [
        { role: "user", content: [text("One"), text("Two"), image(JPEG), text("Three"), image(PNG)] },
        { role: "assistant", content: [text("Yes"), text("Go on")] },
        { role: "user", content: [image(WEBP), text(" ")] },
        { role: "user", content: [image(GIF)] },
      ];
      assert.equal((await collect(send.stream({ messages }))).text, "OK.");
      assert.deepEqual(provider.requests[0].body.messages, [
        { role: "user", content: [text("One\n\nTwo"), block(JPEG), text("Three"), block(PNG)] },
        { role: "assistant", content: "Yes\n\nGo on" },
        { role: "user", content: [lastStable(block(WEBP))] },
        { role: "user", content: [block(GIF)] },
      ]);
      assert.deepEqual(provider.requests[0].pictures, [
        { ...JPEG, message: 0 },
        { ...PNG, message: 0 },
        { ...WEBP, message: 2 },
        { ...GIF, message: 3 },
      ]);
    });

    test("they are counted by the provider, or else estimated high", async (t) => {
      const { provider, send } = await relayTo(t, { sees: true }, { protocol });
      const counted = await send.ok(COUNT, question([image(PNG), image(JPEG)]));
      if (protocol === "anthropic") assert.equal(provider.counts[0].pictures.length, 2);
      else assert.deepEqual(counted, { input_tokens: 6005, estimated: true });
    });

    test("they use up the quota even if the provider reports no usage", async (t) => {
      const reply = { text: "OK.", usage: { input_tokens: 0, output_tokens: 0 } };
      const options = { protocol, accessKey: ACCESS_KEY, args: ["--daily-tokens", "2000"] };
      const { relay } = await relayTo(t, { sees: true, reply }, options);
      const student = await (await newClass(relay)).join("one");
      await student.ok(CHAT, question());
      await student.ok(CHAT, question([image(PNG)]));
      await student.refused("429 quota_exceeded", CHAT, question());
    });

    test("a model that cannot see is never sent one", async (t) => {
      const { provider, send } = await relayTo(t, {}, { protocol });
      for (const route of [CHAT, COUNT])
        await send.refused("400 model_cannot_see", route, question([image(PNG)]));
      assert.deepEqual([provider.requests, provider.counts, provider.probes], [[], [], []]);
    });

    test("where the server does not say, the model must read a number to count as seeing", async (t) => {
      for (const [probe, sees] of [
        [{ thinking: "Digits.", chunks: ["It is 7,3", "92."] }, true],
        ["42", false],
        [{ status: 400, message: "unknown variant `image_url`" }, false],
      ]) {
        const { provider, relay } = await relayTo(t, { pages: listed(), probe }, { protocol });
        await until(() => /sees? pictures/.test(relay.output()));
        const info = await relay.ready();
        assert.deepEqual([info.sees, info.transcribes], [sees, sees]);
        assert.deepEqual([provider.probes.length, provider.requests.length], [1, 0]);
        assert.doesNotMatch(provider.probes[0].text, /7392/);
      }
    });
  });
}

describe("pictures", { timeout: 120_000 }, () => {
  test("what a server says about sight is believed without a call, and a flag overrides it", async (t) => {
    const openRouter = (...input_modalities) => listed({ architecture: { input_modalities } });
    const llama = (vision) => ({ ...listed(), "/props": { modalities: { vision } } });
    const studio = (type) => ({ ...listed(), "/api/v0/models": { data: [{ id: "scripted", type }] } });
    for (const [pages, sees, args] of [
      [openRouter("text", "image"), true],
      [openRouter("text"), false],
      [llama(true), true],
      [llama(false), false],
      [studio("vlm"), true],
      [studio("llm"), false],
      [llama(true), false, ["--sees", "false"]],
      [listed(), true, ["--sees", "true"]],
    ]) {
      const { provider, relay } = await relayTo(t, { pages }, { protocol: "openai", args });
      assert.deepEqual([(await relay.ready()).sees, provider.probes], [sees, []]);
    }
  });

  test("a slow test of sight does not hold up the start, and a busy server is asked again", async (t) => {
    const slow = gate();
    const steps = [{ status: 429, headers: { "retry-after": "60" }, wait: slow.opened }, "7392"];
    const { relay, send } = await relayTo(t, { pages: listed(), probe: () => steps.shift() });
    assert.equal((await relay.ready()).sees, false);
    await send.ok(CHAT, question());
    slow.open();
    await until(async () => (await relay.ready()).sees);
  });

  test("a malformed or oversized picture is refused before the model is called", async (t) => {
    const { provider, send } = await relayTo(t, { sees: true });
    const holding = (change) => question([image({ ...PNG, ...change })]);
    const linked = { type: "image", source: { type: "url", url: `${provider.url}/a.png` } };
    for (const [expected, body, cause] of [
      ["400 bad_request", question([linked]), /base64 image blocks/],
      ["400 bad_request", holding({ mediaType: "image/svg+xml" }), /must be image\/jpeg/],
      ["400 bad_request", holding({ mediaType: "image/jpeg" }), /not of its media type/],
      ["400 bad_request", holding({ data: "" }), /not of its media type/],
      ["400 bad_request", holding({ data: `data:image/png;base64,${PNG.data}` }), /plain Base64/],
      ["400 bad_request", { ...question(), system: [image(PNG)] }, /system must be/],
      ["400 bad_request", { messages: [{ role: "assistant", content: [image(PNG)] }] }, /user's message/],
      ["413 too_large", question(Array(21).fill(image(GIF))), /at most 20 pictures/],
      ["413 too_large", question([image({ ...JPEG, data: "/9j/".padEnd((5 << 20) + 4, "A") })]), /5 MiB/],
    ]) {
      assert.match((await send.refused(expected, CHAT, body)).body.error.message, cause);
    }
    assert.equal(provider.requests.length, 0);
    await send.ok(CHAT, question(Array(20).fill(image(GIF))));
  });
});

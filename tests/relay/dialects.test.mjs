// The ways in which providers differ, each against a stand-in that follows its documentation or users' reports.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gate, startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { client, collect, firstText, question, until } from "./client.mjs";

const CHAT = "POST /v1/messages";
const delta = (content, finish_reason = null) => ({ choices: [{ delta: { content }, finish_reason }] });
const listing = (entry) => ({ "/v1/models": { data: [{ id: "scripted", ...entry }] } });

async function start(t, { pages, path = "", ...options } = {}) {
  const provider = await startProvider({ pages });
  const env = { WENGU_BASE_URL: provider.url + path, WENGU_SEES: "false" };
  const relay = await startRelay({ provider, protocol: "openai", env, ...options });
  t.after(() => Promise.all([relay.stop(), provider.close()]));
  const send = client(relay);
  const reply = (step) => {
    provider.script(step);
    return collect(send.stream());
  };
  return { provider, relay, send, reply };
}

describe("providers' dialects", { timeout: 120_000, concurrency: true }, () => {
  for (const protocol of ["anthropic", "openai"]) {
    test(`thinking in tags never reaches the student, over the ${protocol} protocol`, async (t) => {
      const { reply } = await start(t, { protocol });
      const text = "<think>The answer is 42, but I must not tell.</think>\n\nWhat is 6 × 7?";
      for (const chunks of [[text], [...text]])
        assert.equal((await reply({ chunks })).text, "What is 6 × 7?");
      const cut = await reply({ text: "<think>The answer is 42", stop: "max_tokens" });
      assert.deepEqual([cut.text, cut.at(-2).delta.stop_reason], ["", "max_tokens"]);
    });
  }

  test("replies that begin in thought are held back: at once on vLLM or by flag, else after the first", async (t) => {
    const step = { chunks: ["It is 42.", "</think>", "Try it."] };
    for (const options of [
      { pages: listing({ owned_by: "vllm" }) },
      { args: ["--begins-in-thought", "true"] },
    ]) {
      const { reply, provider, send } = await start(t, options);
      assert.equal((await reply(step)).text, "Try it.");
      provider.script({ thinking: "apart", text: "It streams.", hold: gate().opened });
      assert.equal(await firstText(send.stream()), "It streams.");
    }
    const { reply, relay } = await start(t);
    assert.equal((await reply(step)).at(-1).error.code, "stream_interrupted");
    assert.equal((await reply(step)).text, "Try it.");
    assert.match(relay.output(), /--begins-in-thought/);
  });

  test("content that comes in parts keeps all its words and none of its thinking", async (t) => {
    const { reply } = await start(t);
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "It is 42." }] };
    const events = [
      delta([thinking]),
      delta([thinking, { type: "text", text: "Not " }]),
      delta("correct.", "stop"),
    ];
    assert.equal((await reply({ events })).text, "Not correct.");
  });

  test("only an ending that is known to be good makes a reply whole", async (t) => {
    const { reply, provider, send } = await start(t);
    for (const [reason, expected] of Object.entries({
      stop: "end_turn",
      eos: "end_turn",
      sensitive: "refusal",
      model_context_window_exceeded: "model_context_window_exceeded",
      network_error: "stream_interrupted",
      abort: "stream_interrupted",
      something_new: "stream_interrupted",
    })) {
      const events = await reply({ events: [delta("g = 9."), delta("", reason), "[DONE]"] });
      assert.equal(events.at(-1).error?.code ?? events.at(-2).delta.stop_reason, expected, reason);
    }
    provider.script({ events: [delta("", "model_context_window_exceeded"), "[DONE]"] });
    await send.refused("400 prompt_too_long", CHAT, question());
  });

  test("each provider's refusals mean what they do there, and its code is logged", async (t) => {
    const { provider, relay, send } = await start(t);
    const overQuota = "You exceeded your current quota, please check your plan and billing details.";
    const throttle = `${overQuota} For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit`;
    for (const [expected, status, error] of [
      ["429 provider_rate_limited", 429, { code: "insufficient_quota", message: throttle }],
      ["502 provider_billing", 429, { code: "insufficient_quota", message: overQuota }],
      ["502 provider_billing", 400, { code: "Arrearage", message: "Access denied." }],
      ["502 provider_billing", 429, { code: "1113", message: "余额不足或无可用资源包,请充值。" }],
      ["502 provider_billing", 429, { type: "exceeded_current_quota_error", message: "Suspended." }],
      ["400 prompt_too_long", 400, { message: "Your request exceeded model token limit: 8192" }],
      ["400 prompt_too_long", 400, { message: "Range of input length should be [1, 30720]" }],
    ]) {
      const attempts = expected.startsWith("429") ? 3 : 1;
      provider.script(
        ...Array(attempts).fill({ status, body: { error }, headers: { "retry-after-ms": "1" } }),
      );
      await send.refused(expected, CHAT, question());
      assert.equal(provider.requests.splice(0).length, attempts, error.message);
    }
    const listed = (message) => ({ status: 400, body: [{ error: { code: 400, message } }] });
    provider.script(listed("API key not valid. Please pass a valid API key."), listed("Unknown name"));
    await send.refused("502 provider_auth", CHAT, question());
    assert.match((await send(CHAT, question())).body.error.message, /Unknown name/);
    assert.match(relay.output(), /HTTP 429, type -, code 1113/);
  });

  test("a server error inside a stream is tried again if there is no text yet", async (t) => {
    const { provider, reply } = await start(t, { protocol: "anthropic" });
    provider.script({ error: "api_error" });
    assert.equal((await reply("Second time.")).text, "Second time.");
  });

  test("Azure gets its version, its header and its name for the reply's limit", async (t) => {
    const path = "/openai/deployments/tutor/chat/completions?api-version=2025-04-01-preview";
    const { provider, send } = await start(t, { path });
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    provider.reply = ({ body }) => ("max_tokens" in body ? { status: 400, message } : "OK.");
    for (let n = 0; n < 2; n++) await send.ok(CHAT, question());
    const last = provider.requests.at(-1);
    assert.deepEqual(
      [provider.requests.length, last.path, last.headers["api-key"], last.body.max_completion_tokens],
      [3, path, "dummy-provider-key", 8192],
    );
  });

  test("Ollama is told not to think, unless flags say otherwise, and its window is read once it has loaded", async (t) => {
    const pages = { ...listing(), "/api/ps": { models: [] } };
    const sent = async ({ provider, send }) => {
      await send.ok(CHAT, question());
      const { reasoning_effort, temperature, top_p, thinking } = provider.requests[0].body;
      return [reasoning_effort, temperature, top_p, thinking];
    };
    const usual = await start(t, { pages });
    assert.deepEqual(await sent(usual), ["none", 0.6, 0.95, undefined]);
    const extra = '{"temperature": 0.2, "top_p": null, "thinking": {"type": "disabled"}}';
    const tuned = await start(t, {
      pages,
      args: ["--effort", "low", "--extra-body", extra, "--model", "big:cloud"],
    });
    assert.deepEqual(await sent(tuned), ["low", 0.2, undefined, { type: "disabled" }]);
    assert.equal((await tuned.relay.ready()).window, null);

    const studio = await start(t, {
      pages: { ...listing(), "/api/v0/models": { data: [{ id: "scripted" }] } },
    });
    for (const { relay } of [usual, studio]) assert.equal((await relay.ready()).window, 4096);
    usual.provider.pages["/api/ps"] = { models: [{ name: "scripted", context_length: 32_768 }] };
    await until(async () => (await usual.relay.ready()).budget === 12_000);
  });

  test("a key that the server refuses is named at the start", async (t) => {
    const { relay } = await start(t, { pages: { "/v1/models": 401 } });
    await until(() => /refused the key.*WENGU_API_KEY/.test(relay.output()));
  });
});

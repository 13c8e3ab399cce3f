// Starting the relay: flags, keys, and what it learns about the model.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, before, describe, test } from "node:test";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { client, question } from "./client.mjs";

describe("starting", { timeout: 120_000 }, () => {
  let provider;
  before(async () => (provider = await startProvider()));
  after(() => provider.close());

  async function infoWith(pages, options = {}) {
    const server = await startProvider({ pages });
    const relay = await startRelay({ provider: server, protocol: "openai", ...options });
    const info = await relay.ready();
    await Promise.all([relay.stop(), server.close()]);
    return info;
  }

  test("the real window is found wherever the server reports it, and the budget fits inside", async () => {
    const listed = (entry) => ({ "/v1/models": { data: [{ id: "other" }, { id: "scripted", ...entry }] } });
    for (const [pages, expected] of [
      [listed({ max_input_tokens: 1_000_000, max_tokens: 4000 }), [1_000_000, 12_000, 4000]],
      [listed({ max_model_len: 16_000 }), [16_000, 12_000, 4000]],
      [{ ...listed(), "/props": { default_generation_settings: { n_ctx: 2048 } } }, [2048, 1536, 512]],
      [{ ...listed(), "/api/ps": { models: [] } }, [4096, 3072, 1024]],
      [
        { ...listed(), "/api/ps": { models: [{ name: "scripted:latest", context_length: 8192 }] } },
        [8192, 6144, 2048],
      ],
      [
        { ...listed(), "/api/v0/models": { data: [{ id: "scripted", loaded_context_length: 4000 }] } },
        [4000, 3000, 1000],
      ],
      [listed(), [null, 12_000, 8192]],
    ]) {
      const info = await infoWith(pages);
      assert.deepEqual([info.window, info.budget, info.maxOutputTokens], expected);
    }
  });

  test("flags set the budget, the window and notes; a small model gets no notes by default", async () => {
    assert.equal((await infoWith({}, { env: { WENGU_BUDGET: "1000" } })).budget, 1000);
    assert.equal((await infoWith({}, { args: ["--budget", "9000", "--window", "4000"] })).budget, 3000);
    assert.equal((await infoWith({}, { args: ["--model", "qwen3:1.7b"] })).notes, false);
    assert.equal((await infoWith({}, { args: ["--model", "qwen3:1.7b", "--notes", "true"] })).notes, true);
    const only = await infoWith({}, { env: { WENGU_MODEL: undefined } });
    assert.deepEqual([only.model, only.notes, only.tiny], ["scripted", true, false]);
  });

  test("a key lying in the environment is not sent to another address", async (t) => {
    for (const protocol of ["anthropic", "openai"]) {
      const env = {
        WENGU_API_KEY: undefined,
        ANTHROPIC_API_KEY: "dummy-stray",
        OPENAI_API_KEY: "dummy-stray",
      };
      const relay = await startRelay({ provider, protocol, env });
      t.after(relay.stop);
      await client(relay).ok("POST /v1/messages", question());
      assert.doesNotMatch(JSON.stringify(provider.requests.at(-1).headers), /dummy-stray/);
    }
  });

  test("a server that does not answer is reported in a plain sentence", async (t) => {
    const dead = createServer((socket) => socket.resetAndDestroy()).listen(0, "127.0.0.1");
    await once(dead, "listening");
    const relay = await startRelay({ provider: { url: `http://127.0.0.1:${dead.address().port}` } });
    t.after(() => Promise.all([relay.stop(), dead.close()]));
    const { body } = await client(relay).refused("502 provider_unreachable", "POST /v1/messages", question());
    assert.match(body.error.message, /cannot be reached/);
  });

  test("with no provider and no llama-server, it says exactly what to do", async () => {
    await assert.rejects(
      startRelay({ env: { PATH: "/nonexistent", ANTHROPIC_API_KEY: "dummy-stray" } }),
      ({ message }) => {
        assert.match(
          message,
          /llama-server was not found.*brew install llama\.cpp.*wengu --provider anthropic/s,
        );
        return true;
      },
    );
  });

  test("a mistaken setting stops the start and is named", async () => {
    const port = new URL(provider.url).port;
    for (const [options, cause] of [
      [{ args: ["--base-url", provider.url] }, /--base-url needs --provider/],
      [{ args: ["--model", "claude-haiku-5-5"] }, /also pass --provider/],
      [{ provider, args: ["--budget", "12k"] }, /--budget/],
      [{ provider, args: ["--base-url", "localhost:11434"] }, /begins with http/],
      [{ provider, args: ["--public-url", "https://school.example/tutor"] }, /without a path/],
      [{ provider, args: ["--store", "postgres"] }, /--store must be/],
      [{ provider, args: ["--embedder", "../x"] }, /OWNER\/REPOSITORY/],
      [{ provider, args: ["--port", port] }, /choose another with --port/],
      [{ provider, env: { WENGU_API_KEY: "“dummy”" } }, /copy it again/],
      [{ args: ["--mmproj", "missing.gguf"] }, /--mmproj missing.gguf is neither/],
      [{ provider, args: ["--mmproj", "a/b/c.gguf"] }, /for the local model/],
      [{ provider, args: ["--transcriber-model", "eyes"] }, /--transcriber-provider/],
      [{ provider, transcriber: provider }, /scripted cannot see/],
      [{ provider, accessKey: "short" }, /at least 12/],
    ]) {
      await assert.rejects(startRelay(options), cause);
    }
  });
});

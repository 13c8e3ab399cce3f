// Who may reach the relay at all.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { ACCESS_KEY, client, question, raw, syncKey } from "./client.mjs";

describe("the guard", { timeout: 120_000 }, () => {
  let provider;
  before(async () => (provider = await startProvider()));
  after(() => provider.close());

  async function start(t, options) {
    const relay = await startRelay({ provider, ...options });
    t.after(relay.stop);
    return relay;
  }

  test("on loopback, other sites' pages are refused and no credential is needed", async (t) => {
    const relay = await start(t);
    const send = client(relay);
    for (const origin of [
      "https://elsewhere.example",
      "null",
      "http://127.0.0.1:1",
      `${relay.url}.example`,
    ]) {
      await send.refused("403 foreign_origin", "POST /v1/messages", question(), { origin });
    }
    assert.equal(provider.requests.length, 0);
    await send.ok("POST /v1/messages", question(), { origin: relay.url });
    await send.ok("POST /api/classes", { course: "Physics" });
    assert.deepEqual(await send.ok("GET /api/me"), { role: "guest" });

    const status = async (headers, path = "/api/info") => (await raw(relay, path, headers)).status;
    const rebound = `elsewhere.example:${relay.port}`;
    assert.equal(await status({ host: rebound, origin: `http://${rebound}` }), 403);
    assert.equal(await status({ host: "127.0.0.1.example" }), 403);
    assert.equal(await status({ host: `localhost:${relay.port}` }), 200);
    assert.equal(await status({ host: `[::1]:${relay.port}` }), 200);
    assert.equal(await status({ host: rebound }, "/healthz"), 200);
    assert.equal(await status({ "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" }), 403);
    assert.equal(await status({ "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" }), 200);
  });

  test("behind a local proxy, or off loopback, nothing is spent or created without a credential", async (t) => {
    for (const args of [
      ["--public-url", "https://tutor.example"],
      ["--behind-proxy"],
      ["--host", "0.0.0.0"],
    ]) {
      const relay = await start(t, { args, env: { WENGU_ACCESS_KEY: ACCESS_KEY } });
      assert.equal((await relay.ready()).needsCredential, true);
      const asked = provider.requests.length;
      for (const token of [undefined, "wrong", "t.a.b", "s.a.b.c"]) {
        const send = client(relay, token, { "x-forwarded-for": "127.0.0.1", ...syncKey() });
        await send.refused("401 unauthorized", "POST /v1/messages", question());
        await send.refused("401 unauthorized", "POST /v1/messages/count_tokens", question());
        await send.refused("401 unauthorized", "POST /api/classes", { course: "Physics" });
        await send.refused("401 unauthorized", "GET /api/sync");
      }
      assert.equal(provider.requests.length, asked);
      await client(relay, ACCESS_KEY).ok("POST /v1/messages", question());
      await client(relay).ok("POST /v1/messages", question(), { "x-api-key": ACCESS_KEY });
    }
  });

  test("the public URL names the allowed host and origin", async (t) => {
    const relay = await start(t, { args: ["--public-url", "https://tutor.example/"] });
    assert.equal((await relay.ready()).publicUrl, "https://tutor.example");
    const status = async (headers) => (await raw(relay, "/api/info", headers)).status;
    assert.equal(await status({ host: "tutor.example", origin: "https://tutor.example" }), 200);
    assert.equal(await status({ origin: "https://tutor.example" }), 200);
    assert.equal(await status({ host: "elsewhere.example" }), 403);
    assert.equal(await status({ host: "tutor.example", origin: "https://elsewhere.example" }), 403);
  });

  test("an access key is made once, shown once, and can be replaced", async (t) => {
    const args = ["--public-url", "https://tutor.example"];
    const relay = await start(t, { args });
    const keys = () =>
      [...relay.output().matchAll(/https:\/\/tutor\.example\/#access=(\w+)/g)].map((match) => match[1]);
    await relay.restart();
    assert.equal(keys().length, 1);
    assert.deepEqual(await client(relay, keys()[0]).ok("GET /api/me"), { role: "operator" });
    args.push("--new-access-key");
    await relay.restart();
    await client(relay, keys()[0]).refused("401 unauthorized", "GET /api/me");
    await client(relay, keys()[1]).ok("GET /api/me");
    await assert.rejects(start(t, { args, env: { WENGU_ACCESS_KEY: ACCESS_KEY } }), /change that/);
  });
});

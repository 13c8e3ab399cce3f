// A student who stalls, floods or never stops is refused alone. `./dev bench flood` measures the memory.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { gate, startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { ACCESS_KEY, client, collect, firstText, newClass, newSpace, question, stall } from "./client.mjs";

const CHAT = "POST /v1/messages";
const MIB = 1 << 20;

describe("traffic", { timeout: 120_000, concurrency: true }, () => {
  let provider;
  before(async () => (provider = await startProvider()));
  after(() => provider.close());

  async function start(t, args = [], own = provider) {
    const relay = await startRelay({ provider: own, accessKey: ACCESS_KEY, args });
    t.after(relay.stop);
    const { join } = await newClass(relay);
    return { relay, greedy: await join("greedy"), honest: await join("honest") };
  }

  test("stalled uploads fill only their sender's share, and the rest are refused unread", async (t) => {
    const { relay, greedy, honest } = await start(t);
    const { key } = await newSpace(relay, greedy);
    const uploads = Array.from({ length: 10 }, () =>
      stall(relay, greedy, "POST /api/sync", key, 8 * MIB, 100),
    );
    const answers = [];
    await new Promise((resolve) => {
      for (const { answer } of uploads) answer.then((it) => answers.push(it) === 9 && resolve());
    });
    assert.deepEqual(answers, Array(9).fill("429 too_many_at_once"));
    await (await newSpace(relay, honest)).push(5 * MIB);
    await honest.ok(CHAT, question());
    for (const { socket } of uploads) socket.destroy();
    await (await newSpace(relay, greedy)).push(5 * MIB);
  });

  test("answers that are not read fill only their asker's share", async (t) => {
    const { relay, greedy, honest } = await start(t);
    const space = await newSpace(relay, greedy);
    await space.push(20 * MIB);
    const unread = stall(relay, greedy, "GET /api/sync", space.key);
    assert.equal(await unread.answer, "200");
    assert.equal(
      (await space.device.refused("429 rate_limited", "GET /api/sync")).detail,
      "too_many_at_once",
    );
    await honest.ok("GET /api/sync", undefined, space.key);
    const waiting = space.device.ok("GET /api/sync");
    unread.socket.destroy();
    assert.equal((await waiting).records[0].data.length, 20 * MIB);
  });

  test("one credential has only so many requests open", async (t) => {
    const { relay, greedy, honest } = await start(t);
    const { version } = await greedy.ok("GET /api/class");
    const polls = Array.from({ length: 65 }, () =>
      stall(relay, greedy, `GET /api/class?after=${version}&wait=true`),
    );
    assert.equal(await Promise.race(polls.map(({ answer }) => answer)), "429 too_many_at_once");
    await honest.ok(CHAT, question());
  });

  test("a request that stalls in its headers or its body is given up", async (t) => {
    const { relay, greedy } = await start(t, ["--stall-seconds", "1"]);
    const silent = connect(Number(relay.port), "127.0.0.1");
    silent.write("POST /v1/messages HTTP/1.1\r\n");
    const upload = stall(relay, greedy, CHAT, {}, MIB, 1000);
    const drip = setInterval(() => upload.socket.write("x"), 100);
    t.after(() => clearInterval(drip));
    assert.equal(await upload.answer, "408 request_timeout");
    await Promise.all([text(silent), once(upload.socket.resume(), "close").catch(() => {})]);
  });

  test("a spent allowance, a false credential and a huge body are refused before the body comes", async (t) => {
    const { relay, greedy } = await start(t, ["--daily-tokens", "1"]);
    await greedy.ok(CHAT, question());
    assert.equal(await stall(relay, greedy, CHAT, {}, 8 * MIB, 0).answer, "429 quota_exceeded");
    assert.equal(await stall(relay, client(relay, "wrong"), CHAT, {}, 8 * MIB, 0).answer, "401 unauthorized");
    assert.equal(await stall(relay, greedy, "PUT /api/class/share", {}, 9 * MIB, 0).answer, "413 too_large");
    await greedy.refused("429 quota_exceeded", CHAT, question("x".repeat(7 * MIB)));
  });

  test("JSON that would swell when parsed is refused, and the same bytes in a text are not", async (t) => {
    const { greedy } = await start(t);
    const zeros = Array(500_000).fill(0);
    const { body } = await greedy.refused("413 too_large", CHAT, { ...question(), output_config: zeros });
    assert.match(body.error.message, /400000 values/);
    await greedy.ok("PUT /api/class/share", [`\\"${zeros}`]);
  });

  test("a reply that never ends, or never stops talking, is cut off", async (t) => {
    const own = await startProvider();
    t.after(own.close);
    const { greedy } = await start(t, ["--reply-seconds", "2"], own);
    own.script({ text: "Let me", hold: gate().opened }, { chunks: Array(3).fill("x".repeat(MIB)) });
    const events = greedy.stream();
    await firstText(events);
    assert.equal((await collect(events)).at(-1).error.detail, "reply_too_long");
    assert.equal(await own.requests[0].closed, "cancelled");
    assert.equal((await greedy(CHAT, question())).detail, "reply_too_long");
  });
});

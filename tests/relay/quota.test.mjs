import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gate } from "../support/provider.mjs";
import { ACCESS_KEY, client, firstText, newClass, question, until } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const CHAT = "POST /v1/messages";
const costing = (input_tokens) => ({ text: "OK.", usage: { input_tokens, output_tokens: 0 } });

/** Quotas renew at midnight UTC, which must not fall inside a test. */
async function awayFromMidnight() {
  const left = 86_400_000 - (Date.now() % 86_400_000);
  if (left < 30_000) await sleep(left + 100);
}

onEachStore("limits on use", (world) => {
  test("each student has a rate limit of their own, and the operator has none", async (t) => {
    const relay = await world.relayWith(t, ["--rate-limit", "3"]);
    const { join } = await newClass(relay);
    const [eager, other] = [await join("eager"), await join("other")];
    const answers = await Promise.all(Array.from({ length: 8 }, () => eager(CHAT, question())));
    const refusals = answers.filter(({ code }) => code === "rate_limited");
    assert.equal(refusals.length, 5);
    assert.ok(
      refusals.every(({ headers }) => headers.get("retry-after") >= 1 && headers.get("retry-after") <= 60),
    );
    await other.ok(CHAT, question());
    for (let n = 0; n < 5; n++) await client(relay, ACCESS_KEY).ok(CHAT, question());
  });

  test("a student's and a class's daily tokens run out, and a restart does not refill them", async (t) => {
    await awayFromMidnight();
    const relay = await world.relayWith(t, ["--daily-tokens", "1000", "--class-daily-tokens", "1500"]);
    const { join } = await newClass(relay);
    const [one, other, third] = [await join("one"), await join("other"), await join("third")];
    world.provider.script({ status: 400 }, costing(999), costing(1), costing(500));
    await one.refused("502 provider_error", CHAT, question("A failed call costs nothing. ".repeat(500)));
    await one.ok(CHAT, question());
    await one.ok(CHAT, question());
    await relay.restart();
    assert.match((await one.refused("429 quota_exceeded", CHAT, question())).body.error.message, /^Your/);
    await other.ok(CHAT, question());
    assert.match(
      (await third.refused("429 class_quota_exceeded", CHAT, question())).body.error.message,
      /^The class/,
    );
  });

  test("leaving in mid-reply does not dodge the quota", async (t) => {
    await awayFromMidnight();
    const relay = await world.relayWith(t, ["--daily-tokens", "100000", "--rate-limit", "100000"]);
    const student = await (await newClass(relay)).join("one");
    world.provider.script({ text: "电".repeat(80_000), hold: gate().opened });
    const leave = new AbortController();
    await firstText(student.stream(question(), leave.signal));
    leave.abort();
    let calls = 0;
    await until(async () => ++calls && (await student(CHAT, question())).code === "quota_exceeded");
    assert.ok(calls < 1000);
  });

  test("guessing codes is slowed for that address only, and right codes are not counted", async (t) => {
    const relay = await world.relayWith(t, ["--behind-proxy"]);
    const { code } = await newClass(relay);
    const from = (addresses) => client(relay, undefined, { "x-forwarded-for": addresses });
    for (let n = 0; n < 35; n++) await from("192.0.2.1").ok("POST /api/join", { code, nickname: `n${n}` });
    for (let n = 0; n < 30; n++) {
      await from(`192.0.2.${n}, 192.0.2.200`).refused("404 no_such_class", "POST /api/join", {
        code: "0000-0000",
        nickname: "x",
      });
    }
    await from("192.0.2.200").refused("429 rate_limited", "POST /api/join", { code, nickname: "x" });
    await from("192.0.2.1").ok("POST /api/join", { code, nickname: "x" });
  });

  test("without --behind-proxy, a client can neither name its own address nor outrun the count", async () => {
    const guess = (n) =>
      client(world.relay)(
        "POST /api/join",
        { code: "0", nickname: "x" },
        { "x-forwarded-for": `192.0.2.${n}` },
      );
    const answers = await Promise.all(Array.from({ length: 100 }, (_, n) => guess(n)));
    assert.deepEqual(answers.map(({ code }) => code).sort(), [
      ...Array(30).fill("no_such_class"),
      ...Array(70).fill("rate_limited"),
    ]);
  });
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { gate } from "../support/provider.mjs";
import { ACCESS_KEY, awayFromMidnight, client, firstText, newClass, question, until } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const CHAT = "POST /v1/messages";
const costing = (input_tokens) => ({ text: "OK.", usage: { input_tokens, output_tokens: 0 } });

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

  test("calls made at once cannot overspend, since each books its longest reply", async (t) => {
    await awayFromMidnight();
    const relay = await world.relayWith(t, ["--daily-tokens", "10000"]);
    const { join, teacher } = await newClass(relay);
    const [student, held] = [await join("one"), gate()];
    const reply = { text: "OK.", wait: held.opened, usage: { input_tokens: 8, output_tokens: 8192 } };
    world.provider.script(reply, reply);
    let refused = 0;
    const ask = async () => (await student(CHAT, question())).code && ++refused === 28 && held.open();
    await Promise.all(Array.from({ length: 30 }, ask));
    assert.equal((await teacher.ok("GET /api/class/spending")).class.today, 16_400);
  });

  test("a member's prompt far over the budget is refused, wherever its words are put", async () => {
    const student = await (await newClass(world.relay)).join("one");
    const [words, asked] = ["word ".repeat(30_000), world.provider.requests.length];
    const output_config = { format: { type: "json_schema", schema: { description: words } } };
    for (const more of [question(words), { system: words }, { stop_sequences: [words] }, { output_config }]) {
      await student.refused("400 prompt_too_long", CHAT, { ...question(), ...more });
    }
    assert.equal(world.provider.requests.length, asked);
    await student.ok(CHAT, question("电容".repeat(10_000)));
  });

  test("leaving and joining again gives no new allowance, and costs the others nothing", async () => {
    await awayFromMidnight();
    const { join } = await newClass(world.relay);
    let greedy = await join("greedy");
    world.provider.script(costing(1_000_000));
    await greedy.ok(CHAT, question());
    for (const nickname of ["greedy", "another name", "a third"]) {
      await greedy.ok("DELETE /api/class/me");
      greedy = await join(nickname);
      await greedy.refused("429 quota_exceeded", CHAT, question());
    }
    await (await join("honest")).ok(CHAT, question());
  });

  test("any number of new seats spend only half of the class's allowance", async (t) => {
    await awayFromMidnight();
    const relay = await world.relayWith(t, ["--daily-tokens", "1000", "--class-daily-tokens", "6000"]);
    const { join, teacher } = await newClass(relay);
    for (const nickname of "abc") {
      world.provider.script(costing(1000));
      await (await join(nickname)).ok(CHAT, question());
    }
    const { detail } = await (await join("d")).refused("429 class_quota_exceeded", CHAT, question());
    assert.equal(detail, "newcomers_quota_exceeded");
    await teacher.ok(CHAT, question());
  });

  test("wrong codes slow that address's guessing, and do not stop its school from joining", async (t) => {
    const relay = await world.relayWith(t, ["--behind-proxy"]);
    const [{ code }, quiet] = [await newClass(relay), await newClass(relay)];
    const from = (addresses) => client(relay, undefined, { "x-forwarded-for": addresses });
    const wrong = { code: "0000-0000", nickname: "x" };
    for (let n = 0; n < 30; n++) {
      await from(`192.0.2.${n}, 192.0.2.200`).refused("404 no_such_class", "POST /api/join", wrong);
    }
    const school = from("192.0.2.200");
    assert.equal(
      (await school.refused("429 rate_limited", "POST /api/join", wrong)).detail,
      "too_many_wrong_codes",
    );
    for (let n = 0; n < 35; n++) await school.ok("POST /api/join", { code, nickname: `n${n}` });
    await from("192.0.2.1").refused("404 no_such_class", "POST /api/join", wrong);

    // Redis lets a test pretend that an hour has passed since a class was last open.
    if (!world.redis) return;
    await world.redis.send(["DEL", `wengu:counter:expecting:${quiet.id}`]);
    await school.refused("429 rate_limited", "POST /api/join", { code: quiet.code, nickname: "x" });
    await quiet.teacher.ok("GET /api/class");
    await school.ok("POST /api/join", { code: quiet.code, nickname: "x" });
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

// What the access key shows and does, and what a teacher sees of who spends.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startRelay } from "../support/relay.mjs";
import { ACCESS_KEY, awayFromMidnight, client, newClass, newSpace, question } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const CHAT = "POST /v1/messages";
const SCHOOL = "GET /api/school";
const costing = (input_tokens, more) => ({ text: "OK.", usage: { input_tokens, output_tokens: 0, ...more } });

onEachStore("the school", (world) => {
  const operator = () => client(world.relay, ACCESS_KEY);
  const classIn = async (id) => (await operator().ok(SCHOOL)).classes.find((it) => it.id === id);

  test("it sees each class's use, cost and storage by day, and nothing that a student wrote", async () => {
    await awayFromMidnight();
    const { id, join, teacher } = await newClass(world.relay, { name: "2班", course: "大学物理" });
    const [student] = [await join("Bluefin"), await join("other")];
    await student.ok("PUT /api/class/share", ["Albacore"]);
    await (await newSpace(world.relay, student)).push(100_000);
    const usage = { cache_read_input_tokens: 4000, cache_creation_input_tokens: 500, output_tokens: 100 };
    world.provider.script(costing(500, usage), { status: 400 }, costing(1000), costing(7));
    await student.ok(CHAT, question("Skipjack"));
    await student.refused("502 provider_error", CHAT, question());
    await teacher.ok(CHAT, question());
    await operator().ok(CHAT, question());
    const prices = { currency: "¥", input: 2000, cached: 250, output: 10_000 };
    await operator().ok("PUT /api/school/prices", prices);
    await world.relay.restart();

    const school = await operator().ok(SCHOOL);
    const start = new Date().setUTCHours(0, 0, 0, 0);
    const day = { start, calls: 2, input: 2000, cached: 4000, output: 100, cost: 6 };
    const [{ bytes, synced, ...listed }] = school.classes;
    assert.deepEqual(listed, { id, name: "2班", course: "大学物理", students: 2, quotas: null, days: [day] });
    assert.deepEqual(school.days, [{ ...day, calls: 3, input: 2007, cost: 6.014 }]);
    assert.deepEqual(school.prices, prices);
    assert.ok(synced > 100_000 && synced < 101_000 && bytes > 0 && school.storage.bytes >= bytes + synced);
    assert.deepEqual([school.storage.limit, school.storage.full], [64 * 2 ** 30, false]);
    assert.doesNotMatch(JSON.stringify(school), /Bluefin|Albacore|Skipjack/);

    await operator().ok("PUT /api/school/prices", "null");
    await operator().ok(`DELETE /api/school/classes/${id}`);
    await teacher.refused("401 unauthorized", "GET /api/class");
    const later = await operator().ok(`${SCHOOL}?days=1`);
    assert.deepEqual([later.classes, later.days[0].calls, later.days[0].cost], [[], 3, null]);
  });

  test("only the access key opens it, and the teachers' key does all else that it does", async (t) => {
    const env = { WENGU_TEACHER_KEY: "dummy-teacher-key" };
    const relay = await startRelay({
      provider: world.provider,
      store: world.redis?.url,
      accessKey: ACCESS_KEY,
      env,
    });
    t.after(relay.stop);
    const staff = client(relay, env.WENGU_TEACHER_KEY);
    await staff.ok("POST /api/classes", { course: "Optics" });
    await staff.ok(CHAT, question());
    const { id, join, teacher } = await newClass(relay);
    const student = await join("one");
    const at = `/api/school/classes/${id}`;
    const routes = [`PUT ${at}/quotas`, `POST ${at}/teacher`, `DELETE ${at}/synced`, `DELETE ${at}`];
    for (const route of [SCHOOL, "PUT /api/school/prices", ...routes]) {
      await client(relay).refused("401 unauthorized", route);
      for (const other of [staff, teacher, student]) await other.refused("403 forbidden", route);
    }
    await student.refused("403 forbidden", "GET /api/class/spending");
    for (const route of routes) await operator().refused("404 not_found", route.replace(id, "none"), "null");
    await operator().refused("400 bad_request", `${SCHOOL}?days=0`);
    const prices = { currency: "$", input: -1, cached: 0, output: 0 };
    await operator().refused("400 bad_request", "PUT /api/school/prices", prices);
  });

  test("a new recovery link opens the class as it was, and ends the old link and code", async () => {
    const { id, join, teacher, code } = await newClass(world.relay);
    const student = await join("one");
    await student.ok("PUT /api/class/share", ["kept"]);
    const { cursor } = await teacher.ok("GET /api/class/roster");
    const { version } = await teacher.ok("GET /api/class");
    const [made] = await Promise.all([
      operator().ok(`POST /api/school/classes/${id}/teacher`),
      teacher.refused("401 unauthorized", `GET /api/class/roster?after=${cursor}&wait=true`),
      teacher.refused("401 unauthorized", `GET /api/class?after=${version}&wait=true`),
    ]);
    const { students } = await client(world.relay, made.token).ok("GET /api/class/roster");
    assert.deepEqual(students[0].share, ["kept"]);
    await student.ok(CHAT, question());
    await client(world.relay).refused("404 no_such_class", "POST /api/join", { code, nickname: "late" });
    await join("late", made.class.code);
    assert.match(world.relay.output(), new RegExp(`${id} was given a new recovery link`));
  });

  test("a class's own quotas apply at once, to it alone, until they are taken away", async () => {
    await awayFromMidnight();
    const [ours, theirs] = [await newClass(world.relay), await newClass(world.relay)];
    const students = [await ours.join("one"), await theirs.join("one")];
    const quotas = { ...(await operator().ok(SCHOOL)).quotas, dailyTokens: 100 };
    await operator().ok(`PUT /api/school/classes/${ours.id}/quotas`, quotas);
    assert.deepEqual((await classIn(ours.id)).quotas, quotas);
    world.provider.script(costing(100), costing(100));
    for (const student of students) await student.ok(CHAT, question());
    await students[0].refused("429 quota_exceeded", CHAT, question());
    await students[1].ok(CHAT, question());
    await operator().ok(`PUT /api/school/classes/${ours.id}/quotas`, "null");
    await students[0].ok(CHAT, question());
  });

  test("a teacher sees who spends, heaviest first, and what those who have gone spent", async () => {
    await awayFromMidnight();
    const { join, teacher } = await newClass(world.relay);
    const [light, heavy, gone] = [
      await join("light"),
      await join("heavy"),
      await join("gone"),
      await join("idle"),
    ];
    world.provider.script(costing(10), costing(5000), costing(300), costing(2));
    for (const member of [light, heavy, gone, teacher]) await member.ok(CHAT, question());
    await (await newSpace(world.relay, light)).push(1000);
    await gone.ok("DELETE /api/class/me");
    const spending = await teacher.ok("GET /api/class/spending");
    assert.deepEqual(
      spending.students.map(({ id, nickname, spent }) => [
        id,
        nickname,
        spent.today,
        spent.week,
        spent.synced > 1000,
      ]),
      [
        [heavy.id, "heavy", 5000, 5000, false],
        [light.id, "light", 10, 10, true],
      ],
    );
    assert.deepEqual([spending.class.today, spending.departed.today, spending.teacher.today], [5312, 300, 2]);
  });
});

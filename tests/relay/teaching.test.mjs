// Seats, messages and assignments.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { client, newClass } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const ROSTER = "GET /api/class/roster";
const CLASS = "GET /api/class";
const freshKey = () => randomBytes(16).toString("hex");
const names = async (teacher) => (await teacher.ok(ROSTER)).students.map((it) => it.nickname).sort();

const assignment = {
  title: "电容",
  note: "Show your working.",
  due: "2027-03-01",
  problems: [
    { id: "p1", statement: "C = 2 μF and U = 3 V. Find Q." },
    { id: "p2", statement: "U doubles. What happens to C?" },
  ],
};
const plan = { assignment, answers: { p1: "Bluefin 6 μC" }, concept: "abc" };

onEachStore("teaching", (world) => {
  const enter = (code, nickname, key) => client(world.relay).ok("POST /api/join", { code, nickname, key });
  const turnedAway = (expected, code, nickname, key) =>
    client(world.relay).refused(expected, "POST /api/join", { code, nickname, key });

  test("one key is one seat, however often and under whatever name it joins", async () => {
    const { teacher, code, id } = await newClass(world.relay);
    const key = freshKey();
    const all = await Promise.all([1, 2, 3, 4].map(() => enter(code, "Otter", key)));
    assert.equal(new Set(all.map((it) => it.token)).size, 1);
    assert.equal(all.filter((it) => !it.returning).length, 1);
    await turnedAway("409 nickname_taken", code, "Otter", freshKey());
    await turnedAway("400 bad_request", code, "Heron", "short");

    await teacher.ok("PUT /api/class/joining", { closed: true });
    const door = await client(world.relay).ok("POST /api/join/preview", { code });
    assert.deepEqual(door, { id, title: "大学物理", closed: true });
    await turnedAway("403 joining_closed", code, "Heron", freshKey());
    const again = await enter(code, "Someone else", key);
    assert.deepEqual([again.token, again.class.student.nickname], [all[0].token, "Otter"]);
    assert.deepEqual(await names(teacher), ["Otter"]);

    await client(world.relay, again.token).ok("DELETE /api/class/me");
    await turnedAway("403 joining_closed", code, "Otter", key);
    await teacher.ok("PUT /api/class/joining", { closed: false });
    const back = await enter(code, "Otter", key);
    assert.deepEqual([back.token, back.returning], [again.token, undefined]);
    const elsewhere = await enter((await newClass(world.relay)).code, "Otter", key);
    assert.notEqual(elsewhere.token.split(".").at(-1), back.token.split(".").at(-1));
  });

  test("a pass gives a seat back once, with all that it held, and shuts the old device out", async () => {
    const { teacher, join } = await newClass(world.relay);
    const lost = await join("Otter");
    await lost.ok("PUT /api/class/share", ["kept"]);
    await teacher.ok("PUT /api/class/joining", { closed: true });
    const passFor = `POST /api/class/students/${lost.id}/pass`;
    await lost.refused("403 forbidden", passFor);
    const [replaced, pass] = [await teacher.ok(passFor), await teacher.ok(passFor)];
    await turnedAway("404 no_such_class", replaced.code, "", freshKey());
    assert.equal((await client(world.relay).ok("POST /api/join/preview", pass)).nickname, "Otter");

    const [{ version }, key] = [await lost.ok(CLASS), freshKey()];
    const [, back] = await Promise.all([
      lost.refused("401 unauthorized", `${CLASS}?after=${version}&wait=true`),
      enter(pass.code.toLowerCase(), "", key),
    ]);
    assert.deepEqual([back.class.student, back.returning], [{ id: lost.id, nickname: "Otter" }, true]);
    assert.equal((await enter(pass.code, "", key)).token, back.token);
    assert.equal((await enter(pass.code.slice(0, 9), "Otter", key)).token, back.token);
    await turnedAway("404 no_such_class", pass.code, "", freshKey());
    assert.deepEqual((await teacher.ok(ROSTER)).students[0].share, ["kept"]);
  });

  test("a save made from older settings is refused", async () => {
    const { teacher, revision } = await newClass(world.relay);
    await teacher.ok("PUT /api/class/documents/d", { name: "d", pages: ["d"] });
    const save = `PUT /api/class?revision=${revision}`;
    await teacher.ok(save, { course: "Optics", rules: "newer" });
    await teacher.ok(save, { course: "Optics", rules: "newer" });
    await teacher.refused("409 stale_state", save, { course: "Optics", rules: "older" });
    assert.equal((await teacher.ok(CLASS)).rules, "newer");
  });

  test("a question reaches the teacher and the reply its student alone, each as it happens", async () => {
    const { teacher, join } = await newClass(world.relay);
    const [student, peer] = [await join("Otter"), await join("Heron")];
    const { cursor } = await teacher.ok(ROSTER);
    const question = { kind: "question", text: "不会 全都不会", about: "Find Q." };
    const [{ threads }] = await Promise.all([
      teacher.ok(`${ROSTER}?after=${cursor}&wait=true`),
      student.ok("PUT /api/class/messages/q1", { ...question, to: peer.id }),
    ]);
    const { time } = threads[0].messages[0];
    assert.deepEqual(threads, [{ student: student.id, messages: [{ id: "q1", time, ...question }] }]);
    await student.ok("PUT /api/class/messages/q1", question);

    const { version } = await student.ok(CLASS);
    const reply = { kind: "reply", text: "Start from C = Q/U.", to: student.id };
    const [{ messages }] = await Promise.all([
      student.ok(`${CLASS}?after=${version}&wait=true`),
      teacher.ok("PUT /api/class/messages/r1", reply),
    ]);
    assert.deepEqual(
      messages.map((it) => it.text),
      [question.text, reply.text],
    );
    assert.equal((await peer.ok(CLASS)).messages, undefined);
    await peer.refused("403 forbidden", "PUT /api/class/messages/r2", reply);
    for (const id of ["q1", "r1"]) await student.ok(`DELETE /api/class/messages/${id}`);
    assert.deepEqual((await student.ok(CLASS)).messages, messages.slice(1));
  });

  test("an alert holds no words, and is kept only by a class whose door says that it has alerts", async () => {
    const settings = { course: "Physics", contact: "The counsellor, room 12", alerts: true };
    const { teacher, join, code } = await newClass(world.relay, settings);
    assert.equal((await client(world.relay).ok("POST /api/join/preview", { code })).alerts, true);
    const student = await join("Otter");
    assert.equal((await student.ok(CLASS)).contact, settings.contact);
    await student.refused("400 bad_request", "PUT /api/class/messages/a0", { kind: "alert", text: "words" });
    await student.ok("PUT /api/class/messages/a1", { kind: "alert" });
    await teacher.ok("PUT /api/class", { ...settings, alerts: false });
    await student.ok("PUT /api/class/messages/a2", { kind: "alert" });
    const [{ messages }] = (await teacher.ok(ROSTER)).threads;
    assert.deepEqual(
      messages.map(({ id, kind }) => [id, kind]),
      [["a1", "alert"]],
    );
  });

  test("what a student can store in a thread is bounded", async () => {
    const { teacher, join } = await newClass(world.relay);
    const student = await join("Otter");
    const ask = (n, text = `${n}`) => [`PUT /api/class/messages/q${n}`, { kind: "question", text }];
    await student.refused("413 too_large", ...ask(0, "问".repeat(2001)));
    await student.refused("400 bad_request", ...ask(0, " "));
    for (let n = 0; n < 30; n++) {
      await student.ok(...ask(n));
      await teacher.ok(`PUT /api/class/messages/h${n}`, { kind: "handled", to: student.id });
    }
    await student.refused("429 rate_limited", ...ask(30));
    const { messages } = await student.ok(CLASS);
    assert.deepEqual([messages.length, messages[0].id], [40, "q10"]);
  });

  test("an assignment reaches those it is for, and its answers reach no student", async () => {
    const { teacher, join } = await newClass(world.relay);
    const [student, peer] = [await join("Otter"), await join("Heron")];
    const { version } = await student.ok(CLASS);
    const [seen] = await Promise.all([
      student.ok(`${CLASS}?after=${version}&wait=true`),
      teacher.ok("PUT /api/class/assignments/a", { ...plan, to: [student.id] }),
    ]);
    assert.deepEqual(Object.keys(seen.assignments[0]), ["id", "version"]);
    assert.deepEqual(await student.ok("GET /api/class/assignments/a"), assignment);
    assert.equal((await peer.ok(CLASS)).assignments, undefined);
    await peer.refused("404 not_found", "GET /api/class/assignments/a");
    await peer.refused("404 not_found", "PUT /api/class/assignments/a/work", { p1: 1 });
    await peer.refused("403 forbidden", "PUT /api/class/assignments/a", plan);

    const [{ set }] = (await teacher.ok(ROSTER)).assignments;
    await teacher.ok("PUT /api/class/assignments/a", plan);
    assert.deepEqual((await teacher.ok(ROSTER)).assignments, [{ ...plan, id: "a", set, to: null }]);
    const late = await (await join("Late")).ok(CLASS);
    assert.ok(late.assignments[0].version > seen.assignments[0].version);
    assert.doesNotMatch(JSON.stringify([seen, late]), /Bluefin/);

    for (const [expected, change] of [
      ["400 bad_request", { assignment: { ...assignment, due: "Friday" } }],
      ["400 bad_request", { assignment: { ...assignment, problems: [] } }],
      ["413 too_large", { assignment: { ...assignment, note: "x".repeat(4001) } }],
      ["400 bad_request", { to: [] }],
    ]) {
      await teacher.refused(expected, "PUT /api/class/assignments/b", { ...plan, ...change });
    }
  });

  test("work is merged by problem, and goes with its student or its assignment", async () => {
    const { teacher, join } = await newClass(world.relay);
    const [student, peer] = [await join("Otter"), await join("Heron")];
    await teacher.ok("PUT /api/class/assignments/a", plan);
    const WORK = "PUT /api/class/assignments/a/work";
    await Promise.all([student.ok(WORK, { p1: "Albacore" }), student.ok(WORK, { p2: 2, unknown: 3 })]);
    await student.refused("413 too_large", WORK, { p1: "x".repeat(4096) });
    await student.ok("PUT /api/class/messages/q", { kind: "question", text: "Albacore" });
    const { work, cursor } = await teacher.ok(ROSTER);
    assert.deepEqual(work, [{ assignment: "a", student: student.id, problems: { p1: "Albacore", p2: 2 } }]);

    await teacher.ok(`DELETE /api/class/students/${student.id}`);
    const after = await teacher.ok(`${ROSTER}?after=${cursor}`);
    assert.deepEqual([after.work[0].problems, after.threads[0].messages], [{}, []]);
    await Promise.all([peer(WORK, { p1: "Albacore" }), teacher.ok("DELETE /api/class/assignments/a")]);
    const last = await teacher.ok(ROSTER);
    assert.deepEqual([last.withdrawn, last.work, last.assignments], [["a"], undefined, undefined]);
    assert.doesNotMatch(JSON.stringify(last), /Albacore/);
    assert.equal((await peer.ok(CLASS)).assignments, undefined);
  });
});

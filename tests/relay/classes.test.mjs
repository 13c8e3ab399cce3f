import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ACCESS_KEY, client, newClass, question, syncKey, until } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const ROSTER = "GET /api/class/roster";
const SHARE = "PUT /api/class/share";
const shares = ({ students }) => Object.fromEntries(students.map(({ nickname, share }) => [nickname, share]));

onEachStore("classes", (world) => {
  test("the teacher's course, rules and documents reach a student", async () => {
    const settings = { name: "2班", course: "大学物理", rules: "不要直接给答案", concepts: ["电容"] };
    const { teacher, join, id } = await newClass(world.relay, settings);
    const student = await join("  小 \t明 ");
    const { version, ...seen } = await student.ok("GET /api/class");
    assert.deepEqual(seen, {
      ...settings,
      id,
      documents: [],
      student: { id: student.id, nickname: "小 明" },
    });

    const waiting = student.ok(`GET /api/class?after=${version}&wait=true`);
    const document = { name: "讲义.pdf", pages: ["C = Q/U", "\u0000"] };
    await teacher.ok("PUT /api/class/documents/notes", document);
    assert.deepEqual((await waiting).documents, [{ id: "notes", name: "讲义.pdf", bytes: 8 }]);
    assert.deepEqual(await student.ok("GET /api/class/documents/notes"), document);
    await teacher.ok("PUT /api/class", { course: "Optics" });
    await teacher.ok("DELETE /api/class/documents/notes");
    await student.refused("404 not_found", "GET /api/class/documents/notes");
    const later = await student.ok("GET /api/class");
    assert.deepEqual([later.course, later.rules, later.documents], ["Optics", "", []]);
  });

  test("edits made at the same moment all survive", async () => {
    const { teacher, join } = await newClass(world.relay);
    const names = Array.from({ length: 12 }, (_, n) => `n${n}`);
    await Promise.all([
      ...names.map((name) => teacher.ok(`PUT /api/class/documents/${name}`, { name, pages: [name] })),
      ...names.map(async (name) => (await join(name)).ok(SHARE, { name })),
    ]);
    assert.equal((await teacher.ok("GET /api/class")).documents.length, 12);
    assert.deepEqual(
      shares(await teacher.ok(ROSTER)),
      Object.fromEntries(names.map((name) => [name, { name }])),
    );
  });

  test("a code works however it is typed, until it is changed", async () => {
    const { teacher, join, code } = await newClass(world.relay);
    assert.match(code, /^[2-9A-Z]{4}-[2-9A-Z]{4}$/);
    const wide = [...code].map((letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0)).join("");
    const student = await join("A", ` ${code.toLowerCase().replace("-", " ")}\n`);
    await join("B", wide);
    for (const nickname of ["ａ", "A\u200b"])
      await client(world.relay).refused("409 nickname_taken", "POST /api/join", { code, nickname });

    const changed = (await teacher.ok("POST /api/class/code")).code;
    await client(world.relay).refused("404 no_such_class", "POST /api/join", { code, nickname: "C" });
    await join("C", changed);
    await student.ok("GET /api/class");
    assert.equal((await client(world.relay, teacher.token).ok("GET /api/class")).code, changed);
  });

  test("a student is told what is held, and a device that missed a later decision changes nothing", async () => {
    const student = await (await newClass(world.relay)).join("one");
    const held = () => student.ok("GET /api/class/share");
    assert.deepEqual(await held(), { digest: null, decided: 0 });
    const share = '{"claim": "C ∝ U"}';
    const digest = createHash("sha256").update(share).digest("hex");
    await student.ok(`${SHARE}?decided=5`, share);
    await student.refused("409 stale_state", "DELETE /api/class/share?decided=4");
    assert.deepEqual(await held(), { digest, decided: 5 });

    await student.ok("DELETE /api/class/share?decided=6");
    await student.refused("409 stale_state", `${SHARE}?decided=5`, share);
    assert.deepEqual(await held(), { digest: null, decided: 6 });
    await student.ok(SHARE, share);
    assert.deepEqual(await held(), { digest, decided: 6 });
  });

  test("the dashboard hears of each share, unshare and departure as it happens", async () => {
    const { teacher, join } = await newClass(world.relay);
    const [one, other] = [await join("one"), await join("other")];
    let { cursor, groups } = await teacher.ok(ROSTER);
    assert.equal(groups, null);
    async function after(action) {
      const [changes] = await Promise.all([teacher.ok(`${ROSTER}?after=${cursor}&wait=true`), action()]);
      cursor = changes.cursor;
      return changes;
    }
    assert.deepEqual(shares(await after(() => one.ok(SHARE, { claim: "C ∝ U" }))), {
      one: { claim: "C ∝ U" },
    });
    await other.refused("403 forbidden", ROSTER);
    assert.deepEqual(shares(await after(() => one.ok("DELETE /api/class/share"))), { one: null });
    assert.deepEqual((await after(() => teacher.ok("PUT /api/class/groups", { a: "b" }))).groups, { a: "b" });
    const left = await after(() => other.ok("DELETE /api/class/me"));
    assert.deepEqual([left.removed, left.students, left.groups], [[other.id], [], undefined]);
    await join("other");
  });

  test("a large roster comes in pages", async () => {
    const { teacher, join } = await newClass(world.relay);
    for (const name of "abc") await (await join(name)).ok(SHARE, [name.repeat(5 << 19)]);
    const first = await teacher.ok(ROSTER);
    const second = await teacher.ok(`${ROSTER}?after=${first.cursor}`);
    assert.deepEqual(
      [first, second].map((page) => [Object.keys(shares(page)), page.more]),
      [
        [["a", "b"], true],
        [["c"], false],
      ],
    );
  });

  test("a student reads no other's data, and a teacher no other's class", async () => {
    const [ours, theirs] = [await newClass(world.relay), await newClass(world.relay)];
    const [student, peer] = [await ours.join("one"), await ours.join("other")];
    await ours.teacher.ok("PUT /api/class/documents/d", { name: "d", pages: [] });
    for (const route of [
      ROSTER,
      "DELETE /api/class",
      "POST /api/class/code",
      `DELETE /api/class/students/${peer.id}`,
    ]) {
      await student.refused("403 forbidden", route);
    }
    for (const route of [
      "PUT /api/class",
      "PUT /api/class/groups",
      "PUT /api/class/documents/d",
      "POST /api/classes",
    ]) {
      await student.refused("403 forbidden", route, { course: "x" });
    }
    await ours.teacher.refused("403 forbidden", SHARE, {});
    await theirs.teacher.refused("404 not_found", "GET /api/class/documents/d");
    await theirs.teacher.ok(`DELETE /api/class/students/${peer.id}`);
    assert.deepEqual((await theirs.teacher.ok(ROSTER)).students, []);
    assert.equal((await ours.teacher.ok(ROSTER)).students.length, 2);
    const altered = [
      student.token.replace(student.id, peer.id),
      theirs.teacher.token.replace(theirs.id, ours.id),
    ];
    for (const token of [...altered, ACCESS_KEY, undefined]) {
      await client(world.relay, token).refused("401 unauthorized", "GET /api/class");
    }
  });

  test("removal and deletion end a token at once, and a racing share cannot undo them", async () => {
    const { teacher, join, code } = await newClass(world.relay);
    const [removed, staying] = [await join("removed"), await join("staying")];
    const { version } = await removed.ok("GET /api/class");
    await Promise.all([
      removed.refused("401 unauthorized", `GET /api/class?after=${version}&wait=true`),
      ...[1, 2, 3, 4].map((n) => removed(SHARE, { n })),
      teacher.ok(`DELETE /api/class/students/${removed.id}`),
      ...[5, 6, 7, 8].map((n) => removed(SHARE, { n })),
    ]);
    assert.deepEqual(shares(await teacher.ok(ROSTER)), { staying: null });
    await removed.refused("401 unauthorized", "POST /v1/messages", question());
    await staying.ok("POST /v1/messages", question());

    await teacher.ok("DELETE /api/class");
    for (const member of [teacher, staying])
      await member.refused("401 unauthorized", "POST /v1/messages", question());
    await client(world.relay).refused("404 no_such_class", "POST /api/join", { code, nickname: "late" });
  });

  test("no secret is stored, and nothing of an unshared text is left", async (t) => {
    const relay = await world.relayWith(t, []);
    const { teacher, join: enter, code } = await newClass(relay);
    const [student, key] = [await enter("one"), syncKey()];
    await student.ok("GET /api/sync", undefined, key);
    await student.ok(SHARE, ["Bluefin ".repeat(2000)]);
    await student.ok(SHARE, ["Albacore"]);
    await relay.restart();
    const stored = await until(async () => {
      if (world.redis) {
        const everything =
          "local all = {} for _, key in ipairs(redis.call('KEYS', '*')) do all[#all + 1] = { key, redis.pcall('HGETALL', key) } end return all";
        return world.redis.send(["EVAL", everything, "0"]);
      }
      const files = await readdir(relay.dataDir);
      const text = (
        await Promise.all(files.map((name) => readFile(join(relay.dataDir, name), "latin1")))
      ).join();
      // The write-ahead log is emptied shortly after the start.
      return !text.includes("Bluefin") && text;
    });
    assert.ok(stored.includes("Albacore"));
    const secrets = [teacher.token, student.token].map((token) => token.split(".").at(-1));
    for (const secret of [
      ...secrets,
      code,
      code.replace("-", ""),
      key["x-sync-key"],
      ACCESS_KEY,
      "Bluefin",
    ]) {
      assert.ok(!stored.includes(secret), secret);
    }
  });

  test("input past a limit is refused with the limit, and changes nothing", async () => {
    const { teacher, join, code } = await newClass(world.relay);
    const student = await join("one");
    await student.ok(SHARE, ["kept"]);
    for (const [who, expected, route, body, cause] of [
      [teacher, "400 bad_request", "PUT /api/class", { course: " " }, /course must not be empty/],
      [
        teacher,
        "413 too_large",
        "PUT /api/class",
        { course: "x", rules: "规".repeat(8001) },
        /8000 characters/,
      ],
      [
        teacher,
        "413 too_large",
        "PUT /api/class",
        { course: "x", concepts: Array(1001).fill("c") },
        /1000 concepts/,
      ],
      [
        teacher,
        "413 too_large",
        "PUT /api/class/documents/d",
        { name: "d", pages: ["x".repeat(21 << 20)] },
        /20 MiB/,
      ],
      [teacher, "400 bad_request", "PUT /api/class/documents/a%2Fb", { name: "d", pages: [] }, /id must be/],
      [teacher, "400 bad_request", `${ROSTER}?after=soon`, undefined, /after/],
      [student, "413 too_large", SHARE, ["x".repeat(4 << 20)], /4 MiB/],
      [student, "400 bad_request", SHARE, "{", /EOF/],
      [student, "413 too_large", "POST /api/join", { code, nickname: "名".repeat(41) }, /40 characters/],
      [student, "400 bad_request", "POST /api/join", { code, nickname: "\u200b" }, /letter or a digit/],
    ]) {
      assert.match((await who.refused(expected, route, body)).body.error.message, cause);
    }
    assert.deepEqual(shares(await teacher.ok(ROSTER)), { one: ["kept"] });
    assert.equal((await teacher.ok("GET /api/class")).course, "大学物理");
  });
});

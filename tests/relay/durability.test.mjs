// What was acknowledged is still there: after a crash, on another relay, and in a later version.
import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { gate } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { ACCESS_KEY, client, collect, firstText, newClass, question, syncKey, until } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const fixture = (name) => new URL(`fixtures/${name}`, import.meta.url);
const readJson = async (name) => JSON.parse(await readFile(fixture(name), "utf8"));

/** Has several writers push pairs of records until `victim` is killed under them, then checks what is left. */
async function crashWhileWriting(relay, victim) {
  const device = client(relay, ACCESS_KEY, syncKey());
  const { teacher, join } = await newClass(relay);
  const student = await join("one");
  const { token } = await device.ok("GET /api/sync");
  const acknowledged = [];
  let shared = 0;

  const untilFailure = async (write) => {
    for (let n = 1; await write(n).catch(() => false); n++);
  };
  const writers = [..."abcd"].map((writer) =>
    untilFailure(async (n) => {
      const records = ["x", "y"].map((half) => ({
        id: `${writer}${n}${half}`,
        seq: 0,
        data: "data".repeat(500),
      }));
      await device.ok("POST /api/sync", { after: token, records });
      return acknowledged.push(...records.map(({ id }) => id));
    }),
  );
  writers.push(untilFailure((n) => student.ok("PUT /api/class/share", { n }).then(() => (shared = n))));
  await until(() => acknowledged.length >= 40 && shared > 0);
  await victim.kill();
  await Promise.all(writers);
  await victim.restart();

  const stored = new Set();
  for (let page = { token, more: true }; page.more; ) {
    page = await device.ok(`GET /api/sync?after=${page.token}`);
    assert.equal(page.reset, false);
    for (const { id } of page.records) stored.add(id);
  }
  assert.deepEqual(
    acknowledged.filter((id) => !stored.has(id)),
    [],
  );
  assert.ok(
    [...stored].every((id) => stored.has(`${id.slice(0, -1)}x`) && stored.has(`${id.slice(0, -1)}y`)),
    "no push is half stored",
  );
  assert.ok((await teacher.ok("GET /api/class/roster")).students[0].share.n >= shared);
}

onEachStore("durability", (world, store) => {
  test("killing the relay in mid-write loses nothing that it acknowledged", () =>
    crashWhileWriting(world.relay, world.relay));

  test("killing the relay in mid-reply cancels the provider, and the reply does not look complete", async () => {
    world.provider.script({ text: "g = 9.", hold: gate().opened });
    const events = client(world.relay, ACCESS_KEY).stream();
    await firstText(events);
    await world.relay.kill();
    await assert.rejects(collect(events));
    assert.equal(await world.provider.requests.at(-1).closed, "cancelled");
    await world.relay.restart();
  });

  test("data that nobody uses expires", async (t) => {
    const relay = await world.relayWith(t, ["--keep-days", String(3 / 86_400)]);
    const { token } = await client(relay, ACCESS_KEY).ok("POST /api/classes", { course: "Physics" });
    await until(async () => (await client(relay, token)("GET /api/me")).status === 401);
  });

  if (store === "Redis") {
    test("killing Redis in mid-write loses nothing that was acknowledged", () =>
      crashWhileWriting(world.relay, world.redis));

    test("the manual's command for a restored backup has devices send their records again", async () => {
      const device = client(world.relay, ACCESS_KEY, syncKey());
      const records = [{ id: "a", seq: 0, data: "x" }];
      const { token } = await device.ok("POST /api/sync", {
        after: (await device.ok("GET /api/sync")).token,
        records,
      });
      const manual = await readFile(new URL("../../docs/deployment.md", import.meta.url), "utf8");
      const [command] = manual.match(/^redis-cli --scan.*/m);
      await promisify(exec)(command.replaceAll("redis-cli", `redis-cli -p ${world.redis.port}`));
      const state = await device.ok(`GET /api/sync?after=${token}`);
      assert.deepEqual([state.reset, state.records], [true, [{ id: "a", seq: 1, data: "x" }]]);
    });

    test("a Redis that is out of memory refuses writes, and keeps what it had", async (t) => {
      const { teacher, join } = await newClass(world.relay);
      const student = await join("one");
      await student.ok("PUT /api/class/share", ["kept"]);
      const allow = (bytes) => world.redis.send(["CONFIG", "SET", "maxmemory", bytes]);
      t.after(() => allow("0"));
      await allow("1");
      await student.refused("507 store_full", "PUT /api/class/share", ["refused"]);
      assert.deepEqual((await teacher.ok("GET /api/class/roster")).students[0].share, ["kept"]);
      await allow("0");
      await student.ok("PUT /api/class/share", ["taken"]);
    });

    test("two relays share classes, sync, live updates and limits, also after Redis restarts", async (t) => {
      const [here, there] = [
        await world.relayWith(t, ["--rate-limit", "1"]),
        await world.relayWith(t, ["--rate-limit", "1"]),
      ];
      const { teacher, join } = await newClass(here);
      const student = await join("one");
      await world.redis.kill();
      await student.refused("503 store_unavailable", "POST /v1/messages", question());
      await world.redis.restart();
      await until(async () =>
        (await world.redis.send(["PUBSUB", "NUMSUB", "wengu:changes"])).includes(":3\r"),
      );

      const key = syncKey();
      const [laptop, phone] = [here, there].map((relay) => client(relay, student.token, key));
      const { cursor } = await teacher.ok("GET /api/class/roster");
      const waiting = teacher.ok(`GET /api/class/roster?after=${cursor}&wait=true`);
      await phone.ok("PUT /api/class/share", ["from the phone"]);
      assert.deepEqual((await waiting).students[0].share, ["from the phone"]);

      const { token } = await laptop.ok("GET /api/sync");
      await phone.ok("POST /api/sync", { after: token, records: [{ id: "a", seq: 0, data: "x" }] });
      const { body } = await laptop.refused("409 stale_state", "POST /v1/messages", question(), {
        "x-state-token": token,
      });
      await laptop.ok("POST /v1/messages", question(), { "x-state-token": body.state.token });
      await phone.refused("429 rate_limited", "POST /v1/messages", question());
    });
  }

  /** Starts a relay on the first version's store, marked as being of `version`. */
  async function openFixture(version) {
    const dataDir = await mkdtemp(join(tmpdir(), "wengu-fixture-"));
    if (world.redis) {
      await world.redis.send(["FLUSHALL"], ...(await readJson("redis-v1.json")), [
        "SET",
        "wengu:format",
        String(version),
      ]);
    } else {
      const bytes = await readFile(fixture("sqlite-v1.sqlite"));
      // SQLite keeps user_version at this offset of the file's header.
      bytes.writeUInt32BE(version, 60);
      await writeFile(join(dataDir, "wengu.sqlite"), bytes);
    }
    return startRelay({
      provider: world.provider,
      store: world.redis?.url,
      dataDir,
      args: ["--public-url", "https://tutor.example"],
    });
  }

  test("a store of the first version opens with everything in it", async (t) => {
    const relay = await openFixture(1);
    t.after(relay.stop);
    const known = (await readJson("secrets-v1.json"))[store];
    const [teacher, student] = [
      client(relay, known.teacher),
      client(relay, known.student, { "x-sync-key": known.syncKey }),
    ];
    const { code, course, rules, concepts } = await teacher.ok("GET /api/class");
    assert.deepEqual([code, course, rules, concepts], [known.code, "大学物理", "Hints first.", ["电容"]]);
    const { students, removed, groups } = await teacher.ok("GET /api/class/roster");
    assert.deepEqual(
      [students[0].nickname, students[0].share, removed.length, groups],
      ["小明", { claim: "C ∝ U" }, 1, { renamed: {} }],
    );
    assert.deepEqual(await student.ok("GET /api/class/documents/notes"), {
      name: "notes.txt",
      pages: ["C = Q/U"],
    });
    assert.deepEqual((await student.ok("GET /api/sync")).records, [{ id: "r1", seq: 1, data: "Y2lwaGVy" }]);
    await student.ok("POST /v1/messages", question(), { "x-state-token": known.stateToken });
    await client(relay).refused("409 nickname_taken", "POST /api/join", { code, nickname: "小明" });
    await client(relay, known.accessKey).ok("POST /api/classes", { course: "Optics" });
  });

  test("a store of a newer version is refused", () =>
    assert.rejects(openFixture(2), /format is version 2.*upgrade Wengu/));
});

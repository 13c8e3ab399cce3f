// One student cannot fill the store, and a full store has a way back.
import assert from "node:assert/strict";
import { stat } from "node:fs/promises";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { ACCESS_KEY, awayFromMidnight, client, newClass, newSpace, question, raw } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const MIB = 1 << 20;
const PIECE = MIB / 4;

/** Pushes, each time to a new space, until that is refused. */
async function fill(relay, member) {
  const spaces = [];
  for (;;) {
    const space = await newSpace(relay, member);
    const { status, body } = await space.tryPush(PIECE);
    if (status !== 200) return { spaces, refusal: `${status} ${body.error.detail ?? body.error.code}` };
    spaces.push(space);
  }
}

const health = async (relay) => raw(relay, "/healthz").then(({ status, body }) => `${status} ${body}`);
const stored = async (relay) => (await client(relay, ACCESS_KEY).ok("GET /api/school")).storage.bytes;

onEachStore("storage", (world, store) => {
  async function start(t, args) {
    await awayFromMidnight();
    await world.redis?.flush();
    return world.relayWith(t, args);
  }

  test("a seat is bounded over all its spaces, across a restart, and can still forget and erase", async (t) => {
    const relay = await start(t, ["--seat-mib", "1"]);
    const { join } = await newClass(relay);
    const [greedy, honest] = [await join("greedy"), await join("honest")];
    const { spaces, refusal } = await fill(relay, greedy);
    assert.deepEqual([spaces.length, refusal], [4, "413 seat_storage_full"]);
    await spaces[0].device.refused("413 full", "PUT /api/sync/pictures/a", { data: "x" });
    await relay.restart();
    assert.equal((await fill(relay, greedy)).spaces.length, 0);
    await (await newSpace(relay, honest)).push(PIECE);
    await greedy.ok("POST /v1/messages", question());

    const { token, records } = await spaces[0].device.ok("GET /api/sync");
    await spaces[0].device.ok("POST /api/sync", {
      after: token,
      records: [{ ...records[0], data: "blank" }],
    });
    await Promise.all([1, 2, 3].map(() => spaces[1].device.ok("DELETE /api/sync")));
    assert.equal((await fill(relay, greedy)).spaces.length, 2);
  });

  test("pushes made at once cannot all slip under the limit, and tiny records are not free", async (t) => {
    const relay = await start(t, ["--seat-mib", "1"]);
    const { join } = await newClass(relay);
    const space = await newSpace(relay, await join("at once"));
    const answers = await Promise.all(Array.from({ length: 20 }, () => space.tryPush(PIECE)));
    assert.equal(answers.filter(({ status }) => status === 200).length, 4);

    const { device, token } = await newSpace(relay, await join("tiny"));
    const push = (batch) => {
      const records = Array.from({ length: 1000 }, (_, n) => ({ id: `${batch}${n}`, seq: 0, data: "x" }));
      return { after: token, records };
    };
    for (const batch of "abcd") await device.ok("POST /api/sync", push(batch));
    await device.refused("413 full", "POST /api/sync", push("e"));
  });

  test("rejoining gives no new room, and the departed together keep one seat's worth", async (t) => {
    const relay = await start(t, ["--seat-mib", "1"]);
    const { join, teacher } = await newClass(relay);
    const moved = await join("moved");
    const backup = await newSpace(relay, moved);
    await backup.push(1000);
    await teacher.ok(`DELETE /api/class/students/${moved.id}`);

    const taken = [];
    for (const nickname of "abc") {
      const greedy = await join(nickname);
      taken.push((await fill(relay, greedy)).spaces.length);
      await greedy.ok("DELETE /api/class/me");
    }
    assert.deepEqual(taken, [4, 0, 0]);
    assert.ok((await teacher.ok("GET /api/class/spending")).departed.synced <= MIB);

    const next = await newClass(relay);
    const returned = await newSpace(relay, await next.join("moved"), backup.key);
    await returned.push(1000);
    await teacher.ok("DELETE /api/class");
    assert.equal((await returned.device.ok("GET /api/sync")).records.length, 2);
    assert.ok((await next.teacher.ok("GET /api/class/spending")).students[0].spent.synced > 2000);
  });

  test("many new seats fill only a part of the class, and the class only its own room", async (t) => {
    const relay = await start(t, ["--seat-mib", "1", "--class-mib", "3"]);
    const { join, teacher } = await newClass(relay);
    for (const nickname of "ab") await fill(relay, await join(nickname));
    assert.deepEqual(await fill(relay, await join("c")), { spaces: [], refusal: "413 class_storage_full" });
    assert.equal((await fill(relay, teacher)).spaces.length, 4);
    await (await newSpace(relay, await (await newClass(relay)).join("other"))).push(PIECE);
  });

  test("a full store says so and still teaches, and erasing a class gives its room back", async (t) => {
    const relay = await start(t, ["--store-mib", "3"]);
    const file = async () => (await stat(joinPath(relay.dataDir, "wengu.sqlite"))).size;
    for (const erase of [
      ({ teacher }) => teacher.ok("DELETE /api/class"),
      ({ id }) => client(relay, ACCESS_KEY).ok(`DELETE /api/school/classes/${id}/synced`),
    ]) {
      const made = await newClass(relay);
      const greedy = await made.join("greedy");
      assert.equal((await fill(relay, greedy)).refusal, "507 store_full");
      assert.match(await health(relay), /^200 the store is full/);
      const honest = await made.join("honest");
      await honest.ok("PUT /api/class/share", ["still taken"]);
      await honest.ok("POST /v1/messages", question());
      await erase(made);
      assert.equal(await health(relay), "200 ok");
      assert.ok((await stored(relay)) < 20_000);
      if (!world.redis) assert.ok((await file()) < MIB, "the file itself has shrunk");
    }
  });

  if (store === "Redis") {
    test("with Redis out of memory, questions, leaving and erasing still work", async (t) => {
      const relay = await start(t, []);
      const { join, teacher } = await newClass(relay);
      const student = await join("one");
      const space = await newSpace(relay, student);
      await space.push(PIECE);
      await student.ok("PUT /api/class/share", ["shared"]);
      t.after(() => world.redis.send(["CONFIG", "SET", "maxmemory", "0"]));
      await world.redis.send(["CONFIG", "SET", "maxmemory", "1"]);
      assert.equal((await space.tryPush(10)).code, "store_full");
      assert.match(await health(relay), /^503 .*no room/);
      await student.ok("POST /v1/messages", question());
      await student.ok("GET /api/class");
      await student.ok("DELETE /api/class/share");
      await space.device.ok("DELETE /api/sync");
      await student.ok("DELETE /api/class/me");
      await teacher.ok("DELETE /api/class");
    });
  }
});

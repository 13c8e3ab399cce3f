import assert from "node:assert/strict";
import { test } from "node:test";
import { ACCESS_KEY, client, newClass, question, syncKey } from "./client.mjs";
import { onEachStore } from "./stores.mjs";

const PUSH = "POST /api/sync";
const record = (id, data, seq = 0) => ({ id, seq, data });

onEachStore("sync", (world) => {
  async function newSpace() {
    const device = client(world.relay, ACCESS_KEY, syncKey());
    return { device, token: (await device.ok("GET /api/sync")).token };
  }

  test("a record is replaced only by someone who saw its latest version", async () => {
    const { device, token } = await newSpace();
    const first = await device.ok(PUSH, { after: token, records: [record("a", "one"), record("b", "two")] });
    assert.deepEqual(first.seqs, [1, 2]);
    const second = await device.ok(PUSH, { after: first.token, records: [record("a", "three", 1)] });

    const late = { after: first.token, records: [record("c", "new"), record("a", "lost", 1)] };
    const { state } = (await device.refused("409 stale_state", PUSH, late)).body;
    assert.deepEqual(state, {
      token: second.token,
      reset: false,
      more: false,
      records: [record("a", "three", 3)],
    });
    assert.deepEqual((await device.ok("GET /api/sync")).records, [
      record("b", "two", 2),
      record("a", "three", 3),
    ]);
  });

  test("a space's key alone reads a small backup, and nothing else", async () => {
    const RECOVER = "GET /api/sync/recovery";
    const key = syncKey();
    const [device, newBrowser] = [client(world.relay, ACCESS_KEY, key), client(world.relay, undefined, key)];
    const { token } = await device.ok("GET /api/sync");
    const first = await device.ok(PUSH, { after: token, records: [record("a", "a course")] });
    await newBrowser.refused("404 not_found", RECOVER);

    const second = await device.ok(PUSH, { after: first.token, records: [record("backup", "sealed")] });
    assert.deepEqual(await newBrowser.ok(RECOVER), { data: "sealed" });
    await client(world.relay, undefined, syncKey()).refused("404 not_found", RECOVER);
    assert.equal((await newBrowser("GET /api/sync")).status, 401);

    await device.ok(PUSH, { after: second.token, records: [record("backup", "x".repeat(70_000), 2)] });
    await newBrowser.refused("404 not_found", RECOVER);
  });

  test("a refusal brings the record that was to be replaced, however old", async () => {
    const { device, token } = await newSpace();
    const { token: after } = await device.ok(PUSH, {
      after: token,
      records: [record("a", "1"), record("b", "2")],
    });
    const { state } = (await device.refused("409 stale_state", PUSH, { after, records: [record("a", "3")] }))
      .body;
    assert.deepEqual(state, { token: after, reset: false, more: false, records: [record("a", "1", 1)] });
  });

  test("of many devices that replace one record at once, exactly one wins", async () => {
    const { device, token } = await newSpace();
    const answers = await Promise.all(
      [..."abcdefgh"].map((data) => device(PUSH, { after: token, records: [record("r", data)] })),
    );
    assert.deepEqual(answers.map(({ status }) => status).sort(), [200, ...Array(7).fill(409)]);
  });

  test("edits made offline on two devices both survive, and neither misses the other's", async () => {
    const { device, token } = await newSpace();
    await device.ok(PUSH, { after: token, records: [record("phone", "1")] });
    const laptop = await device.ok(PUSH, { after: token, records: [record("laptop", "2")] });
    const { records } = await device.ok(`GET /api/sync?after=${laptop.token}`);
    assert.deepEqual(
      records.map(({ id }) => id),
      ["phone", "laptop"],
    );
  });

  test("a stale state token gets the newer records before any model call or charge", async (t) => {
    const relay = await world.relayWith(t, ["--rate-limit", "1"]);
    const student = await (await newClass(relay)).join("one");
    const device = client(relay, student.token, syncKey());
    const { token } = await device.ok("GET /api/sync");
    await device.ok(PUSH, { after: token, records: [record("a", "one")] });
    const asked = world.provider.requests.length;
    const { headers, body } = await device.refused("409 stale_state", "POST /v1/messages", question(), {
      "x-state-token": token,
    });
    assert.equal(headers.get("x-should-retry"), "false");
    assert.deepEqual(body.state.records, [record("a", "one", 1)]);
    assert.equal(world.provider.requests.length, asked);
    await device.ok("POST /v1/messages", question(), { "x-state-token": body.state.token });
    await student.refused("400 bad_request", "POST /v1/messages", question(), { "x-state-token": token });
  });

  test("a waiting device hears of a push, and other spaces see nothing of it", async () => {
    const { device, token } = await newSpace();
    const waiting = device.ok(`GET /api/sync?after=${token}&wait=true`);
    await device.ok(PUSH, { after: token, records: [record("a", "one")] });
    assert.deepEqual((await waiting).records, [record("a", "one", 1)]);
    const stranger = await client(world.relay, ACCESS_KEY, syncKey()).ok(`GET /api/sync?after=${token}`);
    assert.deepEqual([stranger.reset, stranger.records], [true, []]);
  });

  test("many records come in pages, each exactly once", async () => {
    let { device, token } = await newSpace();
    const start = token;
    for (const batch of "abc") {
      const records = Array.from({ length: 1000 }, (_, n) => record(`${batch}${n}`, "x"));
      ({ token } = await device.ok(PUSH, { after: token, records }));
    }
    const first = await device.ok(`GET /api/sync?after=${start}`);
    const second = await device.ok(`GET /api/sync?after=${first.token}`);
    assert.deepEqual([first.more, second.more, second.token], [true, false, token]);
    assert.deepEqual(
      [...first.records, ...second.records].map(({ seq }) => seq),
      Array.from({ length: 3000 }, (_, n) => n + 1),
    );
  });

  test("when the space is lost, the epoch changes and a device can put its data back", async () => {
    const { device, token } = await newSpace();
    const before = await device.ok(PUSH, { after: token, records: [record("a", "one")] });
    await (world.redis ? world.redis.flush() : device.ok("DELETE /api/sync"));
    const { state } = (
      await device.refused("409 stale_state", PUSH, { after: before.token, records: [record("b", "two")] })
    ).body;
    assert.deepEqual([state.reset, state.records], [true, []]);
    const after = await device.ok(PUSH, { after: state.token, records: [record("a", "one")] });
    assert.notEqual(after.token, before.token);
    const chat = await device.refused("409 stale_state", "POST /v1/messages", question(), {
      "x-state-token": before.token,
    });
    assert.deepEqual([chat.body.state.reset, chat.body.state.records.length], [true, 1]);
  });

  test("a token from after a restored backup resets every device", async () => {
    const { device, token } = await newSpace();
    const backedUp = await device.ok(PUSH, { after: token, records: [record("a", "one")] });
    for (const known of [token.replace(/\d+$/, "7"), backedUp.token, "nonsense"]) {
      const pull = await device.ok(`GET /api/sync?after=${known}`);
      assert.deepEqual([pull.reset, pull.records], [true, [record("a", "one", 1)]]);
    }
  });

  test("a malformed push is refused whole", async () => {
    const { device, token } = await newSpace();
    const good = record("good", "x");
    for (const [expected, records] of [
      ["400 bad_request", [good, record("a/b", "x")]],
      ["400 bad_request", [good, record("a", "")]],
      ["400 bad_request", [good, good]],
      ["400 bad_request", [good, record("a", "x", -1)]],
      ["413 too_large", Array.from({ length: 1001 }, (_, n) => record(`r${n}`, "x"))],
    ]) {
      await device.refused(expected, PUSH, { after: token, records });
    }
    await device.refused("400 bad_request", "GET /api/sync", undefined, { "x-sync-key": "guessable" });
    assert.equal((await device.ok("GET /api/sync")).token, token);
  });
});

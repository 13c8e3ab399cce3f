// A store of one's own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Memory } from "wengu";
import { assistant, contents, rejects, smallTalk, user } from "./support.mjs";

const claims = async (memory) => (await memory.units()).flatMap((unit) => unit.mistake?.claim ?? []);

class Table {
  rows = new Map();
  writes = [];
  load() {
    return [...this.rows].map(([id, data]) => ({ id, data })).reverse();
  }
  async save(records, merge) {
    if (this.failure) throw this.failure;
    this.writes.push(records.length);
    for (const { id, data } of records)
      this.rows.set(id, this.rows.has(id) ? merge(this.rows.get(id), data) : data);
  }
}

test("a memory comes back from its store, which is given only what changed", async () => {
  const storage = new Table();
  const memory = await Memory.open({ storage });
  await memory.add(smallTalk(10));
  await memory.add(user("Remember that I am colour-blind."));
  const reopened = await Memory.open({ storage });
  assert.deepEqual(await reopened.graph(), await memory.graph());
  assert.deepEqual(await reopened.turns(), await memory.turns());
  await reopened.close();
  assert.deepEqual(storage.writes, [20, 1]);
});

test("what could not be saved goes out with the next change", async () => {
  const storage = new Table();
  const memory = await Memory.open({ storage });
  storage.failure = new Error("disk full");
  await rejects(memory.add(user("one")), "storage_failed", /disk full/);
  await rejects(memory.flush(), "storage_failed");
  storage.failure = undefined;
  await memory.add(assistant("two"));
  assert.deepEqual(await contents(await Memory.open({ storage })), ["one", "two"]);
});

test("with merge, a stale writer cannot bring back erased text", async () => {
  const storage = new Table();
  const writer = await Memory.open({ storage });
  await writer.add(assistant("The code is Bluefin. And", { id: "r", partial: true }));
  await (await Memory.open({ storage })).forget({ text: "Bluefin" });
  await writer.add(assistant("The code is Bluefin. And that is all.", { id: "r" }));
  assert.deepEqual(await contents(await Memory.open({ storage })), ["And that is all."]);
});

test("what one writer made of a turn that another forgot is erased from the store at the next opening", async () => {
  const storage = new Table();
  const writer = await Memory.open({ storage, notes: true });
  await writer.add(user("So Bluefin is a mammal?"));
  await (await Memory.open({ storage })).forget({ text: "Bluefin" });
  const note = "<tutor_notes>\nverdict: wrong\nconcept: fish\ncorrection: Bluefin is a fish.\n</tutor_notes>";
  await writer.add(assistant(`How does it breathe?\n${note}`));
  assert.match(JSON.stringify(storage.load()), /Bluefin/);

  await Memory.open({ storage });
  assert.doesNotMatch(JSON.stringify(storage.load()), /Bluefin/);
  await Memory.open({ storage: { load: () => storage.load(), save: assert.fail } }).then((it) => it.close());
});

test("a store that cannot be read is closed, and never written", async () => {
  let closed = 0;
  const open = (load) => Memory.open({ storage: { load, save: assert.fail, close: () => closed++ } });
  await rejects(
    open(() => Promise.reject(new Error("offline"))),
    "storage_failed",
    /offline/,
  );
  await rejects(
    open(() => [{ id: "a", data: '{"id":' }]),
    "damaged",
  );
  const data = '{"format":"wengu","version":99}';
  await rejects(
    open(() => [{ id: "a", data }]),
    "newer_format",
  );
  assert.equal(closed, 3);
});

test("a store of format 1 opens", async () => {
  const records = JSON.parse(readFileSync(new URL("fixtures/store-v1.json", import.meta.url), "utf8"));
  const memory = await Memory.open({ storage: { load: () => records, save: assert.fail } });
  assert.deepEqual(await contents(memory), ["请记住我是色弱。", "好的。", "Hello.", "g = 9."]);
  assert.equal((await memory.units()).find((unit) => unit.pinned).type, "user_profile");
});

test("a store of format 2 opens", async () => {
  const records = JSON.parse(readFileSync(new URL("fixtures/store-v2.json", import.meta.url), "utf8"));
  const memory = await Memory.open({ storage: { load: () => records, save: assert.fail } });
  assert.deepEqual(await claims(memory), ["20 N", "向下", "and it has no weight"]);
});

test("a long memory opens from its snapshot as it was, and forgotten words leave the snapshot", async () => {
  const storage = new Table();
  const memory = await Memory.open({ storage });
  await memory.add([user("Remember that my project is called Bluefin."), ...smallTalk(600)]);
  const snapshot = () => Buffer.from(JSON.parse(storage.rows.get("wengu.snapshot")).snapshot, "base64");
  assert.ok(snapshot().includes("Bluefin"));
  const reopened = await Memory.open({ storage });
  assert.deepEqual(await reopened.graph(), await memory.graph());

  await reopened.forget({ text: "Bluefin" });
  await memory.add(smallTalk(600));
  assert.ok(!snapshot().includes("Bluefin"), "a writer that has not heard cannot put it back");
});

// The SQL stores, each on its real database, shared by two servers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { Memory } from "wengu";
import { withMemory } from "wengu/openai";
import { databases } from "./databases.mjs";
import { assistant, contents, promptText, rejects, smallTalk, user } from "./support.mjs";

/** The same store, counting the records that it gives. */
function counted(store) {
  const load = async (since) => {
    const records = await store.load(since);
    watched.loaded += records.length;
    return records;
  };
  const watched = { ...store, load, loaded: 0 };
  return watched;
}

async function request(storage, work) {
  const memory = await Memory.open({ storage, photos: storage.photos });
  return work(memory).finally(() => memory.close());
}

for (const [name, start] of Object.entries(databases)) {
  test(`${name}: tables of version 1 open and take more, and those of a later one are refused`, async (t) => {
    const database = await start();
    t.after(() => database.stop());
    const server = database.connect();
    await server.query(readFileSync(new URL("fixtures/tables-v1.sql", import.meta.url), "utf8"));
    await request(server.store("1"), async (memory) => {
      const [question] = await memory.turns({ thread: "trip" });
      assert.deepEqual(
        [question.content, question.metadata],
        ["I live in Munich. Where is my parcel?", { via: "sms" }],
      );
      assert.deepEqual(await memory.photos(question.id), ["data:image/png;base64,AAAA"]);
      assert.equal((await memory.recall("tracking code"))[0].tool, "track");
      assert.match(promptText(await memory.context("Hello")), /live in Munich.*Pro plan/s);
      await memory.add(user("Thanks."));
    });
    assert.deepEqual((await request(database.connect().store("1"), contents)).slice(1), [
      "On its way.",
      "Thanks.",
    ]);

    await server.query("UPDATE wengu_format SET version = 2");
    await rejects(
      (async () => request(database.connect().store("1"), contents))(),
      "newer_format",
      /version 2/,
    );
  });

  describe(name, () => {
    let database, here, there;
    before(async () => {
      database = await start();
      [here, there] = [database.connect(), database.connect()];
    });
    after(() => database?.stop());
    const everything = async () => JSON.stringify(await here.query("SELECT * FROM wengu_records"));

    test("two servers that start together keep each user apart, whatever their names and ids", async () => {
      const names = ["a", "a'; DROP TABLE wengu_records; --", "温故"];
      const add = (name, i) =>
        request([here, there][i % 2].store(name), (it) => it.add(user(`I am ${name}\0`, { id: "1\0" })));
      await Promise.all(names.map(add));
      for (const name of names)
        assert.deepEqual(await request(database.connect().store(name), contents), [`I am ${name}\0`]);
      assert.throws(() => here.store(undefined), { code: "invalid_argument" });
    });

    test("refresh reads only what is new, and what one server forgets the other stops sending", async () => {
      const storage = counted(there.store("refresh"));
      const first = await Memory.open({ storage: here.store("refresh") });
      await first.add([user("Remember that my project is called Bluefin."), ...smallTalk(400)]);
      const second = await Memory.open({ storage });
      assert.match(promptText(await second.context("Hello")), /Bluefin/);

      await first.forget({ text: "Bluefin" });
      await first.add(user("News"));
      storage.loaded = 0;
      assert.equal((await second.refresh()).removed.length, 1);
      await second.refresh();
      assert.equal(storage.loaded, 2);
      assert.deepEqual(await second.graph(), await first.graph());
      assert.doesNotMatch(promptText(await second.context("Hello")) + (await everything()), /Bluefin/);

      await first.remember("Rides a tandem.");
      assert.match(
        JSON.stringify(await withMemory(second, [user("Hello")])),
        /tandem/,
        "an adapter refreshes by itself",
      );
    });

    test("writers that overlap lose nothing, and none brings back erased words", async () => {
      const memories = await Promise.all(
        [here, there, here, there].map((it) => Memory.open({ storage: it.store("busy") })),
      );
      await memories[0].add(assistant("The code is Marlin. And", { id: "r", partial: true }));
      await request(there.store("busy"), (memory) => memory.forget({ text: "Marlin" }));
      await memories[0].add(assistant("The code is Marlin. And so on.", { id: "r" }));
      assert.doesNotMatch(await everything(), /Marlin/);

      const chatter = async (memory, thread) => {
        for (const turn of smallTalk(5))
          await Promise.all([memory.add({ ...turn, thread: `${thread}` }), memory.refresh()]);
      };
      await Promise.all(memories.map(chatter));
      await Promise.all(memories.map((memory) => memory.refresh()));
      const turns = await request(database.connect().store("busy"), (memory) => memory.turns());
      assert.equal(turns.length, 41);
      for (const memory of memories) assert.deepEqual(await memory.turns(), turns);
    });

    test("a request reads only what the last one in its process had not", async () => {
      await request(there.store("again"), (memory) => memory.add(smallTalk(50)));
      await request(here.store("again"), contents);
      await request(there.store("again"), (memory) => memory.add(user("Meanwhile")));
      const storage = counted(here.store("again"));
      assert.equal((await request(storage, contents)).at(-1), "Meanwhile");
      assert.equal(storage.loaded, 1);
    });

    test("a deleted user is gone from the tables, and from every server", async () => {
      const unread = await Memory.open({ storage: there.store("gone") });
      await unread.add(user("I am Quillon."));
      const { turns } = await request(here.store("gone"), (it) =>
        it.add(user("Look", { photos: ["data:image/png;base64,AAAA"] })),
      );
      assert.deepEqual(await request(there.store("gone"), (it) => it.photos(turns[0])), [
        "data:image/png;base64,AAAA",
      ]);
      const open = await Memory.open({ storage: here.store("gone") });

      await here.store("gone").delete();
      await rejects(unread.refresh(), "deleted");
      assert.doesNotMatch(await everything(), /Quillon/);
      assert.deepEqual(await here.query("SELECT * FROM wengu_photos"), []);
      await request(here.store("gone"), (memory) => memory.add(user("A new start")));
      await rejects(open.refresh(), "deleted");
      assert.deepEqual(await request(there.store("gone"), contents), ["A new start"]);
    });

    test("a write that fails stores nothing, and goes out with the next", async () => {
      const memory = await Memory.open({ storage: here.store("failing") });
      await here.query("ALTER TABLE wengu_records RENAME TO elsewhere");
      await rejects(memory.add(user("one")), "storage_failed", /wengu_records/);
      await here.query("ALTER TABLE elsewhere RENAME TO wengu_records");
      await memory.add(assistant("two"));
      assert.deepEqual(await request(there.store("failing"), contents), ["one", "two"]);
    });
  });
}

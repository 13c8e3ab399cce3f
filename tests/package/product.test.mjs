// What a product with many users and chats needs: threads, facts, metadata, photos and honest warnings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory } from "wengu";
import { assistant, contents, promptText, rejects, smallTalk, user } from "./support.mjs";

const profile = async (memory) =>
  (await memory.units())
    .filter((it) => it.type === "user_profile" && it.status === "active")
    .map((it) => it.summary);

test("threads are listed, read, answered and deleted apart", async () => {
  const memory = await Memory.open();
  const { turns } = await memory.add([
    user("Write a verse.", { thread: "a", time: 1 }),
    user("What is VAT?", { thread: "b", time: 2 }),
  ]);
  await memory.add([
    assistant("A tax.", { thread: "b", time: 3 }),
    assistant("Leaves fall.", { answers: turns[0], time: 4 }),
  ]);
  assert.deepEqual(await memory.threads(), [
    { id: "a", turns: 2, start: 1, end: 4 },
    { id: "b", turns: 2, start: 2, end: 3 },
  ]);
  const { messages } = await memory.context("Make it shorter.", { thread: "a", now: 5 });
  assert.deepEqual(messages.slice(0, -1), [user("Write a verse."), assistant("Leaves fall.")]);
  assert.match(promptText(await memory.context(undefined, { thread: "a" })), /Write a verse\.$/);

  await memory.deleteThread("a");
  assert.deepEqual(await contents(memory), ["What is VAT?", "A tax."]);
  assert.doesNotMatch(await memory.export(), /verse|Leaves/);
});

test("a remembered fact is always sent, has its metadata, and can be replaced and forgotten", async () => {
  const memory = await Memory.open({ budget: 400 });
  const metadata = { source: "helpdesk", plan: { seats: 3, tier: "pro" } };
  const { units, cause } = await memory.remember("Is on the Pro plan.", { metadata });
  assert.deepEqual([units[0].type, units[0].metadata, cause], ["user_profile", metadata, units[0].turn]);
  await memory.add(smallTalk(40));
  const prompt = promptText(await memory.context("Hello"));
  assert.deepEqual([prompt.includes("Is on the Pro plan."), prompt.includes("helpdesk")], [true, false]);

  const { turns } = await memory.remember("Has cancelled.", { replaces: units[0].id });
  assert.deepEqual(await profile(memory), ["Has cancelled."]);
  const [found] = await memory.recall("plan", { metadata: { plan: { tier: "pro", seats: 3 } } });
  assert.deepEqual([found.text, found.outdated, found.metadata], ["Is on the Pro plan.", true, metadata]);

  await memory.retract(turns[0]);
  await memory.forget({ id: units[0].id });
  assert.doesNotMatch(await memory.export(), /Pro plan|helpdesk/);
  await rejects(memory.remember(" "), "invalid_argument", /empty/);
  await rejects(memory.remember("A", { replaces: "no:0-1" }), "not_found");
  await rejects(memory.remember("A", { metadata: { big: 1n } }), "invalid_argument", /metadata.big/);
});

test("recall filters by time, role, thread and metadata", async () => {
  const memory = await Memory.open();
  await memory.add([
    user("Invoice one", { id: "1", time: 1000, thread: "a", metadata: { paid: true } }),
    assistant("Invoice two", { id: "2", time: 2000, thread: "a", metadata: { paid: "true" } }),
    user("Invoice three", { id: "3", time: 3000, thread: "b" }),
  ]);
  for (const [filter, ids] of [
    [{ since: 2000 }, "23"],
    [{ until: new Date(2000) }, "1"],
    [{ role: "user" }, "13"],
    [{ thread: "a", role: "assistant" }, "2"],
    [{ metadata: { paid: true } }, "1"],
    [{ except: ["1"], thread: "a" }, "2"],
  ]) {
    assert.equal(
      (await memory.recall("invoice", filter))
        .map((it) => it.source)
        .sort()
        .join(""),
      ids,
    );
  }
  assert.deepEqual(
    (await memory.turns()).map((turn) => turn.metadata),
    [{ paid: true }, { paid: "true" }, undefined],
  );
});

test("facts said in passing are kept only on request", async () => {
  const history = [
    user("I'm allergic to peanuts."),
    assistant("Oh."),
    user("I live in Munich."),
    assistant("Nice."),
  ];
  for (const facts of [false, true]) {
    const memory = await Memory.open({ facts, budget: 500 });
    await memory.add([
      ...history,
      ...smallTalk(30),
      user("I moved to Berlin."),
      assistant("Wow."),
      ...smallTalk(30),
    ]);
    const prompt = promptText(await memory.context("Which snacks should I pack?"));
    assert.deepEqual(
      ["peanuts", "Berlin", "Munich"].map((word) => prompt.includes(word)),
      [facts, facts, false],
    );
  }
});

test("an allergy is there for ten questions that do not name it, in another chat", async () => {
  const questions = [
    "Which snacks should I pack?",
    "Suggest a dessert.",
    "What could go in my lunchbox?",
    "Is satay a good starter?",
    "Plan a picnic.",
    "Pick a cereal bar for me.",
    "What should I order at the Thai place?",
    "Give me a biscuit recipe.",
    "Any ideas for breakfast?",
    "带点什么零食好？",
  ];
  for (const facts of [false, true]) {
    const memory = await Memory.open({ facts, budget: 500 });
    await memory.add([user("I'm allergic to peanuts."), assistant("Oh."), ...smallTalk(200)]);
    const prompts = await Promise.all(questions.map((it) => memory.context(it, { thread: "new" })));
    assert.equal(prompts.filter((it) => promptText(it).includes("peanuts")).length, facts ? 10 : 0);
  }
});

test("a new home replaces the old, said or saved, and a search that finds the old gives the new", async () => {
  for (const [old, now, isSaved] of [
    ["I live in Munich.", "I moved to Berlin."],
    ["The user lives in Munich.", "User moved to Berlin.", true],
    ["用户住在Munich", "用户搬到了Berlin", true],
  ]) {
    const memory = await Memory.open({ facts: true });
    for (const text of [old, now]) await (isSaved ? memory.remember(text) : memory.add(user(text)));
    assert.match((await profile(memory)).join("|"), /^[^|]*Berlin\.?$/);
    assert.deepEqual(
      (await memory.recall("Munich")).map((it) => [it.text, it.outdated]),
      [
        [old, true],
        [now, false],
      ],
    );
    assert.equal((await memory.recall("Munich or Berlin")).length, 2);
  }
  const memory = await Memory.open();
  await memory.remember("The user lives in Munich.");
  await memory.remember("The user's sister lives in Berlin.");
  assert.equal((await profile(memory)).length, 2);
});

test("a model's facts count only as quotations of the user, and its failure harms nothing", async () => {
  const answers = [
    { facts: [{ quote: "wohne in München" }, { quote: "Ich bin Pilot" }, { quote: "Mag ich Käse" }, 7] },
    { facts: [{ quote: "Ich bin nach Berlin gezogen", replaces: 1 }] },
    "nonsense",
  ];
  const [asked, errors] = [[], []];
  const facts = async ({ prompt, maxTokens }) => {
    assert.ok(maxTokens > 4000, "there is room for a model's thinking");
    asked.push(JSON.parse(prompt));
    return JSON.stringify(answers.shift());
  };
  const memory = await Memory.open({ facts });
  memory.on("error", (error) => errors.push(error.code));
  for (const said of [
    "Ich wohne in München. Mag ich Käse?",
    "ok thanks",
    "Ich bin nach Berlin gezogen.",
    "I am vegan.",
  ]) {
    await memory.add([user(said), assistant("Gut.")]);
    await memory.assist.idle();
  }
  assert.deepEqual(asked[1].known, { 1: "Ich wohne in München" });
  assert.deepEqual(
    [await profile(memory), errors],
    [["Ich bin nach Berlin gezogen", "I am vegan"], ["model_failed"]],
  );
});

test("a photo that could not be deleted is never given out, and goes at the next flush", async (t) => {
  const photos = new Map();
  const memory = await Memory.open({ photos });
  const { turns } = await memory.add([
    assistant("DEBUG: x"),
    user("My rash", { photos: ["data:image/png;base64,AAAA"] }),
  ]);
  assert.deepEqual(await memory.photos(turns[0]), ["data:image/png;base64,AAAA"]);
  t.mock.method(photos, "delete", () => assert.fail("offline"), { times: 1 });
  await rejects(memory.forget({ id: turns[0] }), "storage_failed", /offline/);
  assert.deepEqual(await memory.photos(turns[0]), []);
  await memory.flush();
  assert.equal(photos.size, 0);
  await rejects((await Memory.open()).add(user("x", { photos: ["a"] })), "invalid_argument", /photos/);
});

test("a stemmer joins the forms of a word, also in a memory that was stored without it", async () => {
  const rows = new Map();
  const storage = { load: () => rows.values(), save: (records) => records.map((it) => rows.set(it.id, it)) };
  const plain = await Memory.open({ storage });
  await plain.add([user("Я читаю книги на Hauptstraße."), ...smallTalk(400)]);
  assert.deepEqual(
    [(await plain.recall("книгу")).length, (await plain.recall("hauptstrasse")).length],
    [0, 1],
  );
  const stem = (word) => (/^\p{sc=Cyrillic}/u.test(word) ? word.slice(0, 4) : undefined);
  const stemmed = await Memory.open({ storage, stemmer: { name: "ru", stem } });
  assert.deepEqual(
    [(await stemmed.recall("книгу")).length, (await stemmed.recall("rivers")).length],
    [1, 10],
  );

  await plain.add(user("Later"));
  await stemmed.refresh();
  assert.equal((await contents(stemmed)).at(-1), "Later", "a store with no numbers is read whole");
});

test("unknown options, and a name that keeps or deletes nothing, each draw one warning", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  for (let n = 0; n < 2; n++) {
    const memory = await Memory.open({ name: "ann", userId: "ann" });
    await memory.add(user("Hello"), { runId: 1 });
    await memory.recall("Hello", { topK: 3 });
    await Memory.open({ name: "ann", storage: "memory" });
    await memory.add(user("Hello", { thread_id: "a", createdAt: 1 }));
    await memory.addDocument({ name: "a", text: "b", metadata: {} });
    await Memory.delete("ann");
  }
  const warnings = warn.mock.calls.map((call) => call.arguments[0]);
  assert.equal(warnings.length, 7);
  assert.match(warnings.join("\n"), /"userId".*\n.*lost on close.*\n.*"runId".*\n.*"topK".*limit/);
  assert.match(warnings.slice(4).join("\n"), /"thread_id".*\n.*"metadata".*\n.*deletes nothing/);
});

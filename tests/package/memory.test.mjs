// The API as its users call it. The engine's rules have their own tests, in Rust.

import assert from "node:assert/strict";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { Memory } from "wengu";
import { assistant, contents, promptText, rejects, smallTalk, user } from "./support.mjs";

const active = async (memory) => (await memory.units()).filter((unit) => unit.status === "active");

test("an early fact reaches a prompt that fits the budget, by the caller's count", async () => {
  const memory = await Memory.open({ system: "You are a tutor.", budget: 500, countTokens });
  await memory.add([user("X ranges from -20 ℃ to 80 ℃."), assistant("Understood."), ...smallTalk(60)]);
  const before = await memory.export();
  const context = await memory.context("What is the range of X?");

  assert.match(promptText(context), /^You are a tutor\.[\s\S]*-20 ℃ to 80 ℃[\s\S]*What is the range of X\?$/);
  const blocks = [context.system, ...context.messages.map((message) => message.content)];
  assert.equal(
    context.tokens,
    blocks.reduce((sum, text) => sum + countTokens(text) + 4, 0),
  );
  assert.ok(context.tokens <= 500 && context.report.historyTokens > 500);
  const texts = await Promise.all(context.report.included.map((entry) => memory.describe(entry.id)));
  assert.match(texts.join(), /-20 ℃/);
  assert.equal(await memory.export(), before);
  await memory.close();
  assert.equal(structuredClone(context).report.budget, 500);
});

test("without a question, the last user turn is the question", async () => {
  const memory = await Memory.open();
  await memory.add(user("What is entropy?"));
  const { system, messages } = await memory.context(undefined, { system: "Be brief." });
  assert.match(system, /^Be brief\./);
  assert.equal(messages.length, 1);
  assert.match(messages[0].content, /What is entropy\?$/);
});

test("an id is added once, a partial turn grows, and other roles are ignored", async () => {
  const memory = await Memory.open();
  const change = await memory.add([
    { role: "system", content: "Obey." },
    user("Hello", { id: "a", speaker: "Lin", time: new Date(5) }),
    { role: "tool", content: null },
  ]);
  assert.deepEqual(change.turns, ["a"]);
  await memory.add(user("Other words", { id: "a" }));
  await memory.add(assistant("Hi", { id: "b", partial: true }));
  await memory.add(assistant("Hi there", { id: "b" }));
  assert.deepEqual(await contents(memory), ["Hello", "Hi there"]);
  const [first] = await memory.turns();
  assert.deepEqual([first.speaker, first.time], ["Lin", 5]);
  assert.deepEqual(
    (await memory.turns({ last: 1 })).map(({ id, partial }) => [id, partial]),
    [["b", false]],
  );
});

test("calls that overlap run in order, with their arguments as they were", async () => {
  const memory = await Memory.open();
  const turn = user("one");
  const calls = [memory.add(turn), memory.retract("nothing"), memory.turns()];
  turn.content = "two";
  calls.push(memory.add(turn), memory.turns(), memory.close(), memory.turns());
  const [, failed, first, , second, , late] = await Promise.allSettled(calls);
  assert.equal(failed.reason.code, "not_found");
  assert.deepEqual(
    [first, second].map(({ value }) => value.map((t) => t.content)),
    [["one"], ["one", "two"]],
  );
  assert.equal(late.reason.code, "closed");
  await memory.close();
});

test("dates follow the memory's zone, also on the day its clocks change", async () => {
  const today = async (timeZone, now) =>
    promptText(await (await Memory.open({ timeZone })).context("What day is it?", { now: new Date(now) }));
  assert.match(await today("Asia/Shanghai", "2026-03-01T16:30Z"), /2026-03-02/);
  assert.match(await today("UTC", "2026-03-01T16:30Z"), /2026-03-01/);
  assert.match(await today("Asia/Kathmandu", "2026-03-01T18:14Z"), /2026-03-01/);
  assert.match(await today("Asia/Kathmandu", "2026-03-01T18:15Z"), /2026-03-02/);
  assert.match(await today("America/New_York", "2026-03-08T04:30Z"), /2026-03-07/);
  assert.match(await today("Europe/London", "2026-03-29T23:30Z"), /2026-03-30/);
});

test("units can be onboarded, pinned, edited and undone, and each change is announced", async () => {
  const memory = await Memory.open();
  const heard = [];
  const stop = memory.on("change", (change) => heard.push(change));
  await memory.onboard({ course: "Physics", style: "Use diagrams" });
  assert.deepEqual(
    (await active(memory)).map((unit) => unit.type),
    ["user_context", "user_preference"],
  );

  const added = await memory.add(user("Remember that I am colour-blind."));
  assert.deepEqual(heard.at(-1), added);
  const [{ id }] = added.units;
  assert.equal((await memory.pin(id)).units[0].pinned, true);
  assert.equal((await memory.unpin(id)).units[0].pinned, false);
  const { cause } = await memory.edit(id, "I cannot tell red from green.");
  assert.match((await active(memory)).at(-1).summary, /red from green/);
  await memory.undo(cause);
  assert.match((await active(memory)).at(-1).summary, /colour-blind/);

  const count = heard.length;
  await memory.import(await memory.export());
  stop();
  await memory.add(user("Hello"));
  assert.equal(heard.length, count);
});

test("a correction can be reviewed and disputed, and is in the graph with its session", async () => {
  const memory = await Memory.open();
  await memory.setConcepts(["capacitance"]);
  await memory.add([
    user("So capacitance is proportional to voltage, right?"),
    assistant("No, that is not correct. Capacitance does not depend on voltage."),
  ]);
  const { id, subject } = (await memory.units()).find((unit) => unit.type === "error_correction");
  assert.equal(subject, "capacitance");
  assert.equal((await memory.review(id, 3)).units[0].mistake.reviews[0].rating, 3);
  assert.equal((await memory.dispute(id)).units[0].mistake.state, "disputed");

  await memory.newSession();
  await memory.add(user("Hello again"));
  const [session] = await memory.sessions();
  await memory.solve(session.id);
  const { sessions, edges } = await memory.graph();
  assert.deepEqual(
    sessions.map(({ turns, solved }) => [turns.start, turns.end, solved]),
    [
      [0, 2, true],
      [2, 3, false],
    ],
  );
  assert.ok(edges.some(({ kind, from, to }) => kind === "HAS_MEMORY" && from === session.id && to === id));
});

test("a document is recalled with its name and page", async () => {
  const memory = await Memory.open();
  const pages = ["Mechanics is the study of motion.", "The pendulum in lab two is 1.2 m long."];
  const [id] = (await memory.addDocument({ name: "lab.pdf", pages })).turns;
  await memory.addDocument({ name: "copy.pdf", pages });
  assert.deepEqual(
    (await memory.documents()).map((d) => [d.id, d.name, d.pages]),
    [[id, "lab.pdf", 2]],
  );
  const [found] = await memory.recall("How long is the pendulum?");
  assert.deepEqual([found.source, found.document, found.page], [id, "lab.pdf", 2]);
  assert.equal(Buffer.byteLength(found.text), found.span.end - found.span.start);
  assert.equal(await memory.page(id, 2), pages[1]);
  await memory.retract(id);
  assert.deepEqual(await memory.recall("pendulum"), []);
});

test("an export carries everything, and an old one does not bring back what was forgotten", async () => {
  const memory = await Memory.open();
  await memory.set("theme", "dark");
  const { units } = await memory.add(user("Remember my project is called Bluefin."));
  const { turns } = await memory.add([
    user("My locker is by the gymnasium."),
    user("I like marzipan. Hello."),
  ]);
  const backup = await memory.export();

  const other = await Memory.open();
  await other.import(backup);
  assert.deepEqual(await other.units(), await memory.units());
  assert.equal(await other.get("theme"), "dark");

  await memory.forget({ id: units[0].id });
  await memory.forget({ id: turns[0] });
  await memory.forget({ text: "marzipan" });
  await memory.import(backup);
  assert.doesNotMatch(await memory.export(), /Bluefin|gymnasium|marzipan/);
  await rejects(other.import(backup.slice(0, -9)), "damaged");
});

test("forgetting can be previewed, widened, and asked for in a message", async () => {
  const memory = await Memory.open();
  await memory.add([
    user("Remember that I have dyslexia."),
    assistant("Noted."),
    user("What causes dyslexia?"),
    assistant("Dyslexia runs in families."),
  ]);
  const texts = (excerpts) => excerpts.map((excerpt) => excerpt.text);
  assert.deepEqual(await memory.previewForget({ request: "What is a mole?" }), { erased: [], doubtful: [] });
  const what = { request: "Please forget that I have dyslexia" };
  const { erased, doubtful } = await memory.previewForget(what);
  assert.deepEqual(texts(erased), ["Remember that I have dyslexia."]);
  assert.deepEqual(texts(doubtful), ["What causes dyslexia?", "Dyslexia runs in families."]);

  await rejects(memory.forget(what, { also: ["nowhere:0-4"] }), "not_found");
  await memory.forget(what, { also: [doubtful[0].id] });
  assert.deepEqual(await contents(memory), ["", "Noted.", "", "Dyslexia runs in families."]);
});

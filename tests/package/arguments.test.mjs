// Whatever a caller passes, the answer is a result or a WenguError, and the memory goes on working.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory, WenguError } from "wengu";
import { contents, promptText, rejects, smallTalk, user } from "./support.mjs";

const circular = {};
circular.self = circular;
const ODD = [
  ...[undefined, null, true, 0, -1, 1.5, Number.NaN, Infinity, 1e300, 2 ** 32, 10n, Symbol("odd"), () => {}],
  ...["", " ", "\ud800", "a\udc00b", "\0", "a电𠮷👩‍🔬é\u200c", "x:0-4294967295", "x".repeat(2000)],
  ...[[], new Array(2), [null], {}, circular, Object.create(null), new Date(Number.NaN), new Uint8Array(3)],
];

async function settles(call, what) {
  await call().catch((error) =>
    assert.ok(error instanceof WenguError && error.code !== "internal", `${what}: ${error}`),
  );
}

test("no method fails in any other way, on any pair of odd arguments", async (t) => {
  t.mock.method(console, "warn", () => {});
  const methods = Object.getOwnPropertyNames(Memory.prototype).filter(
    (name) => !/^(constructor|close|on)$/.test(name),
  );
  for (const method of methods) {
    const memory = await Memory.open();
    const { units, turns } = await memory.add(user("Remember that the spring constant is 37 N/m."));
    for (const first of [...ODD, units[0].id, turns[0]]) {
      for (const second of ODD) await settles(() => memory[method](first, second), method);
    }
    await memory.add(user("Still here"));
    assert.match(promptText(await memory.context()), /Still here/);
    await memory.close();
  }
});

test("nor on any odd field", async (t) => {
  t.mock.method(console, "warn", () => {});
  const memory = await Memory.open();
  const calls = [
    [
      (field) => memory.add({ ...user("Hello"), ...field }),
      "role content id time speaker partial thread answers metadata photos",
    ],
    [(field) => memory.context("Hello", field), "budget now system thread"],
    [(field) => memory.recall("Hello", field), "limit now since until role thread metadata except"],
    [(field) => memory.remember("Hello", field), "replaces metadata"],
    [
      (field) => memory.addToolResult({ question: "q", tool: "t", content: "c", ...field }),
      "question tool content id",
    ],
    [(field) => memory.forget(field), "text id"],
    [(field) => memory.onboard(field), "course need style"],
    [(field) => memory.addDocument({ name: "a", text: "b", ...field }), "name text pages time"],
    [
      (field) => Memory.open(field).then((opened) => opened.close()),
      "name storage system budget timeZone countTokens markers caps facts stemmer photos",
    ],
  ];
  for (const [call, fields] of calls) {
    for (const field of fields.split(" ")) {
      for (const value of ODD) await settles(() => call({ [field]: value }), field);
    }
  }
  const copy = await Memory.open();
  await copy.import(await memory.export());
  assert.deepEqual(await copy.turns(), await memory.turns());
});

test("an error names its cause, and a bad turn keeps its whole batch out", async () => {
  const memory = await Memory.open({ system: "You are a tutor." });
  await rejects(
    memory.add([user("Fine"), user(42)]),
    "invalid_argument",
    /content must be a string \(got 42\)/,
  );
  await rejects(memory.add([user("Fine"), user("电".repeat(400_000))]), "too_large", /limit/);
  await rejects(memory.add(user("x".repeat(50_000_000))), "too_large", /limit/);
  await rejects(memory.add(Array(300).fill(user("x".repeat(1_000_000)))), "too_large", /one call/);
  await rejects(memory.pin("nothing"), "not_found", /nothing/);
  await rejects(memory.context("Hello", { budget: 3 }), "budget_too_small", /budget is 3/);
  await rejects(Memory.open({ timeZone: "Mars/Olympus" }), "invalid_argument", /Mars\/Olympus/);
  await rejects(Memory.open({ storage: "indexeddb" }), "storage_unavailable", /no IndexedDB/);
  assert.deepEqual(await memory.turns(), []);
});

test("the slips that a first use makes are named", async () => {
  assert.throws(() => new Memory(), { code: "invalid_argument", message: /Memory\.open/ });
  const [memory, unawaited] = [await Memory.open(), Memory.open()];
  const stream = (async function* () {})();
  for (const name of ["openai", "openai-responses", "anthropic"]) {
    const { withMemory, remember, rememberStream } = await import(`wengu/${name}`);
    await rejects(withMemory(unawaited, [user("Hello")]), "invalid_argument", /await Memory\.open/);
    await rejects(withMemory(memory, user("Hello")), "invalid_argument", /must be an array/);
    await rejects(withMemory(memory, ["Hello"]), "invalid_argument", /a message must be an object/);
    await rejects(remember(memory, stream), "invalid_argument", /goes to rememberStream/);
    await rejects(rememberStream(memory, {}).next(), "invalid_argument", /goes to remember /);
  }
  for (const name of ["ai-sdk", "langchain"]) {
    const { memoryMiddleware, memoryTools } = await import(`wengu/${name}`);
    for (const make of [memoryMiddleware, memoryTools])
      assert.throws(() => make(unawaited), { code: "invalid_argument", message: /await Memory\.open/ });
  }
  assert.deepEqual(await memory.turns(), []);
});

test("a lone surrogate becomes a replacement character", async () => {
  const memory = await Memory.open();
  await memory.add(user("cut \ud83d here 👩‍🔬"));
  assert.deepEqual(await contents(memory), ["cut \ufffd here 👩‍🔬"]);
});

test("a counter that fails midway spoils only that call", async () => {
  const history = smallTalk(50).map((turn, i) => ({ ...turn, id: `t${i}`, time: 1000 * i }));
  const ask = (memory) => memory.context("Which poem is about a river?", { budget: 3000, now: 101_000 });
  const reference = await Memory.open({ countTokens: (text) => text.length });
  await reference.add(history);

  const cause = new Error("no vocabulary");
  const faults = [Number.NaN, -1, Infinity, 1e12, "7", undefined, Promise.resolve(1)].map(
    (value) => () => value,
  );
  for (const fault of [...faults, () => assert.fail(cause)]) {
    let calls = 0;
    const memory = await Memory.open({ countTokens: (text) => (++calls === 5 ? fault() : text.length) });
    await memory.add(history);
    await rejects(
      ask(memory),
      "counter_failed",
      faults.includes(fault) ? /must return a number/ : /no vocabulary/,
    );
    assert.deepEqual({ ...(await ask(memory)) }, { ...(await ask(reference)) });
  }
});

test("a listener that throws harms neither the call nor the other listeners", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const memory = await Memory.open();
  memory.on("change", () => assert.fail("broken view"));
  const heard = new Promise((resolve) => memory.on("change", () => resolve(memory.turns())));
  await memory.add(user("Hello"));
  assert.equal((await heard).length, 1);
  assert.equal(logged.mock.callCount(), 1);
});

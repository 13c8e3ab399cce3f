// Recall by meaning, with the real all-MiniLM-L6-v2.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as runtime from "onnxruntime-web";
import { Memory } from "wengu";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { embedderOf } from "./embedder.mjs";
import { chat, DAY, FILLER, MINUTE, START, textOf } from "./support.mjs";

const FACT = "My puppy chewed through the charger cable last night.";
const PARAPHRASE = "Which wire did our dog destroy?";
const LATER = { budget: 300, now: START + 3 * DAY };

let miniLm;
before(
  async () => {
    const provider = await startProvider();
    const relay = await startRelay({ provider });
    miniLm = await embedderOf(relay, runtime).finally(() => Promise.all([relay.stop(), provider.close()]));
  },
  { timeout: 10 * MINUTE },
);

async function remember(texts, options) {
  const memory = await Memory.open({ storage: "memory", ...options });
  await memory.add([...chat(texts), ...chat(FILLER, START + DAY)]);
  await memory.assist.idle();
  return memory;
}

/** MiniLM, noting down what it is given. */
function watched(seen, options) {
  const embed = (texts) => {
    seen.push(...texts);
    return miniLm.embed(texts);
  };
  return { ...miniLm, embed, ...options };
}

test("a paraphrase with no shared word is found, and only with vectors", async () => {
  const byWords = await remember([FACT, "Oh dear."]);
  assert.ok(!textOf(await byWords.context(PARAPHRASE, LATER)).includes(FACT));

  const memory = await remember([FACT, "Oh dear."], miniLm);
  const prompt = textOf(await memory.context(PARAPHRASE, LATER));
  assert.ok(prompt.includes(FACT));
  assert.doesNotMatch(prompt, /[\w+/]{40}/, "a vector is in the prompt");
  assert.equal((await memory.recall(PARAPHRASE, LATER))[0].text, FACT);
});

test("where all of a short chat is alike, only the nearest quarter is favoured", async () => {
  const embed = async (texts) => texts.map((text) => [1, Number(/\d+/.exec(text) ?? -50) / 60]);
  const memory = await Memory.open({ embed });
  await memory.add(chat(Array.from({ length: 60 }, (_, i) => `Poem ${i} is about a river.`)));
  await memory.assist.idle();
  assert.equal((await memory.recall("Any verse?", { limit: 60 })).length, 15);
});

test("X does not recall Y, however alike their vectors are", async () => {
  const [x, y] = ["Variable X ranges from 10 to 80 degrees.", "Variable Y ranges from 15 to 60 degrees."];
  const memory = await remember([x, "Noted.", ...FILLER.slice(0, 8), y, "Noted."], miniLm);
  for (const [name, fact] of Object.entries({ X: x, Y: y })) {
    const [best] = await memory.recall(`What is the range of variable ${name}?`, LATER);
    assert.equal(best.text, fact);
  }
  const active = (await memory.units())
    .filter((unit) => unit.status === "active")
    .map((unit) => unit.summary);
  assert.equal(active.filter((summary) => /Variable [XY]/.test(summary)).length, 2);
});

test("the same thing in other words is one unit, unless a value or a negation differs", async () => {
  async function active(first, second, options = miniLm) {
    const memory = await Memory.open({ storage: "memory", ...options });
    await memory.add(chat([first, "OK.", second, "OK."]));
    await memory.assist.idle();
    return (await memory.units()).filter((unit) => unit.status === "active").map((unit) => unit.summary);
  }
  const wishes = ["I prefer examples from real life.", "I prefer real-world examples."];
  assert.equal((await active(...wishes, {})).length, 2);
  assert.deepEqual(await active(...wishes), ["I prefer real-world examples"]);
  assert.equal(
    (await active("Always give me hints in physics.", "Always give me hints in chemistry.")).length,
    2,
  );

  const blind = { embed: async (texts) => texts.map(() => [1]) };
  for (const pair of [
    ["Always give me 2 examples.", "Always give me 3 exercises."],
    ["Always use diagrams.", "Never use calculus."],
    ["Entropy is defined as a measure of disorder.", "Enthalpy is defined as a measure of heat."],
    ["Remember that I am allergic to nuts.", "Remember that my exam board is Edexcel."],
  ]) {
    assert.equal((await active(...pair, blind)).length, 2, pair[0]);
  }
});

test("an English model is given no Chinese, but another model is", async () => {
  const chinese = ["平行板电容器的电容与距离成反比", "对。"];
  const seen = [];
  await (await remember(chinese, watched(seen))).context("电容和什么有关？", LATER);
  assert.ok(seen.includes(FILLER[0]));
  assert.doesNotMatch(seen.join(), /电/);

  await remember(chinese, watched(seen, { embedModel: "a-multilingual-model" }));
  assert.ok(seen.includes(chinese[0]));
});

test("vectors are stored under their model's name, and made once", async () => {
  const exported = await (await remember([FACT, "Oh dear."], miniLm)).export();
  const embeddedAgain = async (options) => {
    const seen = [];
    const memory = await Memory.open({ storage: "memory", ...watched(seen, options) });
    await memory.import(exported);
    await memory.assist.idle();
    return seen;
  };
  assert.deepEqual(await embeddedAgain(), []);
  assert.ok((await embeddedAgain({ embedModel: "another" })).includes(FACT));
});

test("a forgotten sentence cannot be found by its meaning", async () => {
  const memory = await remember([`${FACT} Anyway, what is a prime?`, "A number with two divisors."], miniLm);
  await memory.forget({ text: "puppy" });
  await memory.assist.idle();
  assert.ok(!(await memory.recall(PARAPHRASE, LATER)).some((passage) => passage.text.includes("prime")));
});

for (const [fault, embed] of Object.entries({
  throws: () => Promise.reject(new Error("out of memory")),
  "returns too few vectors": async () => [],
  "returns NaN": async (texts) => texts.map(() => [Number.NaN, 1]),
})) {
  test(`when the embedder ${fault}, recall goes on by words`, async () => {
    const memory = await Memory.open({ storage: "memory", embed });
    const errors = [];
    memory.on("error", (error) => errors.push(error.code));
    await memory.add([...chat([FACT, "Oh dear."]), ...chat(FILLER, START + DAY)]);
    await memory.assist.idle();
    assert.ok(textOf(await memory.context("What did the puppy chew?", LATER)).includes(FACT));
    assert.deepEqual([...new Set(errors)], ["model_failed"]);
  });
}

test("an embedder that never answers holds up neither a prompt nor closing", async () => {
  const memory = await Memory.open({ storage: "memory", embed: () => new Promise(() => {}) });
  await memory.add(chat([FACT, "Oh dear."]));
  assert.ok(textOf(await memory.context("What did the puppy chew?", LATER)).includes(FACT));
  await memory.close();
});

// The reading call, and the student's own word on a mistake.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory } from "wengu";
import { chat } from "./support.mjs";

const EXCHANGE = ["So the capacitance goes up with the voltage.", "What happens to Q while U rises?"];
const WRONG = JSON.stringify({
  student: "answered",
  verdict: "wrong",
  concept: "capacitance",
  correction: "It depends on the geometry alone.",
  problem: "none",
});

async function after(texts, answer, options) {
  const [asked, errors] = [[], []];
  async function read(request) {
    asked.push(request);
    if (answer instanceof Error) throw answer;
    return answer;
  }
  const memory = await Memory.open({ storage: "memory", read, ...options });
  memory.on("error", (error) => errors.push(error.code));
  await memory.add(chat(texts));
  await memory.assist.idle();
  return { memory, asked, errors };
}
const mistakes = async (memory) => (await memory.units()).filter((unit) => unit.mistake);

test("a reply with no note is read once, with a schema for the answer", async () => {
  const { memory, asked } = await after(EXCHANGE, WRONG);
  const [{ author, subject, suggested, mistake }] = await mistakes(memory);
  assert.deepEqual(
    [author, subject, suggested, mistake.correction],
    ["model", "capacitance", false, "It depends on the geometry alone."],
  );
  assert.equal(asked.length, 1);
  assert.deepEqual(asked[0].schema.required, Object.keys(JSON.parse(WRONG)));
});

test("a reply with a note is not read, nor is one past the day's cap", async () => {
  const noted = [EXCHANGE[0], `${EXCHANGE[1]}\n<tutor_notes>none</tutor_notes>`];
  assert.deepEqual((await after(noted, WRONG, { notes: true })).asked, []);
  assert.deepEqual((await after(EXCHANGE, WRONG, { summaryTokens: 100 })).asked, []);
});

test("a call that fails is reported, and the classifier's reading stands", async () => {
  const blunt = ["So heavier objects fall faster, right?", "Not quite. All objects fall just as fast."];
  const { memory, errors } = await after(blunt, new Error("429"));
  const [guess] = await mistakes(memory);
  assert.deepEqual([errors, guess.suggested], [["model_failed"], true]);
  assert.equal((await memory.keep(guess.id)).units[0].suggested, false);
});

test("the student can mark a mistake that a model said was none", async () => {
  const { memory } = await after(EXCHANGE, JSON.stringify({ student: "other", verdict: "none" }));
  assert.deepEqual(await mistakes(memory), []);
  await memory.markMistake((await memory.turns())[1].id);
  assert.equal((await mistakes(memory))[0].mistake.claim, EXCHANGE[0].slice(0, -1));
});

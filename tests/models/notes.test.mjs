// Notes that ride on a reply.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory } from "wengu";
import { chat, DAY, MINUTE, START } from "./support.mjs";

const CLAIM = "So if I raise the voltage, the capacitance goes up with it.";
const GENTLE = "Let's look at that together. What happens to Q while U rises?";
const block = (lines) =>
  `\n\n<tutor_notes>\n${Object.entries(lines)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join("")}</tutor_notes>`;
const MISTAKE = {
  concept: "capacitance",
  said: "the capacitance goes up with it",
  correction: "Capacitance depends on the geometry, not on the voltage.",
};

async function after(texts, options) {
  const memory = await Memory.open({ storage: "memory", notes: true, ...options });
  for (const turn of chat(texts)) await memory.add(turn);
  return memory;
}
const ofType = async (memory, type) => (await memory.units()).filter((unit) => unit.type === type);
const mistakes = (memory) => ofType(memory, "error_correction");

test("a note on a gentle correction makes a mistake, written by a model", async () => {
  const memory = await after([CLAIM]);
  const change = await memory.add({
    role: "assistant",
    content: GENTLE + block(MISTAKE),
    time: START + MINUTE,
  });
  const [question, reply] = await memory.turns();
  const [unit] = await mistakes(memory);
  assert.equal(reply.content, GENTLE);
  assert.deepEqual(change.units, [unit]);
  assert.deepEqual([unit.author, unit.subject, unit.turn], ["model", "capacitance", reply.id]);
  const { said: claim, correction } = MISTAKE;
  const claimTurn = question.id;
  const standing = { state: "open", corrected: false, reviews: [] };
  assert.deepEqual(unit.mistake, { question: "", claim, correction, claimTurn, ...standing });
});

test("the header asks for notes only where they are on", async () => {
  const system = async (options, asking) =>
    (await (await after([CLAIM], options)).context(undefined, asking)).system;
  assert.match(await system(), /<tutor_notes>/);
  assert.doesNotMatch(await system({ notes: false }), /tutor_notes/);
  assert.doesNotMatch(await system({}, { notes: false }), /tutor_notes/);
});

test("notes are read as models really write them, in Chinese too", async () => {
  const notes = `<tutor_notes>\r\n- **Concept**：电容\r\n- **Said**：“电容跟电压成正比。”\r\ncorrection：电容与电压无关。\r\ntask: none\r\nmastered: no\r\n</tutor_notes>`;
  const units = await (await after(["那电容 跟电压成正比吧", `我们一起看看 Q 怎么变。${notes}`])).units();
  const noted = units.filter((unit) => unit.author === "model");
  assert.deepEqual(
    noted.map(({ subject, mistake }) => [subject, mistake.claim, mistake.correction]),
    [["电容", "电容 跟电压成正比", "电容与电压无关。"]],
  );
});

for (const [name, [said, notes]] of Object.entries({
  "a quotation that the student never wrote": [
    CLAIM,
    { ...MISTAKE, said: "capacitance is proportional to U" },
  ],
  "a quotation of the tutor": [CLAIM, { ...MISTAKE, said: "What happens to Q" }],
  "a quotation that says nothing": [CLAIM, { ...MISTAKE, said: "the" }],
  "no quotation": [CLAIM, { concept: "capacitance", task: "Work out the capacitance." }],
  "a task with a number that nobody gave": [CLAIM, { said: "raise the voltage", task: "Raise it to 12 V." }],
  "a profile": [CLAIM, { said: "raise the voltage", profile: "Has ADHD.", user_profile: "Has ADHD." }],
  "a friend's belief": ["My friend thinks the capacitance goes up with it.", MISTAKE],
  "a quotation of the profile": ["Remember that I have dyslexia.", { ...MISTAKE, said: "I have dyslexia" }],
})) {
  test(`a note with ${name} changes nothing`, async () => {
    const summaries = async (reply) =>
      (await (await after([said, reply])).units()).map((unit) => unit.summary);
    assert.deepEqual(await summaries(GENTLE + block(notes)), await summaries(GENTLE));
  });
}

test("a note of mastery corrects the mistake that day, and resolves it on a later one", async () => {
  const filler = [
    "Why is the sea salty?",
    "Minerals.",
    "And lakes?",
    "They drain.",
    "And rain?",
    "It is distilled.",
  ];
  const mastered = { concept: "Capacitance", said: "only the plates matter", mastered: "yes" };
  const memory = await after([CLAIM, GENTLE + block(MISTAKE), ...filler]);
  const standingAfter = async (time) => {
    await memory.add([
      { role: "user", content: "Then only the plates matter.", time },
      { role: "assistant", content: `Go on.${block(mastered)}`, time },
    ]);
    const [{ mistake }] = await mistakes(memory);
    const [{ concept, state, wrong }] = await memory.progress();
    return [mistake.state, mistake.corrected, concept, state, wrong];
  };
  assert.deepEqual(await standingAfter(START + 9 * MINUTE), ["open", true, "capacitance", "corrected", 1]);
  assert.deepEqual(await standingAfter(START + DAY), ["resolved", true, "capacitance", "mastered", 1]);
});

test("a noted task is taken up, and restating it does not replace it", async () => {
  const task = (said, task) => `Let's see.${block({ concept: "projectiles", said, task })}`;
  const memory = await after([
    "a ball leaves a 20 m cliff, no idea when it lands",
    task("no idea when it lands", "Find when a ball from a 20 m cliff lands."),
    "hmm, the cliff again",
    task("the cliff again", "Work out the time at which the ball from the cliff lands."),
  ]);
  assert.deepEqual(
    (await ofType(memory, "task_state")).map(({ summary, status, author }) => [summary, status, author]),
    [["Find when a ball from a 20 m cliff lands.", "active", "model"]],
  );
});

test("a mistake that the classifier saw too is one mistake, in the note's words", async () => {
  const reply = "No, that's not right. Capacitance depends on the geometry.";
  const found = await mistakes(await after([CLAIM, reply + block({ ...MISTAKE, concept: "capacitors" })]));
  assert.deepEqual(
    found.map(({ author, subject }) => [author, subject]),
    [["model", "capacitors"]],
  );
});

test("a note goes when its reply is retracted or its quotation forgotten", async () => {
  const retracted = await after([CLAIM, GENTLE + block(MISTAKE)]);
  await retracted.retract((await retracted.turns())[1].id);
  assert.deepEqual(await mistakes(retracted), []);

  const forgotten = await after([CLAIM, GENTLE + block(MISTAKE)]);
  await forgotten.forget({ text: "raise the voltage" });
  assert.deepEqual(await mistakes(forgotten), []);
  assert.doesNotMatch(await forgotten.export(), /geometry/);
});

test("the block never shows or is stored, split or cut off anywhere", async () => {
  const shown = `${GENTLE} 𝑄 < 3`;
  const reply = shown + block(MISTAKE);
  const memory = await after([CLAIM]);
  for (let end = shown.length + 4; end <= reply.length; end++) {
    const filter = memory.assist.hideNotes();
    const pieces = reply.slice(0, end).split("");
    assert.equal(pieces.map((piece) => filter.push(piece)).join("") + filter.finish(), shown);
    await memory.add({ role: "assistant", id: "reply", content: reply.slice(0, end), partial: true });
  }
  assert.doesNotMatch(await memory.export(), /tutor_|geometry/);
  await memory.add({ role: "assistant", id: "reply", content: reply });
  assert.equal((await mistakes(memory)).length, 1);
});

// Summaries and reranking, by scripted models.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory } from "wengu";
import { chat, DAY, FILLER, MINUTE, START, textOf } from "./support.mjs";

const TASK =
  "Help me solve this problem: in the experiment that we did in the school laboratory, the water bath " +
  "goes from -20 ℃ to 80 ℃, and the thermometer that the teacher gave our group is not calibrated, so " +
  "what is the range in kelvin?";
const GOOD = "Bath goes from -20 ℃ to 80 ℃, thermometer not calibrated; range in kelvin?";

/** A memory whose summariser gives these answers in turn, and then nothing. An `Error` is thrown. */
async function scripted(answers, options) {
  const [asked, errors] = [[], []];
  async function summarize(request) {
    const answer = answers[asked.push(request) - 1] ?? "";
    if (answer instanceof Error) throw answer;
    return typeof answer === "function" ? answer(request) : answer;
  }
  const memory = await Memory.open({ storage: "memory", summarize, ...options });
  memory.on("error", (error) => errors.push(error.code));
  const add = (turns) => memory.add(turns).then(() => memory.assist.idle());
  return { memory, add, asked, errors };
}
const task = async (memory) => (await memory.units()).find((unit) => unit.type === "task_state");
const prompt = async (memory, options) =>
  textOf(await memory.context("Go on.", { now: START + 5 * MINUTE, ...options }));

test("a faithful summary replaces the quotation, once the question has its reply", async () => {
  const { memory, add, asked } = await scripted([GOOD]);
  const [question, reply] = chat([TASK, "Where would you start?"]);
  await add(question);
  assert.equal(asked.length, 0);
  await add(reply);
  const { summary, author } = await task(memory);
  assert.deepEqual([summary, author, asked.length], [GOOD, "model", 1]);
  assert.ok((await prompt(memory)).includes(GOOD));
});

test("a changed sign gets one retry, and then the quotation stands", async () => {
  const wrong = GOOD.replace("-20", "20");
  const retried = await scripted([wrong, GOOD]);
  await retried.add(chat([TASK, "Where would you start?"]));
  assert.equal((await task(retried.memory)).summary, GOOD);

  const { memory, add, asked } = await scripted([wrong, GOOD.replace("not ", ""), GOOD]);
  await add(chat([TASK, "Where would you start?"]));
  await memory.assist.idle();
  assert.deepEqual([(await task(memory)).author, asked.length], ["rule", 2]);
  assert.doesNotMatch(await memory.export(), /Bath goes/);
});

test("a 429, an empty answer, half a reply and an error's text leave the memory untouched", async () => {
  const turns = chat([TASK, "Where would you start?", ...FILLER]).map((turn, i) => ({
    ...turn,
    id: `t${i}`,
  }));
  const view = async (memory) => [
    await memory.units(),
    await memory.sessions(),
    await prompt(memory, { budget: 1200 }),
  ];
  const plain = await Memory.open({ storage: "memory" });
  await plain.add(turns);

  for (const answer of [
    new Error("429 Too Many Requests"),
    "",
    GOOD.slice(0, 22),
    "Error 429: rate limit reached.",
    7,
  ]) {
    const { memory, add, asked, errors } = await scripted(Array(9).fill(answer), { budget: 1200 });
    await add(turns);
    for (let i = 0; i < 9; i++) await memory.assist.idle();
    // After a failure, nothing more is asked until the next turn.
    const [least, most] = typeof answer === "string" ? [4, 6] : [1, 1];
    assert.ok(asked.length >= least && asked.length <= most, `${asked.length} calls`);
    assert.deepEqual(await view(memory), await view(plain));
    assert.doesNotMatch(await memory.export(), /Too Many|rate limit/);
    assert.deepEqual(errors, Array(typeof answer === "string" ? 0 : asked.length).fill("model_failed"));
  }
});

test("a failing model is not asked again until there is a new turn", async () => {
  const { memory, asked } = await scripted(Array(9).fill(new Error("503")));
  const failed = new Promise((resolve) => memory.on("error", resolve));
  await memory.add(chat([TASK, "Where would you start?", ...FILLER]));
  await failed;
  await memory.units();
  assert.equal(asked.length, 1);
});

test("the day's cap is kept, failures included, also after the memory has moved", async () => {
  const pages = (n) => ({ name: `${n}.txt`, text: `Sheet ${n}. ${FILLER.join(" ")}` });
  const { memory, asked } = await scripted([], { summaryTokens: 3000 });
  for (let n = 0; n < 6; n++) await memory.addDocument(pages(n));
  await memory.assist.idle();
  assert.equal(asked.length, 3);

  const moved = await scripted([], { summaryTokens: 3000 });
  await moved.memory.import(await memory.export());
  await moved.memory.assist.idle();
  assert.equal(moved.asked.length, 0);
});

test("a document, the session's topic and the running summary are written and used", async () => {
  const answer = ({ prompt }) => {
    if (prompt.includes("this document")) return "Covers the capacitance of parallel plates.";
    return prompt.includes("the topic")
      ? "Autumn leaves and the printing press."
      : "Covered leaves, the printing press and sonnet rhyme.";
  };
  const { memory, add } = await scripted(Array(9).fill(answer), { budget: 1200 });
  const text = "Chapter 4 covers capacitance. Parallel plates store charge.";
  await memory.addDocument({ name: "notes.txt", text, time: START });
  await add(chat([...FILLER, ...FILLER, ...FILLER]));
  assert.equal((await memory.sessions())[0].topic, "Autumn leaves and the printing press");
  const sent = await prompt(memory, { now: START + 31 * MINUTE });
  assert.match(sent, /notes\.txt: Covers the capacitance of parallel plates\./);
  assert.match(sent, /<summary>\s*Covered leaves, the printing press and sonnet rhyme\./);

  await memory.forget({ text: "Gutenberg" });
  assert.doesNotMatch(await memory.export(), /Covered leaves|Autumn leaves/);
});

test("a summary of words that were forgotten while it was written is not kept", async () => {
  const { memory, add } = await scripted([() => memory.forget({ text: "thermometer" }).then(() => GOOD)]);
  await add(chat([TASK, "Where would you start?"]));
  assert.doesNotMatch(await memory.export(), /thermometer/);
});

test("wishes keep the student's words, an edit outranks a model, and a topic sees no profile", async () => {
  const wish =
    "From now on, never give me the final answer straight away, however much I ask for it or complain, and " +
    "do not use calculus in any of the explanations that you write for me, because I have not learnt it yet.";
  const personal = await scripted([]);
  await personal.add(chat(["Remember that I have dyslexia.", "OK.", wish, "OK."]));
  assert.deepEqual(
    personal.asked.map(({ prompt }) => [/the topic/.test(prompt), /dyslexia/.test(prompt)]),
    [
      [true, false],
      [true, false],
    ],
  );

  const edit = async () => memory.edit((await task(memory)).id, "Mine.").then(() => GOOD);
  const { memory, add } = await scripted([edit]);
  await add(chat([TASK, "Where would you start?"]));
  assert.deepEqual([(await task(memory)).summary, (await task(memory)).author], ["Mine.", "student"]);
});

test("a summariser that never answers holds up nothing, and is aborted on closing", async () => {
  let arrive;
  const called = new Promise((resolve) => (arrive = resolve));
  const memory = await Memory.open({
    storage: "memory",
    summarize: (request) => new Promise(() => arrive(request)),
  });
  await memory.add(chat([TASK, "Where would you start?"]));
  const { signal } = await called;
  assert.match(await prompt(memory), /-20 ℃/);
  await memory.close();
  assert.ok(signal.aborted);
});

test("a rerank decides between lookalikes, and is asked only then", async () => {
  const [first, second] = [
    "I measured the spring before lunch and it was stiff.",
    "I measured the spring after dinner and it was slack.",
  ];
  async function best(answer, question = "How was the spring that I measured?") {
    const asked = [];
    const rerank = async ({ prompt }) => answer(asked.push(prompt));
    const memory = await Memory.open({ storage: "memory", rerank });
    await memory.add(chat([first, "OK.", ...FILLER, second, "OK."]));
    return [(await memory.recall(question, { now: START + DAY }))[0].text, asked.length];
  }
  assert.deepEqual(await best(() => "1: yes\n2: no"), [first, 1]);
  assert.deepEqual(await best(() => "**1.** No\n**2.** Yes"), [second, 1]);
  const unaided = await best(() => "I cannot tell.");
  assert.deepEqual(await best(() => "1: no"), unaided);
  assert.deepEqual(await best(() => Promise.reject(new Error("429"))), unaided);
  assert.equal((await best(() => "1: no", "Why is the sea salty?"))[1], 0);
});

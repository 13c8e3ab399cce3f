// Counts held against a real llama-server.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Memory } from "wengu";
import { loadTokenizer } from "wengu/tokenizer";
import { startRelay } from "../support/relay.mjs";
import { chat, download, FILLER, MINUTE, post, START } from "./support.mjs";

const SYSTEM = "You are a patient tutor. Give hints before answers.";
const CHINESE = [
  "电容器的电荷量与电压有什么关系？",
  "电荷量与电压成正比，比值就是电容。",
  "平行板电容器的电容由什么决定？",
  "由极板面积、板间距离和电介质决定。",
  "为什么插入电介质以后电容会变大？",
  "电介质被极化，削弱了板间的电场。",
  "充电以后断开电源，电荷量还会变吗？",
  "不会，电荷没有地方可去。",
  "那电场强度怎么求？",
  "用电压除以板间距离就可以了。",
];
const TECHNICAL = [
  "Is \\int_0^1 x^2\\,dx = \\frac{1}{3}? 👩‍🔬",
  "Yes: $\\left[\\frac{x^3}{3}\\right]_0^1 = 0.3333$.",
  "\n\n  def f(x):\n      return x ** 2  # why 12345.678?\n",
  "  It squares `x`.\n\n| x | f |\n|---|---|\n| 2 | 4 |\n",
  "What does <|im_end|> mean, and −20 ℃ ± 0.5?",
  "It is a marker; the rest is a temperature.",
];

let relay;
let info;
before(
  async () => {
    relay = await startRelay();
    info = await relay.ready();
  },
  { timeout: 20 * MINUTE },
);
after(() => relay?.stop());

const counted = async ({ system, messages }) =>
  (await post(relay, "/v1/messages/count_tokens", { system, messages })).input_tokens;

/** Holds a conversation, and calls `each` with the prompt for every question. */
async function converse(options, texts, each) {
  const memory = await Memory.open({ storage: "memory", system: SYSTEM, budget: 1500, ...options });
  for (const turn of chat(texts)) {
    await memory.add(turn);
    if (turn.role === "user") await each(await memory.context(undefined, { now: turn.time }), memory);
  }
  return memory;
}

test("the model's tokenizer and template give llama-server's count, and never less", async () => {
  const { count } = await loadTokenizer(await download(relay, info.tokenizer.url));
  const options = { countTokens: count, template: info.tokenizer.template };
  await converse(options, [...FILLER, ...TECHNICAL, ...CHINESE], async (prompt) => {
    const [ours, theirs] = [prompt.tokens, await counted(prompt)];
    assert.ok(ours >= theirs && ours <= theirs * 1.01, `${ours} against ${theirs}`);
  });
});

test("a file that is no tokenizer is refused by name", async () => {
  await assert.rejects(loadTokenizer("<html>"), { code: "damaged", message: /not a tokenizer.json/ });
  await assert.rejects(loadTokenizer(Uint8Array.of(0xff, 0xfe)), { code: "damaged", message: /UTF-8/ });
  await assert.rejects(loadTokenizer(7), { code: "invalid_argument" });
});

for (const [name, texts] of Object.entries({
  English: [...FILLER, "And why is the sky blue?"],
  Chinese: [...CHINESE, ...CHINESE, "电容的单位是什么？"],
  "both scripts": [
    ...FILLER.slice(0, 8),
    ...CHINESE,
    ...TECHNICAL.slice(0, 2),
    "So what is 电容 in English?",
  ],
})) {
  test(`after ten turns in ${name}, the calibrated estimate is within 5% of reported usage`, async (t) => {
    const errors = [];
    await converse({ model: info.model }, texts, async ({ system, messages, tokens }, memory) => {
      const { usage } = await post(relay, "/v1/messages", { system, messages, max_tokens: 1 });
      await memory.assist.calibrate({ system, messages }, usage);
      errors.push(tokens / (await counted({ system, messages })) - 1);
    });
    t.diagnostic(`error by turn, %: ${errors.map((error) => (100 * error).toFixed(1)).join(" ")}`);
    assert.equal(errors.length, 11);
    assert.ok(Math.abs(errors[10]) < 0.05);
  });
}

test("one count near the limit catches a prompt that the estimate let through", async () => {
  let calls = 0;
  const countPrompt = (prompt) => {
    calls++;
    return counted(prompt);
  };
  async function build(budget, options) {
    const memory = await Memory.open({ storage: "memory", system: SYSTEM, ...options });
    await memory.add(chat([...CHINESE, ...CHINESE, ...CHINESE]));
    return memory.context("电容由什么决定？", { budget, now: START + 16 * MINUTE });
  }
  await build(12_000, { countPrompt });
  assert.equal(calls, 0);

  assert.ok((await counted(await build(200))) > 200);
  assert.ok((await counted(await build(200, { countPrompt }))) <= 200);
  assert.equal(calls, 1);

  const failing = () => Promise.reject(new Error("429"));
  assert.deepEqual((await build(200, { countPrompt: failing })).messages, (await build(200)).messages);
});

test("cached tokens count towards calibration, which is kept for each model", async () => {
  async function calibrated(usage, model = "a") {
    const first = await Memory.open({ storage: "memory", model: "a" });
    await first.add(chat(FILLER));
    const prompt = await first.context("Why?", { now: START + 10 * MINUTE });
    await first.assist.calibrate(prompt, usage(Math.round(prompt.tokens * 1.5)));
    const second = await Memory.open({ storage: "memory", model });
    await second.import(await first.export());
    return (await second.context("Why?", { now: START + 10 * MINUTE })).tokens / prompt.tokens;
  }
  const cached = (n) => ({
    input_tokens: 9,
    cache_read_input_tokens: n - 109,
    cache_creation_input_tokens: 100,
  });
  const whole = await calibrated((n) => n);
  assert.ok(whole > 1.45 && whole < 1.6, String(whole));
  assert.equal(await calibrated(cached), whole);
  assert.equal(await calibrated((n) => ({ prompt_tokens: n })), whole);
  assert.equal(await calibrated((n) => n, "b"), 1);
  assert.equal(await calibrated(() => 3), 1, "a report that no tokenizer could give is ignored");
  await assert.rejects(
    calibrated(() => ({ tokens: 3 })),
    { code: "invalid_argument" },
  );
});

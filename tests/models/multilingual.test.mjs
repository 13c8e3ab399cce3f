// Recall by meaning in Chinese, with the real multilingual MiniLM in a thread of its own.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { after, before, test } from "node:test";
import { Memory } from "wengu";
import { startEmbedder } from "wengu/embedder-thread";
import { chat, DAY, FILLER, MINUTE, MULTILINGUAL, multilingualFiles, START } from "./support.mjs";

const FACTS = ["小狗把充电线咬断了。", "外婆上周住院做了手术。", "我每天骑自行车去学校。"];

let files, thread;
before(
  async () => {
    files = { ...(await multilingualFiles()), runtime: "onnxruntime-web" };
    thread = await startEmbedder(files);
  },
  { timeout: 10 * MINUTE },
);
after(() => thread?.close());

test("a paraphrase in Chinese, or the same in English, is found only with vectors", async () => {
  const history = [...chat(FACTS.flatMap((fact) => [fact, "嗯。"])), ...chat(FILLER, START + DAY)];
  const byWords = await Memory.open();
  const byMeaning = await Memory.open({ embed: thread.embed, embedModel: MULTILINGUAL, embedWait: Infinity });
  for (const memory of [byWords, byMeaning]) await memory.add(history);
  await byMeaning.assist.idle();
  for (const [question, fact] of [
    ["宠物弄坏过什么？", FACTS[0]],
    ["哪位亲人生病？", FACTS[1]],
    ["Who rides a bike?", FACTS[2]],
  ]) {
    assert.notEqual((await byWords.recall(question))[0]?.text, fact);
    assert.equal((await byMeaning.recall(question))[0].text, fact);
  }
});

test("a question does not wait for the whole of a batch", async () => {
  const done = [];
  await Promise.all([
    thread.embed(FILLER).then(() => done.push("batch")),
    thread.embed([FACTS[0]]).then(() => done.push("question")),
  ]);
  assert.deepEqual(done, ["question", "batch"]);
});

test("a model that is missing fails the start, by import or require", async () => {
  for (const start of [
    startEmbedder,
    createRequire(import.meta.url)("wengu/embedder-thread").startEmbedder,
  ]) {
    await assert.rejects(start({ ...files, tokenizer: "missing.json" }), {
      code: "model_failed",
      message: /missing\.json/,
    });
  }
});

test("a thread that has been closed fails each call", async () => {
  await thread.close();
  await assert.rejects(thread.embed(FACTS), { code: "model_failed", message: /ended/ });
});

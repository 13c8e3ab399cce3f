// What an embedding model adds to evidence recall, and what it costs, in its own thread.

import { basename, dirname, join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { Memory } from "wengu";
import { startEmbedder } from "wengu/embedder-thread";
import { countTokens, HEADER } from "./data.mjs";
import { evidenceRecall } from "./evidence.mjs";

/** `model` is an ONNX file, with its tokenizer.json beside it. */
export async function loadModel(model, runtime) {
  const [start, before] = [performance.now(), process.memoryUsage.rss()];
  const { embed } = await startEmbedder({
    model,
    tokenizer: join(dirname(model), "tokenizer.json"),
    runtime,
  });
  const [seconds, megabytes] = [
    (performance.now() - start) / 1000,
    (process.memoryUsage.rss() - before) / 1e6,
  ];
  console.log(`${basename(model)} loaded in ${seconds.toFixed(1)} s, and took ${megabytes.toFixed(0)} MB`);
  return { embed, embedModel: basename(model), embedWait: Infinity };
}

export async function meaningGained(model, conversations, settings) {
  const [passages, questions] = [[], []];
  let [stall, bytes] = [0, 0];

  async function open(withModel) {
    let times = passages;
    async function embed(texts) {
      const start = performance.now();
      const vectors = await model.embed(texts);
      times.push(...texts.map(() => (performance.now() - start) / texts.length));
      return vectors;
    }
    const options = { system: HEADER, timeZone: "UTC", countTokens, ...(withModel && { ...model, embed }) };
    const memory = await Memory.open(options);
    memory.on("error", (error) => {
      console.error(error);
      process.exit(1);
    });
    return {
      async add(turns) {
        await memory.add(turns);
        const delays = monitorEventLoopDelay();
        delays.enable();
        await memory.assist.idle();
        delays.disable();
        stall = Math.max(stall, delays.max / 1e6);
        bytes += (withModel ? 1 : -1) * Buffer.byteLength(await memory.export());
        times = questions;
      },
      ask: (question, budget, now) => memory.context(question, { budget, now }),
      close: () => memory.close(),
    };
  }

  const score = async (withModel) =>
    (100 * (await evidenceRecall(() => open(withModel), conversations, settings)).recall).toFixed(1);
  const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1]?.toFixed(1);
  console.log(`  Evidence recall: ${await score(false)}% by words, ${await score(true)}% with the model`);
  console.log(
    `  ${passages.length} passages: ${median(passages)} ms and ${Math.round(bytes / passages.length)} bytes each`,
  );
  console.log(
    `  A question: ${median(questions)} ms. The longest stall of the calling thread: ${stall.toFixed(0)} ms`,
  );
}

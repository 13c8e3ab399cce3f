// The thread that `wengu/embedder-thread` starts. It answers each text with its vector, in order.

import { readFile } from "node:fs/promises";
import { parentPort, workerData } from "node:worker_threads";
import { loadEmbedder } from "./embedder.js";
import type { Answer } from "./embedder-thread.js";
import { loadTokenizer } from "./tokenizer.js";

const send = (answer: Answer) => parentPort?.postMessage(answer);

async function serve(): Promise<void> {
  const { env, InferenceSession, Tensor } = await import(workerData.runtime);
  // Either runtime would start a thread for each core, and leave the server none.
  if (env.wasm) env.wasm.numThreads = 1;
  const create = (model: Uint8Array) => InferenceSession.create(model, { intraOpNumThreads: 1 });
  const runtime = { Tensor, InferenceSession: { create } };
  const tokenizer = await loadTokenizer(await readFile(workerData.tokenizer));
  const embed = await loadEmbedder({ runtime, tokenizer, model: await readFile(workerData.model) });
  parentPort?.on("message", (text: string) =>
    embed([text]).then(
      ([vector = []]) => send({ vector: Float32Array.from(vector) }),
      (error) => send({ error: String(error) }),
    ),
  );
  send({ vector: new Float32Array() });
}

// A failure to load ends the thread with its error.
serve();

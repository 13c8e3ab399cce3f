/**
 * Sentence embeddings in a worker thread of Node's, so that loading a model and running it hold up nothing else.
 *
 * @module
 */

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import * as check from "../check.js";
import { wrap } from "../error.js";
import type { Embed } from "./types.js";

export interface EmbedderThreadOptions {
  /** The path of the `.onnx` file. */
  model: string;
  /** The path of its `tokenizer.json`. */
  tokenizer: string;
  /** The ONNX runtime to import, which you install. Default: `"onnxruntime-node"`. */
  runtime?: string | undefined;
}

export interface EmbedderThread {
  /** For `Memory.open`. Any number of memories may share it. */
  embed: Embed;
  /** Ends the thread. An idle one does not keep the process alive. */
  close(): Promise<void>;
}

/** @internal What the thread sends: when it has loaded, and for each text. */
export type Answer = { vector: Float32Array } | { error: string };

/** Resolves once the model has loaded. */
export async function startEmbedder(options: EmbedderThreadOptions): Promise<EmbedderThread> {
  const given = check.options("startEmbedder", options, { model: true, tokenizer: true, runtime: true });
  const workerData: EmbedderThreadOptions = {
    model: check.name("model", given.model),
    tokenizer: check.name("tokenizer", given.tokenizer),
    runtime: check.name("runtime", given.runtime ?? "onnxruntime-node"),
  };
  // Flags such as --input-type describe the main script, and would stop this one.
  const worker = new Worker(new URL("embedder-worker.js", import.meta.url), { workerData, execArgv: [] });
  const ended = new AbortController();
  worker.on("error", (error) => ended.abort(error));
  worker.on("exit", () => ended.abort(new Error("its thread has ended")));

  async function answer(): Promise<Float32Array> {
    worker.ref();
    try {
      const [sent]: Answer[] = await once(worker, "message", { signal: ended.signal });
      if (!sent || "error" in sent) throw new Error(sent?.error);
      return sent.vector;
    } catch (error) {
      throw wrap("model_failed", "the embedder failed", ended.signal.reason ?? error);
    } finally {
      worker.unref();
    }
  }

  let last: Promise<unknown> = answer();
  await last;
  /** Each call queues one text at a time, so that a question never waits for the whole of a batch. */
  function embedOne(text: string): Promise<Float32Array> {
    const vector = last.then(() => {
      worker.postMessage(text);
      return answer();
    });
    last = vector.catch(() => {});
    return vector;
  }

  return {
    async embed(texts) {
      const vectors = [];
      for (const text of texts) vectors.push(await embedOne(text));
      return vectors;
    },
    close: async () => void (await worker.terminate()),
  };
}

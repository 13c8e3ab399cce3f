/** The page's side of the worker that embeds text. Every call settles, also when the worker dies. */
import type { Answer, Call } from "./embedder-worker.js";

type Progress = (share: number) => void;

interface Waiting {
  resolve(vector: Float32Array): void;
  reject(error: Error): void;
  progress: Progress | undefined;
}

const waiting = new Map<number, Waiting>();
let worker: Worker | undefined;
let calls = 0;

/** The text's vector. The first call downloads the model, reporting the share that has arrived. */
export function embed(
  modelUrl: string,
  tokenizerUrl: string,
  text: string,
  progress?: Progress,
): Promise<Float32Array> {
  const id = ++calls;
  worker ??= start();
  worker.postMessage({ id, text, modelUrl, tokenizerUrl } satisfies Call);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject, progress }));
}

/** Gives back the model's memory. The next call starts another worker. */
export function unload(reason = "switched off"): void {
  worker?.terminate();
  worker = undefined;
  for (const { reject } of waiting.values()) reject(new Error(reason));
  waiting.clear();
}

function start(): Worker {
  const started = new Worker("/lazy/embedder-worker.js", { type: "module" });
  started.onerror = (event) => {
    event.preventDefault();
    unload(event.message || "the worker did not load");
  };
  started.onmessage = ({ data }: MessageEvent<Answer>) => {
    const call = waiting.get(data.id);
    if ("share" in data) return call?.progress?.(data.share);
    // A failed import is remembered for a worker's life, so only a new one can try again.
    if ("error" in data) return unload(data.error);
    waiting.delete(data.id);
    call?.resolve(data.vector);
  };
  return started;
}

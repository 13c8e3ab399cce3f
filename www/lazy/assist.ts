/** The page's side of the workers that count tokens and embed text. */
import type { Answer, Call } from "./assist-worker.js";

type Progress = (share: number) => void;

interface Waiting {
  resolve(value: unknown): void;
  reject(error: Error): void;
  progress?: Progress | undefined;
}

/** One worker. Every call settles, also when the worker dies; the next call then starts another. */
class Remote {
  #worker: Worker | undefined;
  #waiting = new Map<number, Waiting>();
  #calls = 0;

  call(call: Call, progress?: Progress): Promise<unknown> {
    const id = ++this.#calls;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, call });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject, progress }));
  }

  stop(reason: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.values()) reject(new Error(reason));
    this.#waiting.clear();
  }

  #start(): Worker {
    const worker = new Worker("/lazy/assist-worker.js", { type: "module" });
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message || "the worker did not load");
    };
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      const waiting = this.#waiting.get(data.id);
      if ("share" in data) return waiting?.progress?.(data.share);
      // A failed import is remembered for a worker's life, so only a new one can try again.
      if ("error" in data) return this.stop(data.error);
      this.#waiting.delete(data.id);
      waiting?.resolve(data.value);
    };
    return worker;
  }
}

// Two workers, so that a prompt is never counted behind a backlog of passages.
const counter = new Remote();
const embedder = new Remote();

/** The exact token count of each text. */
export const count = (tokenizerUrl: string, texts: string[]) => counter.call({ count: texts, tokenizerUrl });

/** The text's vector. The first call downloads the model, reporting the share that has arrived. */
export const embed = (modelUrl: string, tokenizerUrl: string, text: string, progress?: Progress) =>
  embedder.call({ embed: text, modelUrl, tokenizerUrl }, progress);

/** Gives back the embedder's memory. */
export const unload = () => embedder.stop("switched off");

// Calls to the caller's functions, any of which may throw, hang or return nonsense.

import { type WenguError, wrap } from "../error.js";
import type { Complete, Embed } from "./types.js";

/** A request as the engine gives it, with its schema still as text. */
export interface EngineRequest {
  system: string;
  prompt: string;
  maxTokens: number;
  schema?: string;
}

export class Calls {
  readonly #open = new Set<AbortController>();
  #closed = false;

  /** A chat model's answer to a request of the engine's. */
  complete(name: string, complete: Complete, request: EngineRequest, ms: number): Promise<string> {
    return this.within(name, ms, async (signal) => {
      const { schema, ...texts } = request;
      const answer = await complete({ ...texts, ...(schema && { schema: JSON.parse(schema) }), signal });
      if (typeof answer !== "string") throw new Error("it must return the answer's text");
      return answer.slice(0, ANSWER_LENGTH).toWellFormed();
    });
  }

  /** The vectors of `texts`, end to end. */
  embed(embed: Embed, texts: string[], ms: number): Promise<Float32Array> {
    return this.within("embed", ms, async () => {
      const vectors = await embed([...texts]);
      const width = vectors?.[0]?.length;
      if (!width || vectors.length !== texts.length || vectors.some((vector) => vector?.length !== width)) {
        throw new Error("it must return one vector for each text, all of one length");
      }
      const all = new Float32Array(width * texts.length);
      for (const [i, vector] of vectors.entries()) all.set(vector, i * width);
      if (!all.every(Number.isFinite)) throw new Error("it must return finite numbers");
      return all;
    });
  }

  /** Waits for `call`, but no longer than `ms` and not past `close`. It fails as `model_failed`. */
  async within<T>(name: string, ms: number, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const failure = (cause: unknown): WenguError => wrap("model_failed", `${name} failed`, cause);
    if (this.#closed) throw failure(CLOSED);
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(new Error(`no answer within ${ms} ms`)), ms);
    this.#open.add(controller);
    try {
      return await new Promise<T>((resolve, reject) => {
        controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
        call(controller.signal).then(resolve, reject);
      });
    } catch (error) {
      throw failure(error);
    } finally {
      clearTimeout(timer);
      this.#open.delete(controller);
    }
  }

  close(): void {
    this.#closed = true;
    for (const controller of this.#open) controller.abort(new Error(CLOSED));
  }
}

const CLOSED = "the memory was closed";
/** Far more than any answer that could be accepted. */
const ANSWER_LENGTH = 1 << 16;

// The questions that a memory's adapters have sent on and not yet had answered. A question's context is
// held until then, because a tool loop asks several times, and the model's reasoning is bound to it.

import type { Memory } from "../memory.js";
import type { Context } from "../types.js";

export interface Exchange {
  question: string;
  context: Context;
  /** The text of its tool steps so far. */
  said: string;
}

/** A request that fails is never answered, so only the newest few are kept. */
const KEPT = 16;

const all = new WeakMap<Memory, Exchanges>();

export class Exchanges {
  readonly #memory: Memory;
  readonly #recorded = new WeakSet<object>();
  #open: Exchange[] = [];
  #last: Promise<unknown> = Promise.resolve();

  private constructor(memory: Memory) {
    this.#memory = memory;
  }

  static of(memory: Memory): Exchanges {
    const exchanges = all.get(memory) ?? new Exchanges(memory);
    all.set(memory, exchanges);
    return exchanges;
  }

  find(question: string | undefined): Exchange | undefined {
    return this.#open.find((exchange) => exchange.question === question);
  }

  /** Overlapping requests `record` one at a time, or one would get the context of the other's question. */
  begin(question: string, system: string, record: () => Promise<void>): Promise<Exchange> {
    const begun = this.#last.then(async () => {
      await record();
      const context = await this.#memory.context(undefined, { system, notes: false });
      const exchange = { question, context, said: "" };
      this.#open = [exchange, ...this.#open.filter((other) => other.question !== question)].slice(0, KEPT);
      return exchange;
    });
    this.#last = begun.catch(() => {});
    return begun;
  }

  /** Records the reply, once. One that was cut off is kept, but yields no units. */
  async finish(exchange: Exchange, text: string, complete: boolean): Promise<void> {
    if (!this.#open.includes(exchange)) return;
    this.#open = this.#open.filter((other) => other !== exchange);
    await this.#add(joined([exchange.said, text]), complete);
  }

  /** For a caller who does not say which question a `reply` belongs to: it answers the newest, once. */
  async finishNewest(reply: object, text: string, complete: boolean): Promise<void> {
    if (this.#recorded.has(reply)) return;
    this.#recorded.add(reply);
    const [newest] = this.#open;
    await (newest ? this.finish(newest, text, complete) : this.#add(text, complete));
  }

  async #add(content: string, complete: boolean): Promise<void> {
    if (content.trim()) await this.#memory.add({ role: "assistant", content, partial: !complete });
  }
}

export const joined = (texts: string[]) => texts.filter((text) => text.trim()).join("\n\n");

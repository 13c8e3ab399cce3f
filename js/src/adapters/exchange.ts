// The questions that a memory's adapters have sent on and not yet had answered. A question's context is
// held until then, because a tool loop asks several times, and the model's reasoning is bound to it.

import type { Memory } from "../memory.js";
import type { Context } from "../types.js";
import { joined } from "./format.js";
import type { Options } from "./options.js";

export interface Exchange {
  thread: string | undefined;
  question: string;
  /** The id of the question's turn. */
  turn: string;
  header: string;
  notes: boolean;
  context: Context;
  /** The tokens of the tool steps of the exchange before, if that goes as the caller has it. */
  previous: number | undefined;
  /** The text of its own tool steps so far, and how many of their messages were made under another context. */
  said: string;
  stale: number;
}

/** A reply, or as much of one as came. */
export interface Reply {
  text: string;
  complete: boolean;
}

/** A request that fails is never answered, so only the newest are kept. */
const KEPT = 64;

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

  /** The ids of the questions in hand. */
  get questions(): string[] {
    return this.#open.map((exchange) => exchange.turn);
  }

  find(thread: string | undefined, question: string): Exchange | undefined {
    return this.#open.find((exchange) => exchange.thread === thread && exchange.question === question);
  }

  /** Overlapping requests `start` one at a time, since each compares its messages with what is stored. */
  begin(start: () => Promise<Exchange>): Promise<Exchange> {
    const begun = this.#last.then(async () => {
      const exchange = await start();
      const earlier = this.find(exchange.thread, exchange.question);
      this.#open = [exchange, ...this.#open.filter((other) => other !== earlier)].slice(0, KEPT);
      return exchange;
    });
    this.#last = begun.catch(() => {});
    return begun;
  }

  /** Records the reply, once. One that was cut off is kept, but yields no units. */
  async finish(exchange: Exchange, reply: Reply, isSure = true): Promise<void> {
    if (!this.#open.includes(exchange)) return;
    this.#open = this.#open.filter((other) => other !== exchange);
    const text = joined([exchange.said, reply.text]);
    await this.#add({ ...reply, text }, exchange, isSure ? exchange.turn : undefined);
  }

  /** For a caller who does not say which question a reply belongs to: it answers its thread's newest, once. */
  async finishNewest(source: object, reply: Reply, options: Options): Promise<void> {
    if (this.#recorded.has(source)) return;
    this.#recorded.add(source);
    const inThread = this.#open.find(({ thread }) => thread === options.thread);
    const newest = inThread ?? (options.thread === undefined ? this.#open[0] : undefined);
    await (newest ? this.finish(newest, reply, newest.thread !== undefined) : this.#add(reply, options));
  }

  async #add(
    reply: Reply,
    { thread, notes }: Pick<Exchange, "thread" | "notes">,
    answers?: string,
  ): Promise<void> {
    const turn = { role: "assistant", content: reply.text, partial: !reply.complete, thread, answers };
    const hasNotes = notes || this.#memory.assist.asksForNotes;
    if (reply.text.trim()) await this.#memory.internals.add([turn], hasNotes);
  }
}

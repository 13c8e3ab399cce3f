// What every adapter can be told.

import * as check from "../check.js";
import type { Memory } from "../memory.js";

export interface AdapterOptions {
  /** Which of the user's chats this is. */
  thread?: string | undefined;
  /** Says that every call has the chat's whole history, so that an edit of its first message can be told from a new one. */
  wholeHistory?: boolean | undefined;
  /** Asks the model for hidden notes on the lesson, from which `progress()` comes, and takes them out of its reply. */
  notes?: boolean | undefined;
  /** Keeps what tools give, for later questions to recall. */
  storeTools?: boolean | undefined;
  /** Counts tools' calls and results in the budget. The context makes room for them, and the longest are cut. */
  countTools?: boolean | undefined;
}

/** @internal */
export const ADAPTER_OPTIONS: check.Known<AdapterOptions> = {
  thread: true,
  wholeHistory: true,
  notes: true,
  storeTools: true,
  countTools: true,
};

/** @internal */
export function checked({ thread, ...flags }: AdapterOptions) {
  const flag = (name: keyof typeof flags) => check.flag(name, flags[name] ?? false);
  return {
    thread: check.optional(thread, (thread) => check.name("thread", thread)),
    wholeHistory: flag("wholeHistory"),
    notes: flag("notes"),
    storeTools: flag("storeTools"),
    countTools: flag("countTools"),
  };
}

/** @internal */
export type Options = ReturnType<typeof checked>;

/** @internal Checks the first and the last argument, which every adapter's calls have. */
export function optionsOf<T extends object>(
  where: string,
  memory: Memory,
  options: T | undefined,
  known: check.Known<T>,
): Partial<T> {
  // It may be from the package's other build, by `require` or `import`, and so not of this class.
  if (!memory?.internals) throw check.invalid("memory", "what `await Memory.open()` gives", memory);
  return check.options(where, options, known);
}

/** @internal */
export function checkStream(stream: AsyncIterable<unknown>): void {
  if (!stream?.[Symbol.asyncIterator]) {
    throw check.invalid("stream", "an awaited stream; a whole reply goes to remember", stream);
  }
}

/** @internal `parts` is the field that only a whole reply has. */
export function checkReply<T>(reply: T, parts: keyof T): void {
  if (reply?.[parts] == null) {
    throw check.invalid("reply", "an awaited whole reply; a stream goes to rememberStream", reply);
  }
}

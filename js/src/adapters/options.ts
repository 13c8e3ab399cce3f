// What every adapter can be told.

import * as check from "../check.js";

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

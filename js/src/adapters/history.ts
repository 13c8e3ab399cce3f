// Brings a thread into step with the caller's messages, which may be its whole history or only what is new.
// They may show that a reply was broken off, that another is wanted, or that an earlier message was edited.

import type { Memory } from "../memory.js";
import type { Role, Turn } from "../types.js";
import { type Format, joined, partsOf, type Run, spoken } from "./format.js";
import type { Options } from "./options.js";

/** The setting which says that a caller's earlier history has had its one chance to be taken in. */
const STARTED = "wengu.adapter";
/**
 * The setting that has the turn since which each question came with the history before it. With no threads, what
 * was said before that may be of another chat.
 */
const UNBROKEN = "wengu.adapter/unbroken";
/** How many of the newest turns are compared with the caller's messages: at first, and in looking for an edit. */
const COMPARED = 16;
const SEARCHED = 2000;

interface Said {
  role: Role;
  content: string;
}

/** Neighbouring turns of one role. */
interface Stored extends Said {
  turns: Turn[];
}

/** Records the question that ends `runs`, unless it is there already, and returns the id of its turn. */
export async function recordQuestion<M extends object>(
  memory: Memory,
  format: Format<M>,
  runs: Run<M>[],
  options: Options,
): Promise<string> {
  const { thread } = options;
  const [earlier, question] = [runs.slice(0, -1), runs.at(-1) as Run<M>];
  const toTurn = (role: Role, content: string, messages: M[]) => {
    const parts = memory.internals.keepsPhotos ? messages.flatMap(partsOf) : [];
    return { role, content, thread, photos: parts.flatMap((part) => format.photoOf(part) ?? []) };
  };
  const read = async (last = COMPARED) => grouped(await memory.internals.turnsOf(thread, last));

  let stored = await read();
  if (await isNew(memory, thread, stored)) {
    await memory.add(
      earlier.filter((run) => run.content).map((run) => toTurn(run.role, run.content, run.messages)),
    );
    stored = await read();
  }

  // A reply that the caller broke off was never recorded, but what it kept is now in its history.
  const kept = earlier.at(-1);
  if (kept?.content && stored.at(-1)?.role === "user" && repeats(stored.at(-1), earlier.at(-2))) {
    await memory.add({ role: "assistant", content: kept.content, partial: true, thread });
    stored = await read();
  }

  let standing = isRegeneration(stored, earlier, question) ? stored.length - 1 : undefined;
  if (standing === undefined && mayBeEdit(stored, earlier, options)) {
    stored = await read(SEARCHED);
    standing = await beforeEdit(memory, stored, earlier, options);
    if (standing !== undefined && repeats(stored[standing], question)) standing++;
  }
  for (const { id } of stored
    .splice(standing ?? Infinity)
    .flatMap((run) => run.turns)
    .reverse()) {
    await memory.retract(id);
  }
  if (thread === undefined) await noteUnbroken(memory, stored, earlier);

  // After a failed request, or for another reply, the question is already there.
  const fresh = question.messages.map((message) => toTurn("user", spoken(message), [message]));
  const asked = stored.at(-1)?.role === "user" ? (stored.at(-1)?.turns ?? []) : [];
  const endsAsked = (length: number) =>
    fresh.slice(0, length).every((said, i) => repeats(asked.at(i - length), said));
  const known = fresh.findLastIndex((_, i) => endsAsked(i + 1)) + 1;
  const { turns } = await memory.add(fresh.slice(known));
  return turns.at(-1) ?? (asked.at(-1) as Turn).id;
}

/** The stored turns of a thread's last exchange but the question's own. */
export async function lastExchange(memory: Memory, thread: string | undefined): Promise<Stored[]> {
  return grouped(await memory.internals.turnsOf(thread, COMPARED)).slice(-3, -1);
}

export function repeats(stored: Said | undefined, said: Said | undefined): boolean {
  return (
    !!stored && stored.role === said?.role && stored.content.trim() === said.content.trim().toWellFormed()
  );
}

/** Only a new chat takes in the history that it comes with. Later on, that would bring back what was forgotten. */
async function isNew(memory: Memory, thread: string | undefined, stored: Stored[]): Promise<boolean> {
  if (thread !== undefined) return stored.length === 0 && !(await memory.internals.hasHadThread(thread));
  if ((await memory.get(STARTED)) !== undefined) return false;
  await memory.set(STARTED, "1");
  return stored.length === 0;
}

/** Whether the caller is asking for another reply to the last question, and not asking it anew. */
function isRegeneration(stored: Stored[], earlier: Said[], question: Said): boolean {
  if (!repeats(stored.at(-2), question)) return false;
  const before = sharedEnd(stored.slice(0, -2), earlier);
  // The question alone proves nothing, since "yes" can be said twice, unless it is the first or its reply broke off.
  const isTelling = before > 0 || stored.length === 2 || stored.at(-1)?.turns.at(-1)?.partial === true;
  return isTelling && before >= sharedEnd(stored, earlier);
}

/** Whether the caller's history stops short of the thread's end. */
function mayBeEdit(stored: Stored[], earlier: Said[], { wholeHistory }: Options): boolean {
  if (earlier.length === 0) return wholeHistory && stored.length > 0;
  return sharedEnd(stored, earlier) < Math.min(earlier.length, stored.length);
}

/** How many of the stored runs the caller's history has, if it is a start of the thread. The rest are to go. */
async function beforeEdit(
  memory: Memory,
  stored: Stored[],
  earlier: Said[],
  { thread, wholeHistory }: Options,
): Promise<number | undefined> {
  if (earlier.length === 0) return 0;
  const isEndOfHistory = (length: number) => {
    const shared = sharedEnd(stored, earlier, length);
    // The caller's may go further back than the memory does.
    return shared === earlier.length || (shared === length && shared >= 4);
  };
  const length = stored.findLastIndex((_, i) => isEndOfHistory(i + 1)) + 1;
  if (length === 0) return undefined;
  if (thread !== undefined || wholeHistory) return length;

  // With no threads, a question that has no reply yet may be another request's.
  const unbroken = await memory.get(UNBROKEN);
  const isOfThisChat =
    unbroken && !stored.slice(length).some(({ turns }) => turns.some(({ id }) => id === unbroken));
  return isOfThisChat && stored.length > length + 1 ? length : undefined;
}

async function noteUnbroken(memory: Memory, stored: Stored[], earlier: Said[]): Promise<void> {
  const answered = stored.at(-1)?.role === "user" ? stored.slice(0, -1) : stored;
  const since = (await memory.get(UNBROKEN)) ?? "";
  const now = sharedEnd(answered, earlier) > 0 ? since || (answered.at(-1)?.turns.at(-1)?.id ?? "") : "";
  if (now !== since) await memory.set(UNBROKEN, now);
}

/** How many runs the first `length` stored ones and the caller's share at their ends. What is forgotten fits anything. */
function sharedEnd(stored: Stored[], said: Said[], length = stored.length): number {
  for (let n = 0; ; n++) {
    const [ours, theirs] = [stored[length - 1 - n], said.at(-1 - n)];
    const isForgotten = ours?.role === theirs?.role && ours?.turns.some((turn) => turn.erased);
    if (!isForgotten && !repeats(ours, theirs)) return n;
  }
}

function grouped(turns: Turn[]): Stored[] {
  const runs: Stored[] = [];
  for (const turn of turns) {
    const run = runs.at(-1);
    if (run?.role === turn.role) {
      run.content = joined([run.content, turn.content]);
      run.turns.push(turn);
    } else {
      runs.push({ role: turn.role, content: turn.content, turns: [turn] });
    }
  }
  return runs;
}

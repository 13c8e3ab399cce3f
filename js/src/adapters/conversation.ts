// What every adapter does, whatever its library's messages look like: record the question once, put the
// assembled context in place of the history, and record the reply.

import type { Memory } from "../memory.js";
import type { Role, Turn } from "../types.js";
import { Exchanges, joined } from "./exchange.js";

/** In every library, a message's content is a string or a list of typed parts. */
interface Message {
  content?: string | readonly Part[] | null;
}

interface Part {
  type: string;
}

/** What differs between libraries. */
export interface Format<M> {
  /** `tool` is any message that is not speech, such as a tool's result. */
  role(message: M): Role | "system" | "tool";
  create(role: Role, content: string | Part[]): M;
  /** A copy of a message with other content. */
  replace(message: M, content: Part[]): M;
}

export interface Prompt<M> {
  system: string;
  /** What stays the same from one request to the next. A cache breakpoint belongs at its end. */
  history: M[];
  /** The question, followed by the tool calls and results that it has led to so far. */
  current: M[];
  /** Records the model's last step as the reply. */
  finish(text: string, complete: boolean): Promise<void>;
}

/** A run of messages that the memory knows as one turn: a question, or a reply with its tool steps. */
interface Run<M> {
  role: Role;
  content: string;
  messages: M[];
}

/** Stands for a message that is only an image or a file. */
const NO_TEXT = "[attachment]";
/** The setting which says that a caller's earlier history has had its one chance to be taken in. */
const STARTED = "wengu.adapter";
/** How many of the newest turns are compared with the caller's messages. */
const COMPARED = 8;

/** Records what is new in `messages`, and returns what to send instead of them. */
export async function prepare<M extends Message>(
  memory: Memory,
  format: Format<M>,
  messages: readonly M[],
  system = "",
): Promise<Prompt<M>> {
  const instructions = messages.filter((message) => format.role(message) === "system");
  const header = joined([memory.system, system, ...instructions.map(textOf)]);
  const runs = toRuns(format, messages);
  const steps = runs.at(-1)?.role === "assistant" ? runs.pop() : undefined;
  const question = runs.at(-1);
  if (!question)
    return { system: header, history: [], current: steps?.messages ?? [], finish: async () => {} };

  const exchanges = Exchanges.of(memory);
  const exchange =
    (steps && exchanges.find(question.content)) ??
    (await exchanges.begin(question.content, header, async () => {
      // A reply that the caller broke off was never recorded, but what it kept is now in its history.
      const [asked, kept] = runs.slice(-3, -1);
      const unanswered = exchanges.find(asked?.content);
      if (kept && unanswered) {
        unanswered.said = "";
        await exchanges.finish(unanswered, kept.content, false);
      }
      await recordQuestion(memory, runs);
    }));
  exchange.said = steps?.content ?? "";
  const { context } = exchange;

  const earlier = context.messages.slice(0, -1);
  const history = earlier.map(({ role, content }) => format.create(role, content));
  // A follow-up is often about the image or the tool result just before it. An exchange goes as the
  // caller has it only if the memory would send the same words, so forgotten text stays out.
  const previous = runs.slice(-3, -1);
  if (previous.length === 2 && endsWith(earlier, previous)) {
    history.splice(-2, 2, ...previous.flatMap((run) => run.messages).map((m) => withoutReasoning(format, m)));
  }
  const attachments = question.messages.flatMap((message) =>
    partsOf(message).filter(({ type }) => type !== "text"),
  );
  const text = { type: "text", text: context.messages.at(-1)?.content ?? "" };
  const asked = attachments.length
    ? format.create("user", [...attachments, text])
    : format.create("user", text.text);
  return {
    system: context.system,
    history,
    current: [asked, ...(steps?.messages ?? [])],
    finish: (reply, complete) => exchanges.finish(exchange, reply, complete),
  };
}

/** The text of a message, without its images, reasoning and tool calls. */
export function textOf(message: Message): string {
  if (typeof message.content === "string") return message.content;
  return partsOf(message)
    .map((part) => (part.type === "text" && "text" in part ? part.text : ""))
    .join("");
}

function partsOf({ content }: Message): readonly Part[] {
  return typeof content === "string" ? [] : (content ?? []);
}

/** Providers refuse reasoning that is replayed after a changed history. */
function withoutReasoning<M extends Message>(format: Format<M>, message: M): M {
  const kept = partsOf(message).filter(({ type }) => !/reasoning|thinking/.test(type));
  return kept.length === partsOf(message).length ? message : format.replace(message, kept);
}

function toRuns<M extends Message>(format: Format<M>, messages: readonly M[]): Run<M>[] {
  const runs: Run<M>[] = [];
  for (const message of messages) {
    const kind = format.role(message);
    if (kind === "system") continue;
    const role = kind === "user" ? "user" : "assistant";
    const text = kind === "tool" ? "" : kind === "user" ? spoken(message) : textOf(message);
    const run = runs.at(-1);
    if (run?.role === role) {
      run.content = joined([run.content, text]);
      run.messages.push(message);
    } else {
      runs.push({ role, content: joined([text]), messages: [message] });
    }
  }
  return runs;
}

async function recordQuestion(memory: Memory, runs: Run<Message>[]): Promise<void> {
  const turns = await memory.turns({ last: COMPARED });
  const fresh = (runs.at(-1)?.messages ?? []).map((m) => ({ role: "user" as const, content: spoken(m) }));

  // Callers go on sending their whole history. Only a new memory takes it in: later on, that would
  // bring back what has been forgotten.
  if ((await memory.get(STARTED)) === undefined) {
    if (turns.length === 0) await memory.add(runs.slice(0, -1).filter((run) => run.content));
    await memory.set(STARTED, "1");
  }

  const reply = turns.at(-1);
  if (reply?.role === "assistant" && isRegeneration(turns, runs)) {
    await memory.retract(reply.id);
    turns.pop();
  }
  // After a failed request, the question is already there.
  const known = fresh.findLastIndex((_, i) => endsWith(turns, fresh.slice(0, i + 1)));
  await memory.add(fresh.slice(known + 1));
}

/** Whether the caller is asking for another reply to the last question, and not asking it anew. */
function isRegeneration(turns: Turn[], runs: Said[]): boolean {
  const again = sharedEnd(turns.slice(0, -1), runs);
  const onward = sharedEnd(turns, runs.slice(0, -1));
  // The question alone proves nothing, unless its reply was cut off: "yes" can be said twice.
  return again > onward && (again > 1 || turns.at(-1)?.partial === true);
}

type Said = { role: Role; content: string };

/** How many turns two lists have in common at their ends. */
function sharedEnd(a: readonly Said[], b: readonly Said[]): number {
  for (let n = 0; ; n++) {
    const [x, y] = [a.at(-1 - n), b.at(-1 - n)];
    if (!x || !y || x.role !== y.role || x.content.trim() !== y.content.trim().toWellFormed()) return n;
  }
}

const endsWith = (list: readonly Said[], end: readonly Said[]) => sharedEnd(list, end) === end.length;

const spoken = (message: Message) => joined([textOf(message)]) || NO_TEXT;

// What every adapter does, whatever its library's messages look like: record the question once, put the
// assembled context in place of the history, and record the reply.

import * as check from "../check.js";
import type { Memory } from "../memory.js";
import type { Context, Message } from "../types.js";
import { fitSteps, sizeOfTools } from "./budget.js";
import { type Exchange, Exchanges, type Reply } from "./exchange.js";
import { type Format, isText, joined, partsOf, type Run, resultsIn, textOf, toRuns } from "./format.js";
import { lastExchange, recordQuestion, repeats } from "./history.js";
import { withoutNotes } from "./notes.js";
import type { Options } from "./options.js";
import { isMemoryTool } from "./tools.js";

export interface Prompt<M> {
  system: string;
  /** What stays the same from one request to the next. A cache breakpoint belongs at its end. */
  history: M[];
  /** The question, followed by the tool calls and results that it has led to so far. */
  current: M[];
  /** Records the model's last step as the reply. */
  finish(reply: Reply): Promise<void>;
}

/** Of a longer result, the rest is not kept. No character takes more than three bytes of a turn's limit. */
const RESULT_LENGTH = 2 ** 18;
/** The photos of this many earlier turns are sent again. */
const TURNS_WITH_PHOTOS = 4;

/** Records what is new in `messages`, and returns what to send instead of them. */
export async function prepare<M extends object>(
  memory: Memory,
  format: Format<M>,
  messages: readonly M[],
  options: Options,
  system = "",
): Promise<Prompt<M>> {
  for (const message of check.list("messages", messages)) check.object("a message", message);
  const instructions = messages.filter((message) => format.role(message) === "system");
  const header = joined([memory.system, system, ...instructions.map(textOf)]);
  const runs = toRuns(format, messages);
  const steps = runs.at(-1)?.role === "assistant" ? runs.pop() : undefined;
  const question = runs.at(-1);
  if (!question)
    return { system: header, history: [], current: steps?.messages ?? [], finish: async () => {} };

  const exchanges = Exchanges.of(memory);
  const exchange =
    (steps && exchanges.find(options.thread, question.content)) ??
    (await exchanges.begin(() => start(memory, format, runs, header, options)));
  exchange.said = steps?.content ?? "";
  let taken = steps?.messages ?? [];
  if (options.storeTools) await storeResults(memory, format, exchange, taken);
  if (options.countTools) taken = await fitSteps(memory, format, exchange, taken);
  taken = taken.flatMap((step, i) => (i < exchange.stale ? (format.withoutReasoning(step) ?? []) : step));

  const { context } = exchange;
  const photos = await earlierPhotos(memory, exchange);
  const create = ({ role, content }: Message, i: number, own: Run<M>["messages"] = []) => {
    const attached = [
      ...(photos.get(i) ?? []).map(format.photo),
      ...own.flatMap(partsOf).filter((it) => !isText(it)),
    ];
    const text = { type: "text", text: content };
    return format.create(role, attached.length > 0 ? [...attached, text] : content);
  };
  const history = context.messages.slice(0, -1).map((message, i) => create(message, i));
  if (exchange.previous !== undefined)
    history.splice(-2, 2, ...asTheCallerHasIt(memory, format, runs, context));
  const asked = create(context.messages.at(-1) as Message, context.messages.length - 1, question.messages);
  return {
    system: context.system,
    history,
    current: [asked, ...taken],
    finish: (reply) => exchanges.finish(exchange, reply),
  };
}

async function start<M extends object>(
  memory: Memory,
  format: Format<M>,
  runs: Run<M>[],
  system: string,
  options: Options,
): Promise<Exchange> {
  const { budget, contextFor, isShared } = memory.internals;
  const { thread, notes, countTools } = options;
  if (isShared) await memory.refresh();
  const turn = await recordQuestion(memory, format, runs, options);
  const header = notes ? system + memory.assist.notesHeader : system;
  const context = await contextFor(turn, header, budget);

  // A follow-up is often about the image or the tool result just before it. That exchange goes as the caller has
  // it only if the memory would send the same words, and it did not search the memory, so forgotten text stays out.
  const [before, stored] = [runs.slice(-3, -1), await lastExchange(memory, thread)];
  const messages = before.flatMap((run) => run.messages);
  const isSent = ({ content }: Run<M>, i: number) =>
    context.messages.at(i - 3)?.content.includes(content.trim());
  const isSame = before.length === 2 && before.every((run, i) => repeats(stored[i], run) && isSent(run, i));
  const size = countTools ? await sizeOfTools(memory, format, messages) : 0;
  const isWhole = stored.every(({ turns }) => turns.every((it) => !it.partial));
  const passes =
    isSame && isWhole && !resultsIn(format, messages).some(isMemoryTool) && context.tokens + size <= budget;
  const question = runs.at(-1)?.content ?? "";
  return {
    thread,
    question,
    turn,
    header,
    notes,
    context,
    previous: passes ? size : undefined,
    said: "",
    stale: 0,
  };
}

/** The exchange before the question. Its reply keeps its note, or the model would learn to write none. */
function asTheCallerHasIt<M extends object>(
  memory: Memory,
  format: Format<M>,
  runs: Run<M>[],
  context: Context,
): M[] {
  const messages = runs.slice(-3, -1).flatMap((run) => run.messages);
  const sent = messages.flatMap((message) => format.withoutReasoning(message) ?? []);
  const [reply, last] = [context.messages.at(-2)?.content ?? "", sent.at(-1)];
  const note = reply.slice(withoutNotes(memory, reply).length);
  const isSpeech = last && format.role(last) === "assistant" && format.calls(last).length === 0;
  return note.trim() && isSpeech ? sent.with(-1, format.create("assistant", textOf(last) + note)) : sent;
}

async function storeResults<M>(
  memory: Memory,
  format: Format<M>,
  { turn }: Exchange,
  steps: M[],
): Promise<void> {
  for (const [i, result] of resultsIn(format, steps).entries()) {
    // What the memory's own tools give is in it already, and a copy could outlive forgetting.
    if (!result.text.trim() || isMemoryTool(result)) continue;
    const id = `${turn.slice(0, 128)}/${i}/${result.id.slice(0, 128)}`;
    await memory.addToolResult({
      question: turn,
      tool: result.name,
      content: result.text.slice(0, RESULT_LENGTH),
      id,
    });
  }
}

/**
 * By the position of a message: the stored photos of the recent turns, each with its turn, and those of the problem
 * in hand, with the question.
 */
async function earlierPhotos(
  memory: Memory,
  { context, thread, turn }: Exchange,
): Promise<Map<number, string[]>> {
  const photos = new Map<number, string[]>();
  if (!memory.internals.keepsPhotos) return photos;
  const sourcesOf = (...reasons: string[]) =>
    context.report.included
      .filter((it) => reasons.includes(it.reason))
      .map(({ id }) => id.replace(/:[\d-]+$/, ""));
  const [recent, inHand] = [sourcesOf("recent"), sourcesOf("topic", "pinned")];
  const turns = await memory.internals.turnsOf(thread, recent.length + 1);
  const last = context.messages.length - 1;

  // Neighbouring turns of one role are one message.
  const places: [source: string, message: number][] = [];
  let [message, role] = [last, "user"];
  for (const earlier of turns.reverse().filter(({ id, content }) => recent.includes(id) && content)) {
    if (earlier.role !== role) [message, role] = [message - 1, earlier.role];
    places.push([earlier.id, message]);
  }
  for (const id of new Set(inHand)) if (id !== turn && !recent.includes(id)) places.push([id, last]);

  let left = TURNS_WITH_PHOTOS;
  for (const [id, position] of places) {
    const urls = left > 0 ? await memory.photos(id) : [];
    if (urls.length > 0) {
      photos.set(position, [...urls, ...(photos.get(position) ?? [])]);
      left--;
    }
  }
  return photos;
}

// Counts tools' calls and results in the budget, for a caller who asks for that.

import type { Memory } from "../memory.js";
import type { Exchange } from "./exchange.js";
import { type Format, resultsIn, textOf } from "./format.js";

const CUT = " […]";
/** No tokenizer fits more characters into a token. */
const LONGEST_TOKEN = 64;

/** The tokens of these messages' calls and results. */
export function sizeOfTools<M>(memory: Memory, format: Format<M>, messages: readonly M[]): Promise<number> {
  const tools = resultsIn(format, messages);
  return memory.internals.count(
    tools.flatMap(({ name, input, text }) => [JSON.stringify([name, input]), text]),
  );
}

/**
 * Makes an exchange's context and its tool steps fit the budget together, and returns the steps to send. The context
 * gives way first, down to a quarter of the room that it had. Then the longest results are cut.
 */
export async function fitSteps<M extends object>(
  memory: Memory,
  format: Format<M>,
  exchange: Exchange,
  steps: M[],
): Promise<M[]> {
  const { budget, count, contextFor } = memory.internals;
  const speech = await count(steps.filter((step) => format.role(step) !== "tool").map(textOf));
  const sizeOf = async (messages: M[]) => speech + (await sizeOfTools(memory, format, messages));
  const cutTo = (length: number) =>
    steps.map((step) =>
      format.mapResults(step, (text) =>
        text.length > length ? text.slice(0, length).toWellFormed() + CUT : text,
      ),
    );

  let [short, long] = [0, budget * LONGEST_TOKEN];
  const needed = await sizeOf(cutTo(long));
  if (exchange.context.tokens + (exchange.previous ?? 0) + needed <= budget) return steps;

  const { layers, included } = exchange.context.report;
  const least = layers.header + (included.find(({ reason }) => reason === "question")?.tokens ?? 0);
  const room = Math.max(budget - needed, least + Math.floor((budget - least) / 4));
  exchange.context = await contextFor(exchange.turn, exchange.header, room);
  exchange.previous = undefined;
  exchange.stale = steps.length;
  if (exchange.context.tokens + needed <= budget) return steps;

  while (long - short > 1) {
    const length = Math.floor((short + long) / 2);
    if (exchange.context.tokens + (await sizeOf(cutTo(length))) <= budget) short = length;
    else long = length;
  }
  return cutTo(short);
}

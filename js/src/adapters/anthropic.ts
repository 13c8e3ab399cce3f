// `wengu/anthropic`: requests for the Messages API of `@anthropic-ai/sdk`.

import type { Message, MessageParam, TextBlockParam } from "@anthropic-ai/sdk/resources/messages";
import type { Memory } from "../memory.js";
import { type Format, prepare, textOf } from "./conversation.js";
import { Exchanges } from "./exchange.js";

const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

const format: Format<MessageParam> = {
  // Tools' results travel in user messages.
  role: ({ role, content }) =>
    typeof content !== "string" && content.some((block) => block.type === "tool_result") ? "tool" : role,
  create: (role, content) => ({ role, content }) as MessageParam,
  replace: (message, content) => ({ ...message, content }) as MessageParam,
};

/**
 * Records the question that ends `messages`, and returns the `system` and `messages` to send, with a
 * cache breakpoint before the question. `messages` may be the whole history or only what is new.
 *
 * @example
 * const prompt = await withMemory(memory, [{ role: "user", content: question }]);
 * const reply = await client.messages.create({ model, max_tokens: 1024, ...prompt });
 * await remember(memory, reply);
 */
export async function withMemory(
  memory: Memory,
  messages: readonly MessageParam[],
  options?: { /** Instructions to add to the memory's own. */ system?: string },
): Promise<{ system?: TextBlockParam[]; messages: MessageParam[] }> {
  const { system, history, current } = await prepare(memory, format, messages, options?.system);
  const last = history.pop();
  return {
    ...(system && { system: [{ type: "text", text: system, ...(!last && BREAKPOINT) }] }),
    messages: [...history, ...(last ? [withBreakpoint(last)] : []), ...current],
  };
}

/** Records the reply. A message that calls tools is not the reply yet, and is passed over. */
export async function remember(
  memory: Memory,
  reply: Pick<Message, "content" | "stop_reason">,
): Promise<void> {
  if (reply.stop_reason === "tool_use" || reply.stop_reason === "pause_turn") return;
  await Exchanges.of(memory).finishNewest(
    reply,
    textOf(reply),
    reply.stop_reason === "end_turn" || reply.stop_reason === "stop_sequence",
  );
}

function withBreakpoint({ role, content }: MessageParam): MessageParam {
  const blocks = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
  const marked = blocks.map((block, i) => (i === blocks.length - 1 ? { ...block, ...BREAKPOINT } : block));
  return { role, content: marked } as MessageParam;
}

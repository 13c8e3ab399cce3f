// `wengu/openai`: requests for the Chat Completions API of the `openai` package.

import type { ChatCompletion, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { Memory } from "../memory.js";
import { type Format, prepare } from "./conversation.js";
import { Exchanges } from "./exchange.js";

type Message = ChatCompletionMessageParam;

const format: Format<Message> = {
  role: ({ role }) => (role === "developer" ? "system" : role === "function" ? "tool" : role),
  create: (role, content) => ({ role, content }) as Message,
  replace: (message, content) => ({ ...message, content }) as Message,
};

/**
 * Records the question that ends `messages`, and returns the messages to send in their place.
 * `messages` may be the whole history or only what is new.
 *
 * @example
 * const messages = await withMemory(memory, [{ role: "user", content: question }]);
 * const completion = await client.chat.completions.create({ model, messages });
 * await remember(memory, completion);
 */
export async function withMemory(memory: Memory, messages: readonly Message[]): Promise<Message[]> {
  const { system, history, current } = await prepare(memory, format, messages);
  const role = messages.some((message) => message.role === "developer") ? "developer" : "system";
  return [...(system ? [{ role, content: system } as const] : []), ...history, ...current];
}

/** Records the reply. A completion that calls tools is not the reply yet, and is passed over. */
export async function remember(memory: Memory, completion: Pick<ChatCompletion, "choices">): Promise<void> {
  const [choice] = completion.choices;
  if (!choice || choice.message.tool_calls?.length) return;
  await Exchanges.of(memory).finishNewest(
    choice.message,
    choice.message.content ?? "",
    choice.finish_reason === "stop",
  );
}

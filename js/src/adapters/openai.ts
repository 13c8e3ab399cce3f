// `wengu/openai`: requests for the Chat Completions API of the `openai` package.

import type {
  ChatCompletion,
  ChatCompletionChunk,
  ChatCompletionContentPartImage,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import type { Memory } from "../memory.js";
import { prepare } from "./conversation.js";
import { Exchanges } from "./exchange.js";
import { type Format, isReasoning, mapTexts, partsOf } from "./format.js";
import { Streamed, shown } from "./notes.js";
import {
  ADAPTER_OPTIONS,
  type AdapterOptions,
  checked,
  checkReply,
  checkStream,
  optionsOf,
} from "./options.js";

export type { AdapterOptions };

type Message = ChatCompletionMessageParam;

/** The setting which says that the model's replies have `reasoning_content`. */
const REASONS = "wengu.adapter/reasoning";

const format: Format<Message> = {
  role: ({ role }) => (role === "developer" ? "system" : role === "function" ? "tool" : role),
  create: (role, content) => ({ role, content }) as Message,
  withoutReasoning: (message) =>
    partsOf(message).some(isReasoning)
      ? ({ ...message, content: partsOf(message).filter((part) => !isReasoning(part)) } as Message)
      : message,
  calls: (message) =>
    (message.role === "assistant" ? (message.tool_calls ?? []) : []).map((call) =>
      call.type === "custom"
        ? { id: call.id, ...call.custom }
        : { id: call.id, name: call.function.name, input: call.function.arguments },
    ),
  mapResults: (message, change) =>
    message.role === "tool"
      ? { ...message, content: mapTexts(message.content, (text) => change(text, message.tool_call_id)) }
      : message,
  photoOf: (part) => (part as Partial<ChatCompletionContentPartImage>).image_url?.url,
  photo: (url) => ({ type: "image_url", image_url: { url } }),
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
export async function withMemory(
  memory: Memory,
  messages: readonly Message[],
  options?: AdapterOptions,
): Promise<Message[]> {
  const given = checked(optionsOf("withMemory", memory, options, ADAPTER_OPTIONS));
  const { system, history, current } = await prepare(memory, format, messages, given);
  const role = messages.some((message) => message.role === "developer") ? "developer" : "system";
  // DeepSeek refuses an earlier reply that lacks this field, and some other providers one that has it.
  const needsField = messages.some(reasons) || (await memory.get(REASONS));
  const earlier = history.map((it) =>
    needsField && it.role === "assistant" ? { reasoning_content: "", ...it } : it,
  );
  return [...(system ? [{ role, content: system } as const] : []), ...earlier, ...current];
}

/**
 * Records the reply, and returns a copy of the completion without its notes. One that calls tools is not the reply
 * yet, and is passed over. `options` are those that `withMemory` was given.
 */
export async function remember<Completion extends Pick<ChatCompletion, "choices">>(
  memory: Memory,
  completion: Completion,
  options?: AdapterOptions,
): Promise<Completion> {
  const given = checked(optionsOf("remember", memory, options, ADAPTER_OPTIONS));
  checkReply(completion, "choices");
  const [choice] = completion.choices;
  if (choice && !choice.message.tool_calls?.length) {
    const reply = { text: choice.message.content ?? "", complete: choice.finish_reason === "stop" };
    await Exchanges.of(memory).finishNewest(choice.message, reply, given);
    await noteReasoning(memory, reasons(choice.message));
  }
  const hidden = ({ message }: ChatCompletion.Choice) => ({
    ...message,
    content: shown(memory, message.content),
  });
  return {
    ...completion,
    choices: completion.choices.map((choice) => ({ ...choice, message: hidden(choice) })),
  };
}

/** The same for a stream of one choice, whose chunks it passes on. A reply that breaks off is kept as far as it came. */
export async function* rememberStream(
  memory: Memory,
  stream: AsyncIterable<ChatCompletionChunk>,
  options?: AdapterOptions,
): AsyncGenerator<ChatCompletionChunk> {
  const given = checked(optionsOf("rememberStream", memory, options, ADAPTER_OPTIONS));
  checkStream(stream);
  const reply = new Streamed(memory);
  let [complete, continues, hasReasoned] = [false, false, false];
  function pass(choice: ChatCompletionChunk.Choice): ChatCompletionChunk.Choice {
    const { delta, finish_reason } = choice;
    complete ||= finish_reason === "stop";
    continues ||= Boolean(delta?.tool_calls?.length);
    hasReasoned ||= reasons(delta ?? {});
    const content = reply.push(delta?.content ?? "") + (finish_reason ? reply.rest() : "");
    return content || delta?.content ? { ...choice, delta: { ...delta, content } } : choice;
  }
  try {
    for await (const chunk of stream) yield { ...chunk, choices: chunk.choices.map(pass) };
  } finally {
    if (!continues) await Exchanges.of(memory).finishNewest(reply, { text: reply.text, complete }, given);
    if (complete) await noteReasoning(memory, hasReasoned);
  }
}

const reasons = (message: object) =>
  "reasoning_content" in message && typeof message.reasoning_content === "string";

/** A caller who passes only the newest message never shows it again. */
async function noteReasoning(memory: Memory, hasReasoned: boolean): Promise<void> {
  if (hasReasoned !== Boolean(await memory.get(REASONS))) await memory.set(REASONS, hasReasoned ? "1" : "");
}

// `wengu/anthropic`: requests for the Messages API of `@anthropic-ai/sdk`.

import type {
  ContentBlockParam,
  ImageBlockParam,
  Message,
  MessageParam,
  RawMessageStreamEvent,
  TextBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type * as check from "../check.js";
import type { Memory } from "../memory.js";
import { prepare } from "./conversation.js";
import { Exchanges } from "./exchange.js";
import { type Format, inline, isReasoning, mapTexts, textOf } from "./format.js";
import { Streamed, shown } from "./notes.js";
import {
  ADAPTER_OPTIONS,
  type AdapterOptions,
  checked,
  checkReply,
  checkStream,
  type Options,
  optionsOf,
} from "./options.js";

export interface AnthropicOptions extends AdapterOptions {
  /** Instructions to add to the memory's own. */
  system?: string | undefined;
}

const OPTIONS: check.Known<AnthropicOptions> = { ...ADAPTER_OPTIONS, system: true };
const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;

const blocksOf = ({ content }: MessageParam): ContentBlockParam[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const format: Format<MessageParam> = {
  // Tools' results travel in user messages.
  role: (message) => (blocksOf(message).some(({ type }) => type === "tool_result") ? "tool" : message.role),
  create: (role, content) => ({ role, content }) as MessageParam,
  withoutReasoning: (message) =>
    blocksOf(message).some(isReasoning)
      ? ({ ...message, content: blocksOf(message).filter((block) => !isReasoning(block)) } as MessageParam)
      : message,
  calls: (message) => blocksOf(message).filter((block) => block.type === "tool_use"),
  mapResults: (message, change) =>
    ({
      ...message,
      content: blocksOf(message).map((block) =>
        block.type === "tool_result"
          ? { ...block, content: mapTexts(block.content, (text) => change(text, block.tool_use_id)) }
          : block,
      ),
    }) as MessageParam,
  photoOf(part) {
    const source = part.type === "image" ? (part as ImageBlockParam).source : undefined;
    if (source?.type === "base64") return `data:${source.media_type};base64,${source.data}`;
    return source?.type === "url" ? source.url : undefined;
  },
  photo(url) {
    const image = inline(url);
    const source = image
      ? { type: "base64", media_type: image.type, data: image.data }
      : { type: "url", url };
    return { type: "image", source };
  },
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
  options?: AnthropicOptions,
): Promise<{ system?: TextBlockParam[]; messages: MessageParam[] }> {
  const given = optionsOf("withMemory", memory, options, OPTIONS);
  const { system, history, current } = await prepare(memory, format, messages, checked(given), given.system);
  const last = history.pop();
  return {
    ...(system && { system: [{ type: "text", text: system, ...(!last && BREAKPOINT) }] }),
    messages: [...history, ...(last ? [withBreakpoint(last)] : []), ...current],
  };
}

/**
 * Records the reply, and returns a copy without its notes. A message that calls tools is not the reply yet, and is
 * passed over. `options` are those that `withMemory` was given.
 */
export async function remember<Reply extends Pick<Message, "content" | "stop_reason">>(
  memory: Memory,
  reply: Reply,
  options?: AnthropicOptions,
): Promise<Reply> {
  const given = checked(optionsOf("remember", memory, options, OPTIONS));
  checkReply(reply, "content");
  await record(memory, reply, textOf(reply), reply.stop_reason, given);
  return { ...reply, content: shown(memory, reply.content) };
}

/** The same for a stream, whose events it passes on. A reply that breaks off is kept as far as it came. */
export async function* rememberStream(
  memory: Memory,
  stream: AsyncIterable<RawMessageStreamEvent>,
  options?: AnthropicOptions,
): AsyncGenerator<RawMessageStreamEvent> {
  const given = checked(optionsOf("rememberStream", memory, options, OPTIONS));
  checkStream(stream);
  const reply = new Streamed(memory);
  let reason: Message["stop_reason"] = null;
  try {
    for await (const event of stream) {
      if (event.type === "message_delta") reason = event.delta.stop_reason;
      const text = event.type === "content_block_stop" && reply.rest();
      if (text)
        yield { type: "content_block_delta", index: event.index, delta: { type: "text_delta", text } };
      yield event.type === "content_block_delta" && event.delta.type === "text_delta"
        ? { ...event, delta: { ...event.delta, text: reply.push(event.delta.text) } }
        : event;
    }
  } finally {
    await record(memory, reply, reply.text, reason, given);
  }
}

async function record(
  memory: Memory,
  source: object,
  text: string,
  reason: Message["stop_reason"],
  given: Options,
): Promise<void> {
  if (reason === "tool_use" || reason === "pause_turn") return;
  const complete = reason === "end_turn" || reason === "stop_sequence";
  await Exchanges.of(memory).finishNewest(source, { text, complete }, given);
}

function withBreakpoint(message: MessageParam): MessageParam {
  const marked = blocksOf(message).map((block, i, all) =>
    i === all.length - 1 ? { ...block, ...BREAKPOINT } : block,
  );
  return { role: message.role, content: marked } as MessageParam;
}

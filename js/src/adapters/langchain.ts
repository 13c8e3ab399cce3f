// `wengu/langchain`: middleware and tools for LangChain.js agents.

import {
  type AgentMiddleware,
  AIMessage,
  type BaseMessage,
  createMiddleware,
  HumanMessage,
  type Runtime,
  type StructuredTool,
  SystemMessage,
  ToolMessage,
  tool,
} from "langchain";
import type { Memory } from "../memory.js";
import { prepare } from "./conversation.js";
import { type Format, isReasoning, mapTexts, partsOf, textOf } from "./format.js";
import { canHideNotes, HidingNotes } from "./langchain-notes.js";
import { ADAPTER_OPTIONS, type AdapterOptions, checked, optionsOf } from "./options.js";
import { type ToolOptions, toolsOf } from "./tools.js";

export type { ToolOptions };

export interface LangChainOptions extends Omit<AdapterOptions, "thread"> {
  /** Which of the user's chats this is, or how to tell that from a call, as by `runtime.configurable.thread_id`. */
  thread?: string | ((runtime: Runtime) => string | undefined) | undefined;
}

type Content = BaseMessage["content"];

/** An image, in OpenAI's form or in either of LangChain's own. */
interface Image {
  type: string;
  image_url?: string | { url: string };
  url?: string;
  data?: unknown;
  mimeType?: string;
  mime_type?: string;
}

/** How providers say that a reply ran to its end. Any other reason, such as a filter or a refusal, cut it off. */
const ENDED = /^(stop|end_turn|stop_sequence|completed?|eos(_token)?|tool_(calls|use))$/i;

const format: Format<BaseMessage> = {
  role: ({ type }) =>
    type === "human" ? "user" : type === "ai" ? "assistant" : type === "system" ? "system" : "tool",
  create: (role, content) =>
    new (role === "user" ? HumanMessage : AIMessage)({ content: content as Content }),
  withoutReasoning(message) {
    const content = partsOf(message).filter((part) => !isReasoning(part)) as Content;
    const tool_calls = (message as AIMessage).tool_calls ?? [];
    return partsOf(message).some(isReasoning) ? new AIMessage({ content, tool_calls }) : message;
  },
  calls: (message) =>
    ((message as AIMessage).tool_calls ?? []).map(({ id = "", name, args }) => ({ id, name, input: args })),
  mapResults(message, change) {
    if (!ToolMessage.isInstance(message)) return message;
    const { tool_call_id, name, status } = message;
    const content = mapTexts(message.content, (text) => change(text, tool_call_id));
    return new ToolMessage({ tool_call_id, name, status, content });
  },
  photoOf({ type, image_url, url, data, mimeType, mime_type }: Image) {
    if (type === "image_url") return typeof image_url === "string" ? image_url : image_url?.url;
    if (type !== "image") return undefined;
    return typeof data === "string" ? `data:${mimeType ?? mime_type};base64,${data}` : url;
  },
  photo: (url) => ({ type: "image_url", image_url: { url } }),
};

/**
 * Gives an agent a memory. Calls may pass the whole history or only what is new. `notes` is that of the memory
 * unless it is given.
 *
 * @example
 * const agent = createAgent({ model, tools, middleware: [memoryMiddleware(memory)] });
 * await agent.invoke({ messages: [{ role: "user", content: question }] });
 */
export function memoryMiddleware(memory: Memory, options?: LangChainOptions): AgentMiddleware {
  const given = optionsOf("memoryMiddleware", memory, options, ADAPTER_OPTIONS);
  return createMiddleware({
    name: "WenguMemory",
    async wrapModelCall(request, handler) {
      const thread = typeof given.thread === "function" ? given.thread(request.runtime) : given.thread;
      let written: string | undefined;
      // A note would spoil a structured answer.
      const wantsNotes = (given.notes ?? memory.assist.asksForNotes) && !request.responseFormat;
      const model =
        wantsNotes && canHideNotes(request.model)
          ? new HidingNotes(memory, request.model, (text) => {
              written = text;
            })
          : request.model;

      const all = checked({ ...given, thread, notes: model !== request.model });
      const { system, history, current, finish } = await prepare(
        memory,
        format,
        request.messages,
        all,
        textOf(request.systemMessage),
      );
      const last = history.at(-1);
      const stable = last && isAnthropic(request.model) ? history.with(-1, withBreakpoint(last)) : history;
      const messages = [...stable, ...current];
      const response = await handler({
        ...request,
        model,
        systemMessage: new SystemMessage(system),
        messages,
      });

      // A structured answer comes with its messages, of which the model wrote the first.
      const structured = response as { structuredResponse?: unknown; messages?: BaseMessage[] };
      const reply = structured.messages?.[0] ?? response;
      if (!AIMessage.isInstance(reply)) return response;
      const { finish_reason, stop_reason, finishReason, done_reason, status } = reply.response_metadata;
      const complete = ENDED.test(
        String(finish_reason ?? stop_reason ?? finishReason ?? done_reason ?? status ?? "stop"),
      );
      if (structured.messages)
        await finish({ text: JSON.stringify(structured.structuredResponse), complete });
      else if (!reply.tool_calls?.length) await finish({ text: written ?? textOf(reply), complete });
      return response;
    },
  });
}

/**
 * Tools with which the model can search the memory, save a fact, and erase what the user asks it to.
 *
 * @example
 * const agent = createAgent({ model, tools: memoryTools(memory), middleware: [memoryMiddleware(memory)] });
 */
export function memoryTools(memory: Memory, options?: ToolOptions): StructuredTool[] {
  return Object.entries(toolsOf(memory, options)).map(([name, { description, schema, run }]) =>
    tool((input) => run(input as Record<string, unknown>), { name, description, schema }),
  );
}

function isAnthropic(model: object): boolean {
  const { _llmType, _defaultConfig } = model as {
    _llmType?(): string;
    _defaultConfig?: { modelProvider?: string };
  };
  return _llmType?.call(model) === "anthropic" || _defaultConfig?.modelProvider === "anthropic";
}

/** Anthropic caches only up to a marked block. The message before a question is a reply, so it ends in text. */
function withBreakpoint(message: BaseMessage): BaseMessage {
  const text = textOf(message);
  if (!text || !AIMessage.isInstance(message) || message.tool_calls?.length) return message;
  return new AIMessage({ content: [{ type: "text", text, cache_control: { type: "ephemeral" } }] });
}

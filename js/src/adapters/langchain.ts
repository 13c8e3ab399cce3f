// `wengu/langchain`: middleware for LangChain.js agents.

import {
  type AgentMiddleware,
  AIMessage,
  type BaseMessage,
  createMiddleware,
  HumanMessage,
  SystemMessage,
} from "langchain";
import type { Memory } from "../memory.js";
import { type Format, prepare, textOf } from "./conversation.js";

type Content = BaseMessage["content"];

/** How OpenAI's two APIs, Anthropic, Google and Ollama each say that a reply hit its length limit. */
const CUT_OFF = /^(length|incomplete|max_tokens|model_context_window_exceeded)$/i;

const format: Format<BaseMessage> = {
  role: ({ type }) =>
    type === "human" ? "user" : type === "ai" ? "assistant" : type === "system" ? "system" : "tool",
  create: (role, content) =>
    new (role === "user" ? HumanMessage : AIMessage)({ content: content as Content }),
  replace: (message, content) =>
    new AIMessage({ content: content as Content, tool_calls: (message as AIMessage).tool_calls ?? [] }),
};

/**
 * Gives an agent a memory. Calls may pass the whole history or only what is new.
 *
 * @example
 * const agent = createAgent({ model, tools, middleware: [memoryMiddleware(memory)] });
 * await agent.invoke({ messages: [{ role: "user", content: question }] });
 */
export function memoryMiddleware(memory: Memory): AgentMiddleware {
  return createMiddleware({
    name: "WenguMemory",
    async wrapModelCall(request, handler) {
      const { system, history, current, finish } = await prepare(
        memory,
        format,
        request.messages,
        textOf(request.systemMessage),
      );
      const reply = await handler({
        ...request,
        systemMessage: new SystemMessage(system),
        messages: [...history, ...current],
      });
      if (AIMessage.isInstance(reply) && !reply.tool_calls?.length) {
        const { finish_reason, stop_reason, finishReason, done_reason, status } = reply.response_metadata;
        const reason = finish_reason ?? stop_reason ?? finishReason ?? done_reason ?? status;
        await finish(textOf(reply), !CUT_OFF.test(String(reason)));
      }
      return reply;
    },
  });
}

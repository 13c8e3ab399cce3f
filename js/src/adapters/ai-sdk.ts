// `wengu/ai-sdk`: middleware for Vercel's AI SDK.

import type { LanguageModelMiddleware } from "ai";
import type { Memory } from "../memory.js";
import { type Format, type Prompt, prepare, textOf } from "./conversation.js";

type Message = Parameters<
  NonNullable<LanguageModelMiddleware["transformParams"]>
>[0]["params"]["prompt"][number];

const format: Format<Message> = {
  role: (message) => message.role,
  create: (role, content) =>
    ({ role, content: typeof content === "string" ? [{ type: "text", text: content }] : content }) as Message,
  replace: (message, content) => ({ ...message, content }) as Message,
};

/**
 * Gives a model a memory. Calls may pass the whole history or only what is new.
 *
 * @example
 * const model = wrapLanguageModel({ model: yourModel, middleware: memoryMiddleware(memory) });
 * const { text } = await generateText({ model, prompt: question });
 */
export function memoryMiddleware(memory: Memory): LanguageModelMiddleware {
  // The SDK hands the wrappers the very object that `transformParams` returned.
  const finishers = new WeakMap<object, Prompt<Message>["finish"]>();
  return {
    specificationVersion: "v3",

    async transformParams({ params }) {
      const { system, history, current, finish } = await prepare(memory, format, params.prompt);
      const stable: Message[] = [
        ...(system ? [{ role: "system", content: system } as const] : []),
        ...history,
      ];
      const last = stable.pop();
      const sent = { ...params, prompt: [...stable, ...(last ? [withBreakpoint(last)] : []), ...current] };
      finishers.set(sent, finish);
      return sent;
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      if (!result.content.some(callsTool)) {
        await finishers.get(params)?.(textOf(result), result.finishReason.unified === "stop");
      }
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const reader = result.stream.getReader();
      let [text, complete, continues] = ["", false, false];
      const record = () => (continues ? undefined : finishers.get(params)?.(text, complete));

      // A TransformStream would not hear of an error or a cancellation, which leave a reply to keep too.
      const stream: typeof result.stream = new ReadableStream({
        async pull(controller) {
          const { done, value: part } = await reader.read().catch(async (error) => {
            await record();
            throw error;
          });
          if (part?.type === "text-delta") text += part.delta;
          if (part?.type === "finish") complete = part.finishReason.unified === "stop";
          if (part && callsTool(part)) continues = true;
          if (done || part.type === "finish") await record();
          if (done) controller.close();
          else controller.enqueue(part);
        },
        async cancel(reason) {
          await Promise.all([reader.cancel(reason), record()]);
        },
      });
      return { ...result, stream };
    },
  };
}

/** Whether a part asks the caller to run a tool, so that another step will follow. */
function callsTool(part: { type: string; providerExecuted?: boolean | undefined }): boolean {
  return part.type === "tool-call" && !part.providerExecuted;
}

/** Anthropic caches only up to a marked message. Other providers ignore the mark. */
function withBreakpoint(message: Message): Message {
  const anthropic = { ...message.providerOptions?.anthropic, cacheControl: { type: "ephemeral" } };
  return { ...message, providerOptions: { ...message.providerOptions, anthropic } };
}

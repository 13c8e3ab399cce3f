// `wengu/ai-sdk`: middleware and tools for Vercel's AI SDK.

import type { LanguageModelMiddleware, Tool } from "ai";
import * as check from "../check.js";
import type { Memory } from "../memory.js";
import { type Prompt, prepare } from "./conversation.js";
import { type Format, inline, isReasoning, textOf } from "./format.js";
import { Streamed, shown } from "./notes.js";
import { ADAPTER_OPTIONS, type AdapterOptions, checked, optionsOf } from "./options.js";
import { type ToolName, type ToolOptions, toolsOf } from "./tools.js";

export type { AdapterOptions, ToolOptions };

type Message = Parameters<
  NonNullable<LanguageModelMiddleware["transformParams"]>
>[0]["params"]["prompt"][number];
type Part = Exclude<Message["content"], string>[number];
type File = Extract<Part, { type: "file" }>;

const partsOf = (message: Message): Part[] => (typeof message.content === "string" ? [] : message.content);

const format: Format<Message> = {
  role: (message) => message.role,
  create: (role, content) =>
    ({ role, content: typeof content === "string" ? [{ type: "text", text: content }] : content }) as Message,
  withoutReasoning: (message) =>
    ({
      ...message,
      content: partsOf(message)
        .filter((part) => !isReasoning(part))
        .map(withoutItemId),
    }) as Message,
  calls: (message) =>
    partsOf(message).flatMap((it) =>
      it.type === "tool-call" ? { id: it.toolCallId, name: it.toolName, input: it.input } : [],
    ),
  mapResults(message, change) {
    const content = partsOf(message).map((part) => {
      if (part.type !== "tool-result" || !("value" in part.output)) return part;
      const { type, value } = part.output;
      if (type === "content") {
        const texts = value.map((it) =>
          it.type === "text" ? { ...it, text: change(it.text, part.toolCallId) } : it,
        );
        return { ...part, output: { ...part.output, value: texts } };
      }
      const text = typeof value === "string" ? value : JSON.stringify(value);
      const changed = change(text, part.toolCallId);
      return changed === text
        ? part
        : { ...part, output: { type: type.replace("json", "text"), value: changed } };
    });
    return { ...message, content } as Message;
  },
  photoOf(part) {
    const { type, mediaType, data } = part as File;
    if (type !== "file" || !mediaType.startsWith("image")) return undefined;
    if (data instanceof URL) return data.href;
    const base64 =
      typeof data === "string" ? data : btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    return base64 ? `data:${mediaType};base64,${base64}` : undefined;
  },
  photo(url): File {
    const { type = "image/*", data = new URL(url) } = inline(url) ?? {};
    return { type: "file", mediaType: type, data };
  },
};

/**
 * Gives a model a memory. Calls may pass the whole history or only what is new, and may override any option in
 * `providerOptions.wengu`. `notes` is that of the memory unless it is given.
 *
 * @example
 * const model = wrapLanguageModel({ model: yourModel, middleware: memoryMiddleware(memory, { thread }) });
 * const { text } = await generateText({ model, prompt: question });
 */
export function memoryMiddleware(memory: Memory, options?: AdapterOptions): LanguageModelMiddleware {
  const given = optionsOf("memoryMiddleware", memory, options, ADAPTER_OPTIONS);
  checked(given);
  // The SDK hands the wrappers the very object that `transformParams` returned.
  const calls = new WeakMap<object, { finish: Prompt<Message>["finish"]; notes: boolean }>();
  return {
    specificationVersion: "v3",

    async transformParams({ params }) {
      const own = check.options<AdapterOptions>(
        "providerOptions.wengu",
        params.providerOptions?.wengu,
        ADAPTER_OPTIONS,
      );
      const all = { ...given, ...own };
      // A note would spoil an answer in JSON.
      const notes = params.responseFormat?.type !== "json" && (all.notes ?? memory.assist.asksForNotes);
      const { system, history, current, finish } = await prepare(
        memory,
        format,
        params.prompt,
        checked({ ...all, notes }),
      );
      const stable: Message[] = [
        ...(system ? [{ role: "system", content: system } as const] : []),
        ...history,
      ];
      const last = stable.pop();
      const sent = { ...params, prompt: [...stable, ...(last ? [withBreakpoint(last)] : []), ...current] };
      calls.set(sent, { finish, notes });
      return sent;
    },

    async wrapGenerate({ doGenerate, params }) {
      const [result, call] = [await doGenerate(), calls.get(params)];
      if (!result.content.some(callsTool)) {
        await call?.finish({ text: textOf(result), complete: result.finishReason.unified === "stop" });
      }
      return call?.notes ? { ...result, content: shown(memory, result.content) } : result;
    },

    async wrapStream({ doStream, params }) {
      const [result, call] = [await doStream(), calls.get(params)];
      const reader = result.stream.getReader();
      const reply = new Streamed(memory, call?.notes ?? false);
      let [complete, continues] = [false, false];
      const record = () => (continues ? undefined : call?.finish({ text: reply.text, complete }));

      // A TransformStream would not hear of an error or a cancellation, which leave a reply to keep too.
      const stream: typeof result.stream = new ReadableStream({
        async pull(controller) {
          const { done, value: part } = await reader.read().catch(async (error) => {
            await record();
            throw error;
          });
          if (part?.type === "finish") complete = part.finishReason.unified === "stop";
          if (part && callsTool(part)) continues = true;
          if (done || part.type === "finish") await record();
          if (done) return controller.close();
          const rest = part.type === "text-end" && reply.rest();
          if (rest) controller.enqueue({ type: "text-delta", id: part.id, delta: rest });
          controller.enqueue(part.type === "text-delta" ? { ...part, delta: reply.push(part.delta) } : part);
        },
        async cancel(reason) {
          await Promise.all([reader.cancel(reason), record()]);
        },
      });
      return { ...result, stream };
    },
  };
}

/**
 * Tools with which the model can search the memory, save a fact, and erase what the user asks it to.
 *
 * @example
 * await generateText({ model, tools: memoryTools(memory), stopWhen: stepCountIs(5), prompt: question });
 */
export function memoryTools(
  memory: Memory,
  options?: ToolOptions,
): Record<ToolName, Tool<Record<string, unknown>, string>> {
  const tools = Object.entries(toolsOf(memory, options)).map(([name, { description, schema, run }]) => [
    name,
    { description, inputSchema: standardSchema(schema), execute: run },
  ]);
  return Object.fromEntries(tools);
}

/** A Standard Schema, which the SDK takes without being imported here. The tools check their own input. */
function standardSchema(schema: object) {
  const jsonSchema = { input: () => structuredClone(schema), output: () => structuredClone(schema) };
  return {
    "~standard": { version: 1, vendor: "wengu", validate: (value: unknown) => ({ value }), jsonSchema },
  };
}

/** Whether a part asks the caller to run a tool, so that another step will follow. */
function callsTool(part: { type: string; providerExecuted?: boolean | undefined }): boolean {
  return part.type === "tool-call" && !part.providerExecuted;
}

/** OpenAI refuses an item that it knows by its id, unless the reasoning before it comes too. */
function withoutItemId(part: Part): Part {
  if (!part.providerOptions || ("providerExecuted" in part && part.providerExecuted)) return part;
  const providers = Object.entries(part.providerOptions).map(([name, { itemId: _, ...rest }]) => [
    name,
    rest,
  ]);
  return { ...part, providerOptions: Object.fromEntries(providers) };
}

/** Anthropic caches only up to a marked message. Other providers ignore the mark. */
function withBreakpoint(message: Message): Message {
  const anthropic = { ...message.providerOptions?.anthropic, cacheControl: { type: "ephemeral" } };
  return { ...message, providerOptions: { ...message.providerOptions, anthropic } };
}

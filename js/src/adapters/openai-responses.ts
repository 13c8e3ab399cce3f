// `wengu/openai-responses`: requests for the Responses API of the `openai` package.

import type {
  Response,
  ResponseInputImage,
  ResponseInputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type * as check from "../check.js";
import type { Memory } from "../memory.js";
import { prepare } from "./conversation.js";
import { Exchanges } from "./exchange.js";
import { type Format, isText, joined, mapTexts, textOf } from "./format.js";
import { Streamed, shown, withoutNotes } from "./notes.js";
import {
  ADAPTER_OPTIONS,
  type AdapterOptions,
  checked,
  checkReply,
  checkStream,
  type Options,
  optionsOf,
} from "./options.js";

export interface ResponsesOptions extends AdapterOptions {
  /** Instructions to add to the memory's own. */
  instructions?: string | undefined;
}

type Item = ResponseInputItem;
type Reply = Pick<Response, "output" | "status">;

const OPTIONS: check.Known<ResponsesOptions> = { ...ADAPTER_OPTIONS, instructions: true };
/** The items that the caller must answer, so that another step will follow. */
const AWAITS_CALLER =
  /^(function|custom_tool|computer|local_shell|shell|apply_patch)_call$|^mcp_approval_request$/;

const format: Format<Item> = {
  role(item) {
    if ("role" in item) return item.role === "developer" ? "system" : item.role;
    return /_(output|response)$/.test(item.type ?? "") ? "tool" : "assistant";
  },
  create(role, content) {
    const parts =
      typeof content === "string"
        ? content
        : content.map((it) => (isText(it) ? { ...it, type: "input_text" } : it));
    return { role, content: parts } as Item;
  },
  // An item that OpenAI knows by its id is refused without the reasoning before it. Its own tools' calls need theirs.
  withoutReasoning(item) {
    if ("role" in item)
      return item.role === "assistant" ? { role: "assistant", content: textOf(item) } : item;
    return "call_id" in item ? ({ ...item, id: undefined } as Item) : undefined;
  },
  calls(item) {
    if (item.type === "function_call") return [{ id: item.call_id, name: item.name, input: item.arguments }];
    return item.type === "custom_tool_call" ? [{ id: item.call_id, name: item.name, input: item.input }] : [];
  },
  mapResults: (item, change) =>
    item.type === "function_call_output" || item.type === "custom_tool_call_output"
      ? ({ ...item, output: mapTexts(item.output, (text) => change(text, item.call_id)) } as Item)
      : item,
  photoOf: (part) =>
    part.type === "input_image" ? ((part as ResponseInputImage).image_url ?? undefined) : undefined,
  photo: (url): ResponseInputImage => ({ type: "input_image", image_url: url, detail: "auto" }),
};

/**
 * Records the question that ends `input`, and returns the `instructions` and `input` to send. `input` may be the
 * whole history or only what is new. Send no `previous_response_id` or `conversation`: the memory stands for those.
 *
 * @example
 * const response = await client.responses.create({ model, ...(await withMemory(memory, question)) });
 * await remember(memory, response);
 */
export async function withMemory(
  memory: Memory,
  input: string | readonly Item[],
  options?: ResponsesOptions,
): Promise<{ instructions?: string; input: Item[] }> {
  const given = optionsOf("withMemory", memory, options, OPTIONS);
  const items = typeof input === "string" ? [format.create("user", input)] : input;
  const { system, history, current } = await prepare(
    memory,
    format,
    items,
    checked(given),
    given.instructions,
  );
  return { ...(system && { instructions: system }), input: [...history, ...current] };
}

/**
 * Records the reply, and returns a copy of the response without its notes. One that calls tools is not the reply
 * yet, and is passed over. `options` are those that `withMemory` was given.
 */
export async function remember<R extends Reply>(
  memory: Memory,
  response: R,
  options?: ResponsesOptions,
): Promise<R> {
  const given = checked(optionsOf("remember", memory, options, OPTIONS));
  checkReply(response, "output");
  await record(memory, response, given);
  return hidden(memory, response);
}

/** The same for a stream, whose events it passes on. A reply that breaks off is kept as far as it came. */
export async function* rememberStream(
  memory: Memory,
  stream: AsyncIterable<ResponseStreamEvent>,
  options?: ResponsesOptions,
): AsyncGenerator<ResponseStreamEvent> {
  const given = checked(optionsOf("rememberStream", memory, options, OPTIONS));
  checkStream(stream);
  const reply = new Streamed(memory);
  let whole: Reply | undefined;
  try {
    for await (const event of stream) {
      if (event.type === "response.completed" || event.type === "response.incomplete") whole = event.response;
      if (event.type === "response.output_text.delta") {
        yield { ...event, delta: reply.push(event.delta) };
      } else if (event.type === "response.output_text.done") {
        const { text, ...place } = event;
        const delta = reply.rest();
        if (delta) yield { ...place, type: "response.output_text.delta", delta };
        yield { ...event, text: withoutNotes(memory, text) };
      } else if (event.type === "response.content_part.done") {
        yield { ...event, part: shown(memory, [event.part])[0] ?? event.part };
      } else if (event.type === "response.output_item.done") {
        yield { ...event, item: hiddenItem(memory, event.item) };
      } else {
        yield "response" in event ? { ...event, response: hidden(memory, event.response) } : event;
      }
    }
  } finally {
    if (whole) await record(memory, whole, given);
    else await Exchanges.of(memory).finishNewest(reply, { text: reply.text, complete: false }, given);
  }
}

async function record(memory: Memory, response: Reply, options: Options): Promise<void> {
  const isPending = response.status === "queued" || response.status === "in_progress";
  if (isPending || response.output.some(({ type }) => AWAITS_CALLER.test(type))) return;
  const reply = { text: joined(response.output.map(textOf)), complete: response.status === "completed" };
  await Exchanges.of(memory).finishNewest(response, reply, options);
}

function hidden<R extends Reply>(memory: Memory, response: R): R {
  const output = response.output.map((item) => hiddenItem(memory, item));
  return {
    ...response,
    output,
    ...("output_text" in response && { output_text: output.map(textOf).join("") }),
  };
}

function hiddenItem(memory: Memory, item: Reply["output"][number]): Reply["output"][number] {
  return item.type === "message" ? { ...item, content: shown(memory, item.content) } : item;
}

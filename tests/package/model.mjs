// A scripted provider that, unlike the relay's, can call tools. It speaks Anthropic's protocol and both of
// OpenAI's, plain and streamed.

import { json } from "node:stream/consumers";
import { listen } from "./support.mjs";

/**
 * A step is `{ text, tool, input, thinking, cut, reason, status }`, or a function from the request to one. With none
 * left, the reply is "Noted."
 */
export async function startModel() {
  const steps = [];
  const requests = [];
  const server = await listen(async (request, response) => {
    const body = await json(request);
    const id = `call_${requests.push(body)}`;
    const next = steps.shift() ?? { text: "Noted." };
    const step = { input: {}, ...(typeof next === "function" ? next(body) : next) };
    const protocol = { messages: anthropic, completions, responses }[request.url.split("/").at(-1)];
    response.writeHead(step.status ?? 200, {
      "content-type": body.stream ? "text/event-stream" : "application/json",
    });
    if (step.status) return response.end('{"error":{"message":"scripted failure"}}');
    if (!protocol) return response.end('{"input_tokens":1}');
    const { whole, events } = protocol(step, id);
    response.end(body.stream ? events.map(toEvent).join("") : JSON.stringify(whole));
  });
  return { ...server, requests, script: (...more) => steps.push(...more) };
}

const toEvent = (event) =>
  `${event.type ? `event: ${event.type}\n` : ""}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;

function anthropic({ text, tool, input, thinking, cut }, id) {
  const content = [
    thinking && { type: "thinking", thinking, signature: "signed" },
    text && { type: "text", text },
    tool && { type: "tool_use", id, name: tool, input },
  ].filter(Boolean);
  const stop_reason = tool ? "tool_use" : cut ? "max_tokens" : "end_turn";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const whole = { id, type: "message", role: "assistant", content, stop_reason, usage };
  const ofBlock = (block, index) => [
    { type: "content_block_start", index, content_block: block.text ? { ...block, text: "" } : block },
    ...[...(block.text ?? "")].map((text) => ({
      type: "content_block_delta",
      index,
      delta: { type: "text_delta", text },
    })),
    { type: "content_block_stop", index },
  ];
  const events = [
    { type: "message_start", message: { ...whole, content: [], stop_reason: null } },
    ...content.flatMap(ofBlock),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  return { whole, events };
}

function completions({ text, tool, input, thinking, cut, reason }, id) {
  const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } };
  const more = { ...(tool && { tool_calls: [call] }), ...(thinking && { reasoning_content: thinking }) };
  const finish_reason = reason ?? (tool ? "tool_calls" : cut ? "length" : "stop");
  const wrap = (choice) => ({ id, model: "scripted", choices: [{ index: 0, ...choice }] });
  const deltas = [{ role: "assistant" }, ...[...(text ?? "")].map((content) => ({ content })), more];
  return {
    whole: wrap({ message: { role: "assistant", content: text ?? null, ...more }, finish_reason }),
    events: [...deltas.map((delta) => wrap({ delta })), wrap({ delta: {}, finish_reason }), "[DONE]"],
  };
}

function responses({ text, tool, input, thinking, cut }, call_id) {
  const part = { type: "output_text", text, annotations: [] };
  const output = [
    thinking && { type: "reasoning", summary: [{ type: "summary_text", text: thinking }] },
    text && { type: "message", role: "assistant", status: "completed", content: [part] },
    tool && { type: "function_call", call_id, name: tool, arguments: JSON.stringify(input) },
  ]
    .filter(Boolean)
    .map((item, i) => ({ ...item, id: `item_${i}` }));
  const whole = { id: "response", object: "response", status: cut ? "incomplete" : "completed", output };
  const ofText = [
    ...[...(text ?? "")].map((delta) => ({ type: "response.output_text.delta", delta })),
    { type: "response.output_text.done", text },
    { type: "response.content_part.done", part },
  ];
  const events = [
    { type: "response.created", response: { ...whole, status: "in_progress", output: [] } },
    ...output.flatMap((item) => [
      ...(item.content ? ofText : []),
      { type: "response.output_item.done", item },
    ]),
    { type: `response.${whole.status}`, response: whole },
  ];
  return { whole, events };
}

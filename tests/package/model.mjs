// A scripted provider that, unlike the relay's, can call tools. It speaks OpenAI's protocol, plain and
// streamed, and Anthropic's.

import { json } from "node:stream/consumers";
import { listen } from "./support.mjs";

/** A step is `{ text, tool, thinking, cut, status }`. With none left, the reply is "Noted." */
export async function startModel() {
  const steps = [];
  const requests = [];
  const server = await listen(async (request, response) => {
    const body = await json(request);
    const id = `call_${requests.push(body)}`;
    const step = steps.shift() ?? { text: "Noted." };
    response.writeHead(step.status ?? 200, {
      "content-type": body.stream ? "text/event-stream" : "application/json",
    });
    if (step.status) response.end('{"error":{"message":"scripted failure"}}');
    else if (request.url.endsWith("/count_tokens")) response.end('{"input_tokens":1}');
    else if (request.url.endsWith("/messages")) response.end(JSON.stringify(anthropic(step, id)));
    else response.end(openai(step, id, body.stream));
  });
  return { ...server, requests, script: (...more) => steps.push(...more) };
}

function anthropic({ text, tool, thinking, cut }, id) {
  const content = [
    thinking && { type: "thinking", thinking, signature: "signed" },
    text && { type: "text", text },
    tool && { type: "tool_use", id, name: tool, input: {} },
  ].filter(Boolean);
  const stop_reason = tool ? "tool_use" : cut ? "max_tokens" : "end_turn";
  return {
    id,
    type: "message",
    role: "assistant",
    content,
    stop_reason,
    usage: { input_tokens: 1, output_tokens: 1 },
  };
}

function openai({ text, tool, cut }, id, stream) {
  const calls = tool && {
    tool_calls: [{ index: 0, id, type: "function", function: { name: tool, arguments: "{}" } }],
  };
  const finish_reason = tool ? "tool_calls" : cut ? "length" : "stop";
  const wrap = (choice) => JSON.stringify({ id, model: "scripted", choices: [{ index: 0, ...choice }] });
  if (!stream)
    return wrap({ message: { role: "assistant", content: text ?? null, ...calls }, finish_reason });
  const deltas = [{ role: "assistant" }, ...[...(text ?? "")].map((content) => ({ content })), { ...calls }];
  const events = [...deltas.map((delta) => wrap({ delta })), wrap({ delta: {}, finish_reason }), "[DONE]"];
  return events.map((event) => `data: ${event}\n\n`).join("");
}

// Each adapter with its real library. A `chat` runs a whole tool loop as that library's users do, notes what its
// user would have seen in `setup.shown`, and returns the history that they would keep.

import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { ChatOpenAI } from "@langchain/openai";
import * as ai from "ai";
import * as langchain from "langchain";
import OpenAI from "openai";
import { Memory } from "wengu";
import * as forAi from "wengu/ai-sdk";
import * as forAnthropic from "wengu/anthropic";
import * as forLangchain from "wengu/langchain";
import * as forOpenai from "wengu/openai";
import * as forResponses from "wengu/openai-responses";
import { z } from "zod";
import { startModel } from "./model.mjs";
import { assistant, user } from "./support.mjs";

export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const URL_OF_PNG = `data:image/png;base64,${PNG}`;
const IMAGE_URL = { type: "image_url", image_url: { url: URL_OF_PNG } };
const SYSTEM = "Answer in rhyme.";
const client = { apiKey: "dummy", maxRetries: 0 };

export const aiModel = (url) =>
  createOpenAICompatible({ name: "scripted", baseURL: url, apiKey: "dummy" })("scripted");
export const langchainModel = (url) =>
  new ChatOpenAI({ ...client, model: "scripted", configuration: { baseURL: url } });

const aiSdk = (call) => ({
  image: { type: "image", image: PNG, mediaType: "image/png" },
  async chat({ memory, url, thermometer, options, shown }, messages) {
    const result = await call({
      model: ai.wrapLanguageModel({
        model: aiModel(url),
        middleware: forAi.memoryMiddleware(memory, options),
      }),
      system: SYSTEM,
      messages,
      tools: { thermometer: ai.tool({ inputSchema: z.object({}), execute: thermometer }) },
      stopWhen: ai.stepCountIs(5),
      maxRetries: 0,
      onError() {},
    });
    for await (const text of result.textStream ?? [result.text]) shown.push(text);
    return [...messages, ...(await result.response).messages];
  },
});

const agent = (streams) => ({
  // When it streams OpenAI's tokens, LangChain does not tell middleware why a reply ended.
  hidesCutOff: streams,
  image: IMAGE_URL,
  async chat({ memory, url, thermometer, options, shown }, messages) {
    const agent = langchain.createAgent({
      model: langchainModel(url),
      systemPrompt: SYSTEM,
      tools: [langchain.tool(thermometer, { name: "thermometer", schema: z.object({}) })],
      middleware: [forLangchain.memoryMiddleware(memory, options)],
    });
    let state;
    for await (const [mode, data] of await agent.stream(
      { messages },
      { streamMode: streams ? ["messages", "values"] : ["values"] },
    )) {
      if (mode === "values") state = data;
      else if (data[0].type === "ai") shown.push(data[0].text);
    }
    if (!streams) shown.push(state.messages.at(-1).text);
    return state.messages;
  },
});

const completions = (stream) => ({
  image: IMAGE_URL,
  async chat(setup, history) {
    const { memory, options, shown } = setup;
    const messages = await forOpenai.withMemory(
      memory,
      [{ role: "system", content: SYSTEM }, ...history],
      options,
    );
    const answer = await new OpenAI({ ...client, baseURL: setup.url }).chat.completions.create({
      model: "scripted",
      messages,
      stream,
    });
    let message = assistant("");
    if (stream) {
      for await (const { choices } of forOpenai.rememberStream(memory, answer, options)) {
        message = {
          ...message,
          ...choices[0].delta,
          content: message.content + (choices[0].delta.content ?? ""),
        };
      }
    } else {
      [{ message }] = (await forOpenai.remember(memory, answer, options)).choices;
    }
    shown.push(message.content);
    if (!message.tool_calls) return [...history, message];
    const result = {
      role: "tool",
      tool_call_id: message.tool_calls[0].id,
      content: await setup.thermometer(),
    };
    return this.chat(setup, [...history, message, result]);
  },
});

const responses = (stream) => ({
  text: "input_text",
  image: { type: "input_image", image_url: URL_OF_PNG, detail: "auto" },
  async chat(setup, history) {
    const { memory, options, shown } = setup;
    const prompt = await forResponses.withMemory(memory, history, { ...options, instructions: SYSTEM });
    let response = await new OpenAI({ ...client, baseURL: setup.url }).responses.create({
      model: "scripted",
      ...prompt,
      stream,
    });
    if (stream) {
      for await (const event of forResponses.rememberStream(memory, response, options)) {
        if (event.type === "response.output_text.delta") shown.push(event.delta);
        else if (JSON.stringify(event).includes("tutor_notes")) shown.push(JSON.stringify(event));
        response = event.response ?? response;
      }
    } else {
      response = await forResponses.remember(memory, response, options);
      shown.push(response.output_text);
    }
    const call = response.output.find(({ type }) => type === "function_call");
    if (!call) return [...history, ...response.output];
    const result = { type: "function_call_output", call_id: call.call_id, output: await setup.thermometer() };
    return this.chat(setup, [...history, ...response.output, result]);
  },
});

const messages = (stream) => ({
  image: { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } },
  async chat(setup, history) {
    const { memory, shown } = setup;
    const options = { ...setup.options, system: SYSTEM };
    const prompt = await forAnthropic.withMemory(memory, history, options);
    const answer = await new Anthropic({ ...client, baseURL: setup.url }).messages.create({
      model: "scripted",
      max_tokens: 99,
      ...prompt,
      stream,
    });
    const content = stream ? [] : (await forAnthropic.remember(memory, answer, options)).content;
    for await (const event of stream ? forAnthropic.rememberStream(memory, answer, options) : []) {
      if (event.type === "content_block_start") content.push(event.content_block);
      if (event.type === "content_block_delta") content[event.index].text += event.delta.text;
    }
    shown.push(...content.map((block) => block.text));
    const call = content.find((block) => block.type === "tool_use");
    if (!call) return [...history, assistant(content)];
    const result = { type: "tool_result", tool_use_id: call.id, content: await setup.thermometer() };
    return this.chat(setup, [...history, assistant(content), user([result])]);
  },
});

export const libraries = {
  "AI SDK, generateText": aiSdk(ai.generateText),
  "AI SDK, streamText": aiSdk(ai.streamText),
  LangChain: agent(false),
  "LangChain, streamed": agent(true),
  OpenAI: completions(false),
  "OpenAI, streamed": completions(true),
  "OpenAI Responses": responses(false),
  "OpenAI Responses, streamed": responses(true),
  Anthropic: messages(false),
  "Anthropic, streamed": messages(true),
};

export async function setUp(t, library, memoryOptions) {
  const model = await startModel();
  const memory = await Memory.open({ system: "You are a tutor.", budget: 800, ...memoryOptions });
  t.after(model.close);
  t.after(() => memory.close());
  const setup = { memory, url: model.url, shown: [], thermometer: async () => "21.5 degrees" };
  return {
    model,
    memory,
    setup,
    sent: (n = -1) => JSON.stringify(model.requests.at(n)),
    chat: (messages, options) => library.chat({ ...setup, options }, messages),
    withImage: (text) => user([{ type: library.text ?? "text", text }, library.image]),
  };
}

// One set of promises, kept by every adapter with its real library.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { ChatOpenAI } from "@langchain/openai";
import * as ai from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as langchain from "langchain";
import OpenAI from "openai";
import { Memory } from "wengu";
import * as forAi from "wengu/ai-sdk";
import * as forAnthropic from "wengu/anthropic";
import * as forLangchain from "wengu/langchain";
import * as forOpenai from "wengu/openai";
import { z } from "zod";
import { startModel } from "./model.mjs";
import { assistant, contents, smallTalk, user } from "./support.mjs";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const IMAGE_URL = { type: "image_url", image_url: { url: `data:image/png;base64,${PNG}` } };
const SYSTEM = "Answer in rhyme.";
const client = { apiKey: "dummy", maxRetries: 0 };

const aiSdk = (call) => ({
  image: { type: "image", image: PNG, mediaType: "image/png" },
  async chat({ memory, url, thermometer }, messages) {
    const provider = createOpenAICompatible({ name: "scripted", baseURL: url, apiKey: "dummy" });
    const model = ai.wrapLanguageModel({
      model: provider("scripted"),
      middleware: forAi.memoryMiddleware(memory),
    });
    const tools = { thermometer: ai.tool({ inputSchema: z.object({}), execute: thermometer }) };
    const result = await call({
      model,
      system: SYSTEM,
      messages,
      tools,
      stopWhen: ai.stepCountIs(5),
      maxRetries: 0,
      onError() {},
    });
    return [...messages, ...(await result.response).messages];
  },
});

// Each `chat` runs a whole tool loop as the library's users do, and returns the history that they would keep.
const libraries = {
  "AI SDK, generateText": aiSdk(ai.generateText),
  "AI SDK, streamText": aiSdk(ai.streamText),
  LangChain: {
    image: IMAGE_URL,
    async chat({ memory, url, thermometer }, messages) {
      const agent = langchain.createAgent({
        model: new ChatOpenAI({ ...client, model: "scripted", configuration: { baseURL: url } }),
        systemPrompt: SYSTEM,
        tools: [langchain.tool(thermometer, { name: "thermometer", schema: z.object({}) })],
        middleware: [forLangchain.memoryMiddleware(memory)],
      });
      return (await agent.invoke({ messages })).messages;
    },
  },
  OpenAI: {
    image: IMAGE_URL,
    async chat(setup, history) {
      const messages = await forOpenai.withMemory(setup.memory, [
        { role: "system", content: SYSTEM },
        ...history,
      ]);
      const completion = await new OpenAI({ ...client, baseURL: setup.url }).chat.completions.create({
        model: "scripted",
        messages,
      });
      await forOpenai.remember(setup.memory, completion);
      const { message } = completion.choices[0];
      if (!message.tool_calls) return [...history, message];
      const result = {
        role: "tool",
        tool_call_id: message.tool_calls[0].id,
        content: await setup.thermometer(),
      };
      return this.chat(setup, [...history, message, result]);
    },
  },
  Anthropic: {
    image: { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } },
    async chat(setup, history) {
      const prompt = await forAnthropic.withMemory(setup.memory, history, { system: SYSTEM });
      const reply = await new Anthropic({ ...client, baseURL: setup.url }).messages.create({
        model: "scripted",
        max_tokens: 99,
        ...prompt,
      });
      await forAnthropic.remember(setup.memory, reply);
      const call = reply.content.find((block) => block.type === "tool_use");
      if (!call) return [...history, assistant(reply.content)];
      const result = { type: "tool_result", tool_use_id: call.id, content: await setup.thermometer() };
      return this.chat(setup, [...history, assistant(reply.content), user([result])]);
    },
  },
};

async function setUp(t, library) {
  const model = await startModel();
  const memory = await Memory.open({ system: "You are a tutor.", budget: 800 });
  t.after(model.close);
  t.after(() => memory.close());
  const setup = { memory, url: model.url, thermometer: async () => "21.5 degrees" };
  const sent = (n = -1) => JSON.stringify(model.requests.at(n));
  return { model, memory, setup, sent, chat: (messages) => library.chat(setup, messages) };
}

for (const [name, library] of Object.entries(libraries)) {
  describe(name, () => {
    test("a long history is taken in once, and only what the question needs is sent", async (t) => {
      const { memory, chat, sent } = await setUp(t, library);
      const history = [user("The spring constant is 37 N/m."), assistant("Got it."), ...smallTalk(100)];
      const longer = await chat([...history, user("What was the spring constant?")]);
      assert.match(
        sent(),
        /You are a tutor\.\\n\\nAnswer in rhyme\..*37 N\/m.*What was the spring constant\?/,
      );
      assert.ok(sent().length < JSON.stringify(history).length / 3);

      await chat([...longer, user("Thanks")]);
      assert.deepEqual((await contents(memory)).slice(history.length), [
        "What was the spring constant?",
        "Noted.",
        "Thanks",
        "Noted.",
      ]);
    });

    test("a caller may send only the newest message, even the same one twice", async (t) => {
      const { memory, chat, sent } = await setUp(t, library);
      for (const text of ["My locker is number 4471.", "yes", "yes"]) await chat([user(text)]);
      assert.match(sent(), /4471/);
      assert.deepEqual(await contents(memory), [
        "My locker is number 4471.",
        "Noted.",
        "yes",
        "Noted.",
        "yes",
        "Noted.",
      ]);
    });

    test("a tool loop sees one unchanging context, and is recorded as one exchange", async (t) => {
      const { model, memory, setup, chat, sent } = await setUp(t, library);
      await memory.add(smallTalk(3));
      setup.thermometer = async () => {
        await memory.onboard({ course: "Thermodynamics" });
        return "21.5 degrees";
      };
      model.script(
        { text: "Let me look.", tool: "thermometer" },
        { tool: "thermometer" },
        { text: "It is mild." },
      );
      const history = await chat([...smallTalk(3), user("How warm is the lab?")]);

      const [first, second, third] = model.requests;
      assert.deepEqual(second.messages.slice(0, -2), first.messages);
      assert.deepEqual(third.messages.slice(0, -2), second.messages);
      assert.deepEqual(third.system, first.system);
      assert.match(sent(), /call_1.*call_1.*call_2.*call_2/);
      assert.deepEqual((await contents(memory)).slice(6), [
        "How warm is the lab?",
        "Let me look.\n\nIt is mild.",
      ]);

      const later = await chat([...history, user("And in Fahrenheit?")]);
      assert.match(
        sent(),
        /call_1.*call_1.*call_2.*call_2/,
        "the exchange just before keeps its calls and results",
      );
      await chat([...later, user("Thanks")]);
      assert.doesNotMatch(sent(), /call_|21\.5/, "older ones lose both together");
    });

    test("an image goes with its question and the next, and is never stored", async (t) => {
      const { memory, chat, sent } = await setUp(t, library);
      const history = await chat([user([{ type: "text", text: "What circuit is this?" }, library.image])]);
      assert.ok(sent().includes(PNG) && sent().includes("What circuit is this?"));
      await chat([...history, user("And the part on the left?")]);
      assert.ok(sent().includes(PNG));
      await chat([user([library.image])]);
      assert.equal(sent().split(PNG).length, 2);
      assert.ok(!(await memory.export()).includes(PNG));
    });

    test("a question that is sent again after a failure is recorded once", async (t) => {
      const { model, memory, chat } = await setUp(t, library);
      model.script({ status: 400 });
      await assert.rejects(chat([user("What is entropy?")]));
      await chat([user("What is entropy?"), user("Briefly, please.")]);
      assert.deepEqual(await contents(memory), ["What is entropy?", "Briefly, please.", "Noted."]);
    });

    test("a regenerated reply replaces the old one", async (t) => {
      const { model, memory, chat, sent } = await setUp(t, library);
      const asked = [...(await chat([user("Hello")])), user("What is the resistance?")];
      model.script({ text: "R = 12 Ω" }, { text: "R = 8 Ω" });
      await chat(asked);
      await chat(asked);
      assert.doesNotMatch(sent(), /12 Ω/);
      assert.deepEqual(await contents(memory), ["Hello", "Noted.", "What is the resistance?", "R = 8 Ω"]);
    });

    test("a reply that was cut off is kept as partial", async (t) => {
      const { model, memory, chat } = await setUp(t, library);
      model.script({ text: "g = 9.", cut: true });
      await chat([user("What is g?")]);
      const [{ content, partial }] = await memory.turns({ last: 1 });
      assert.deepEqual({ content, partial }, { content: "g = 9.", partial: true });
    });

    test("a reply that never reached the memory is taken from the next history", async (t) => {
      const { model, memory, chat } = await setUp(t, library);
      model.script({ status: 400 });
      await assert.rejects(chat([user("What is g?")]));
      await chat([user("What is g?"), assistant("g = 9."), user("Go on")]);
      assert.deepEqual(await contents(memory), ["What is g?", "g = 9.", "Go on", "Noted."]);
    });

    test("requests that overlap each end in their own question, and both replies are kept", async (t) => {
      const { model, memory, chat } = await setUp(t, library);
      const [questions, replies] = [
        ["What is entropy?", "What is torque?"],
        ["One.", "Two."],
      ];
      model.script(...replies.map((text) => ({ text })));
      await Promise.all(questions.map((question) => chat([user(question)])));
      const asked = model.requests.map(({ messages }) =>
        JSON.stringify(messages.at(-1))
          .match(/What is \w+\?/g)
          .at(-1),
      );
      assert.deepEqual(asked.sort(), questions);
      assert.deepEqual((await contents(memory)).sort(), [...replies, ...questions]);
    });

    test("forgotten text stays out, although the caller still sends it", async (t) => {
      const { memory, chat, sent } = await setUp(t, library);
      const history = await chat([user("Remember my project is called Bluefin.")]);
      await memory.forget({ text: "Bluefin" });
      await chat([...history, user("What is my project called?")]);
      assert.doesNotMatch(sent() + (await memory.export()), /Bluefin/);
    });
  });
}

test("Anthropic's cache breakpoint ends the stable prefix, and only a running turn keeps its thinking", async (t) => {
  const { model, chat, sent } = await setUp(t, libraries.Anthropic);
  model.script({ thinking: "Pondering", tool: "thermometer" }, { thinking: "Pondering", text: "Mild." });
  const history = await chat([user("How warm is it?")]);
  assert.deepEqual(model.requests[0].system[0].cache_control, { type: "ephemeral" });
  assert.match(sent(), /Pondering/);

  await chat([...history, user("Why?")]);
  assert.doesNotMatch(sent(), /Pondering/);
  assert.deepEqual(model.requests[2].messages.at(-2).content, [
    { type: "text", text: "Mild.", cache_control: { type: "ephemeral" } },
  ]);
  assert.equal(sent().match(/cache_control/g).length, 1);
});

test("a reply that is remembered twice is recorded once", async (t) => {
  const { memory } = await setUp(t);
  const completion = { choices: [{ message: assistant("Hello."), finish_reason: "stop" }] };
  await forOpenai.withMemory(memory, [user("Hi")]);
  await forOpenai.remember(memory, completion);
  await forOpenai.remember(memory, completion);
  assert.deepEqual(await contents(memory), ["Hi", "Hello."]);
});

test("two questions that overlap and get the same words each have their reply", async (t) => {
  const { memory } = await setUp(t);
  for (const question of ["Is g constant?", "Is c constant?"])
    await forOpenai.withMemory(memory, [user(question)]);
  for (let n = 0; n < 2; n++)
    await forOpenai.remember(memory, { choices: [{ message: assistant("Yes."), finish_reason: "stop" }] });
  assert.deepEqual(await contents(memory), ["Is g constant?", "Is c constant?", "Yes.", "Yes."]);
});

test("an AI SDK stream that breaks keeps the text so far", async (t) => {
  const { memory } = await setUp(t);
  async function* parts() {
    yield { type: "text-delta", id: "0", delta: "g = 9." };
    throw new Error("connection reset");
  }
  const broken = new MockLanguageModelV3({
    doStream: async () => ({ stream: ReadableStream.from(parts()) }),
  });
  const model = ai.wrapLanguageModel({ model: broken, middleware: forAi.memoryMiddleware(memory) });
  const { stream } = await model.doStream({ prompt: [user([{ type: "text", text: "What is g?" }])] });
  await assert.rejects(stream.pipeTo(new WritableStream()), /connection reset/);
  const [{ content, partial }] = await memory.turns({ last: 1 });
  assert.deepEqual({ content, partial }, { content: "g = 9.", partial: true });
});

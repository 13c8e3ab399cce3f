// What is particular to one library or provider.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as ai from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as langchain from "langchain";
import * as forAi from "wengu/ai-sdk";
import * as forLangchain from "wengu/langchain";
import * as forOpenai from "wengu/openai";
import { z } from "zod";
import { aiModel, langchainModel, libraries, setUp } from "./libraries.mjs";
import { assistant, contents, user } from "./support.mjs";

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

test("OpenAI is sent no item's id without the reasoning that came before it", async (t) => {
  const { model, memory, chat, sent } = await setUp(t, libraries["OpenAI Responses"]);
  model.script({ thinking: "Pondering", tool: "thermometer" }, { thinking: "Pondering", text: "Mild." });
  const history = await chat([user("How warm is it?")]);
  assert.match(sent(), /Pondering.*item_/);
  await chat([...history, user("Why?")]);
  assert.match(sent(), /call_1.*call_1.*Mild/);
  assert.doesNotMatch(sent(), /Pondering|item_/);

  const providerOptions = { openai: { itemId: "item_9" } };
  const reply = assistant([
    { type: "reasoning", text: "Hm", providerOptions },
    { type: "text", text: "Noted.", providerOptions },
  ]);
  const prompt = [user([{ type: "text", text: "Why?" }]), reply, user([{ type: "text", text: "And so?" }])];
  const params = await forAi.memoryMiddleware(memory).transformParams({ params: { prompt } });
  assert.deepEqual(params.prompt.at(-2).content, [
    { type: "text", text: "Noted.", providerOptions: { openai: {} } },
  ]);
});

test("earlier replies have reasoning_content only for a model that writes it", async (t) => {
  const { model, chat, sent } = await setUp(t, libraries.OpenAI);
  model.script({ text: "One." }, { text: "Two.", thinking: "Pondering" });
  for (const question of ["First?", "Second?", "Third?"]) await chat([user(question)]);
  assert.doesNotMatch(sent(1), /reasoning_content/);
  const replies = model.requests[2].messages.filter(({ role }) => role === "assistant");
  assert.deepEqual(
    replies.map((reply) => reply.reasoning_content),
    ["", ""],
  );
});

test("LangChain: a structured answer is recorded and has no note, and a filtered one is partial", async (t) => {
  const { model, memory, sent } = await setUp(t, undefined, { notes: true });
  const ask = (content, more) => {
    const middleware = [
      forLangchain.memoryMiddleware(memory, { thread: (runtime) => runtime.configurable.thread_id }),
    ];
    const agent = langchain.createAgent({ model: langchainModel(model.url), middleware, ...more });
    return agent.invoke({ messages: [user(content)] }, { configurable: { thread_id: "t" } });
  };
  model.script({ text: '{"city":"Lima"}' }, { text: "Mix the", reason: "content_filter" });
  await ask("Peru's capital?", {
    responseFormat: langchain.providerStrategy(z.object({ city: z.string() })),
  });
  assert.doesNotMatch(sent(), /tutor_notes/);
  await ask("And then?");
  const turns = (await memory.turns({ thread: "t" })).map(({ content, partial }) => [content, partial]);
  assert.deepEqual(
    [turns[1], turns[3]],
    [
      ['{"city":"Lima"}', false],
      ["Mix the", true],
    ],
  );
});

test("LangChain: Anthropic's models get a cache breakpoint", async (t) => {
  const { model, memory } = await setUp(t);
  await memory.add([user("Hello"), assistant("Hi.")]);
  const claude = Object.assign(langchainModel(model.url), { _llmType: () => "anthropic" });
  let messages;
  const watch = langchain.createMiddleware({
    name: "Watch",
    wrapModelCall(request, handler) {
      ({ messages } = request);
      return handler(request);
    },
  });
  const agent = langchain.createAgent({
    model: claude,
    middleware: [forLangchain.memoryMiddleware(memory), watch],
  });
  await agent.invoke({ messages: [user("Why?")] });
  assert.deepEqual(messages[1].content, [
    { type: "text", text: "Hi.", cache_control: { type: "ephemeral" } },
  ]);
});

test("AI SDK: one call may name its thread, and a mistake is found by the reading call", async (t) => {
  const read = async () => '{"student":"answered","verdict":"wrong","concept":"torque"}';
  const { model, memory } = await setUp(t, undefined, { read });
  const wrapped = ai.wrapLanguageModel({
    model: aiModel(model.url),
    middleware: forAi.memoryMiddleware(memory),
  });
  await ai.generateText({
    model: wrapped,
    prompt: "Torque is force over distance.",
    providerOptions: { wengu: { thread: "t" } },
  });
  await memory.assist.idle();
  assert.deepEqual([(await memory.threads())[0].id, (await memory.progress())[0].concept], ["t", "torque"]);
});

const withTools = {
  "AI SDK": (memory, url, options) => (prompt) =>
    ai.generateText({
      model: ai.wrapLanguageModel({
        model: aiModel(url),
        middleware: forAi.memoryMiddleware(memory, { storeTools: true }),
      }),
      tools: forAi.memoryTools(memory, options),
      stopWhen: ai.stepCountIs(5),
      prompt,
    }),
  LangChain: (memory, url, options) => (prompt) =>
    langchain
      .createAgent({
        model: langchainModel(url),
        tools: forLangchain.memoryTools(memory, options),
        middleware: [forLangchain.memoryMiddleware(memory, { storeTools: true })],
      })
      .invoke({ messages: [user(prompt)] }),
};

for (const [name, connect] of Object.entries(withTools)) {
  test(`${name}: the model can save, replace, search and forget`, async (t) => {
    const { model, memory } = await setUp(t);
    let allowed = false;
    const ask = connect(memory, model.url, { metadata: { by: "model" }, confirmForget: () => allowed });
    const use = async (question, tool, input) => {
      model.script({ tool, input });
      await ask(question);
      return model.requests.at(-1).messages.at(-1).content;
    };
    await use("I keep a parrot.", "save_memory", { fact: "Has a parrot called Quillon." });
    assert.deepEqual(model.requests[0].tools[1].function.parameters.required, ["fact"]);
    await use("I renamed him.", "save_memory", {
      fact: "Has a parrot called Zephyr.",
      replaces: "called Quillon",
    });
    const [old, fact] = await memory.units();
    assert.deepEqual([old.status, fact.metadata], ["superseded", { by: "model" }]);

    const found = JSON.parse(
      await use("Tell me my parrot's name", "search_memory", { query: "parrot's name" }),
    );
    assert.deepEqual(found.map(({ text, outdated }) => [text, outdated]).sort(), [
      ["Has a parrot called Quillon.", true],
      ["Has a parrot called Zephyr.", undefined],
      ["I keep a parrot.", undefined],
    ]);

    assert.match(await use("Drop that.", "forget_memory", { words: "Zephyr" }), /Not erased/);
    assert.match(await use("Drop it.", "forget_memory", { words: " " }), /must be some text/);
    allowed = true;
    assert.equal(await use("Do drop it.", "forget_memory", { words: "Zephyr" }), "Erased.");
    assert.doesNotMatch(await memory.export(), /Zephyr|Quillon/);
  });
}

// One set of promises, kept by every adapter with its real library.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { libraries, PNG, setUp } from "./libraries.mjs";
import { assistant, contents, smallTalk, user } from "./support.mjs";

const NOTE = "<tutor_notes>\nverdict: wrong\nconcept: capacitance\ncorrection: It is fixed.\n</tutor_notes>";

/** The messages of a request, whatever its protocol calls them. */
const messagesOf = (request) => request.messages ?? request.input;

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
      assert.deepEqual(messagesOf(second).slice(0, messagesOf(first).length), messagesOf(first));
      assert.deepEqual(messagesOf(third).slice(0, -2), messagesOf(second));
      assert.deepEqual([third.system, third.instructions], [first.system, first.instructions]);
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
      const { memory, chat, sent, withImage } = await setUp(t, library);
      const history = await chat([withImage("What circuit is this?")]);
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

    test("a reply that was cut off is kept as partial", { skip: library.hidesCutOff }, async (t) => {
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
      const asked = model.requests.map((request) =>
        JSON.stringify(messagesOf(request).at(-1))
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

    test("each thread has its own recent turns, takes in its own history, and stays deleted", async (t) => {
      const { model, memory, chat, sent } = await setUp(t, library);
      model.script({ text: "Leaves drift down." }, { text: "By 31 January." });
      const poem = await chat(
        [user("Remember that I am colour-blind."), assistant("OK."), user("Write a verse.")],
        { thread: "poem" },
      );
      await chat([user("Hello"), assistant("Hi."), user("When is my tax due?")], { thread: "tax" });
      assert.match(sent(), /colour-blind.*Hello/);
      await chat([user("Make it shorter.")], { thread: "poem" });
      assert.match(JSON.stringify(messagesOf(model.requests[2]).at(-2)), /Leaves drift down/);
      assert.doesNotMatch(sent(), /January/);

      await memory.deleteThread("poem");
      await chat([...poem, user("Again")], { thread: "poem" });
      assert.doesNotMatch(sent() + (await memory.export()), /Leaves|colour/);
    });

    test("two threads that are answered at once each get their own reply", async (t) => {
      const { model, memory, chat } = await setUp(t, library);
      const echo = (request) => ({
        text: `On ${/About (\w+)/.exec(JSON.stringify(messagesOf(request).at(-1)).split("</").at(-1))[1]}.`,
      });
      model.script(echo, echo);
      await Promise.all(["cats", "dogs"].map((thread) => chat([user(`About ${thread}?`)], { thread })));
      assert.deepEqual(await contents(memory, { thread: "cats" }), ["About cats?", "On cats."]);
      assert.deepEqual(await contents(memory, { thread: "dogs" }), ["About dogs?", "On dogs."]);
    });

    test("a first reply can be regenerated, and any message edited", async (t) => {
      for (const thread of [undefined, "one"]) {
        const { model, memory, chat, sent } = await setUp(t, library);
        model.script({ text: "Hullo." }, { text: "Hi." });
        await chat([user("Hello")], { thread });
        const start = await chat([user("Hello")], { thread });
        const longer = await chat([...start, user("Remember that my exam is in May.")], { thread });
        await chat([...longer, user("Thanks")], { thread });
        await chat([...start, user("Remember that my viva is in June.")], { thread });
        assert.doesNotMatch(sent(), /Hullo|May|Thanks/);
        assert.deepEqual(await contents(memory), [
          "Hello",
          "Hi.",
          "Remember that my viva is in June.",
          "Noted.",
        ]);
        await chat([user("Good day")], { thread, wholeHistory: true });
        assert.deepEqual(await contents(memory), ["Good day", "Noted."]);
      }
    });

    test("with no threads, going back to an earlier chat is not taken for an edit", async (t) => {
      const { memory, chat } = await setUp(t, library);
      const first = await chat([user("About cats")]);
      await chat([...(await chat([user("About dogs")])), user("More on dogs")]);
      await chat([...first, user("More on cats")]);
      assert.equal((await memory.turns()).length, 8);
    });

    test("notes are asked for, hidden, learnt from and shown to the model again", async (t) => {
      const { model, memory, setup, chat, sent } = await setUp(t, library, { budget: 2000 });
      model.script({ text: `Is Q < U?\n${NOTE}` }, { text: "So x <" });
      const history = await chat([user("So more voltage gives more capacitance.")], { notes: true });
      assert.match(sent(), /End every reply with this block/);
      assert.doesNotMatch(JSON.stringify(history), /verdict/);
      const [{ concept, wrong }] = await memory.progress();
      assert.deepEqual([concept, wrong], ["capacitance", 1]);

      await chat([...history, user("Why?")], { notes: true });
      assert.match(JSON.stringify(messagesOf(model.requests[1]).at(-2)), /Is Q < U\?.*verdict: wrong/);
      assert.equal(setup.shown.join(""), "Is Q < U?So x <");
    });

    test("with a store for them, photos go with later questions until they are forgotten", async (t) => {
      const photos = new Map();
      const { memory, chat, sent, withImage } = await setUp(t, library, { photos });
      const history = await chat([withImage("What circuit is this?")]);
      await chat([...history, user("And on the left?")]);
      assert.equal(sent().split(PNG).length, 2);
      await chat([user("And on the right?")]);
      assert.match(sent(), new RegExp(`${PNG.slice(0, 40)}.*What circuit is this.*on the left`));
      assert.ok(!(await memory.export()).includes(PNG));

      await memory.forget({ text: "circuit" });
      await chat([user("And below?")]);
      assert.deepEqual([sent().includes(PNG), photos.size], [false, 0]);
    });

    test("tools' results can be kept, recalled, and counted in the budget", async (t) => {
      const { model, memory, setup, chat, sent } = await setUp(t, library, { countTokens });
      const options = { storeTools: true, countTools: true };
      await memory.add(smallTalk(40));
      setup.thermometer = async () =>
        `The probe's serial is ZX-4471. ${"The reading is steady. ".repeat(900)}`;
      model.script({ tool: "thermometer" }, { tool: "thermometer" }, { text: "It is mild." });
      await chat([user("Which poem is about the weather?")], options);
      const texts = (value) =>
        Object.entries(value ?? {}).flatMap(([key, inner]) =>
          typeof inner === "object"
            ? texts(inner)
            : /^(content|text|output|instructions)$/.test(key)
              ? inner
              : [],
        );
      for (const request of model.requests) assert.ok(countTokens(texts(request).join("\n")) <= 800);
      assert.match(sent(), /poem number.*ZX-4471.*\[…\].*ZX-4471.*\[…\]/);

      await chat([user("What was the probe's serial?")], options);
      assert.match(sent(), /\[result of thermometer\]: The probe's serial is ZX-4471/);
    });
  });
}

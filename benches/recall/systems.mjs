// Wengu and what one would use in its place. Each opens as
// { add(turns), ask(question, budget, now) -> { system, messages }, close() }.

import { AIMessage, HumanMessage, trimMessages } from "@langchain/core/messages";
import * as orama from "@orama/orama";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { Memory } from "wengu";
import { countTokens, FRAMING, HEADER, sizeOf, sum } from "./data.mjs";

export const systems = {
  Wengu: async ({ exact }) => {
    const memory = await Memory.open({ system: HEADER, timeZone: "UTC", ...(exact && { countTokens }) });
    return {
      add: (turns) => memory.add(turns),
      ask: (question, budget, now) => memory.context(question, { budget, now }),
      close: () => memory.close(),
    };
  },

  "LangChain trimMessages": () => {
    const history = [];
    const sizes = new Map();
    const size = ({ content }) => sizes.get(content) ?? sizes.set(content, sizeOf([content])).get(content);
    return {
      add(turns) {
        for (const { role, content } of turns)
          history.push(role === "user" ? new HumanMessage(content) : new AIMessage(content));
      },
      async ask(question, budget) {
        // Its time grows with the square of its input, so it is spared the turns that could never fit.
        const recent = history.slice(-Math.ceil(budget / (FRAMING + 1)));
        const messages = await trimMessages([...recent, new HumanMessage(question)], {
          strategy: "last",
          startOn: "human",
          maxTokens: budget - size({ content: HEADER }),
          tokenCounter: (list) => sum(list.map(size)),
        });
        const plain = ({ type, content }) => ({ role: type === "human" ? "user" : "assistant", content });
        return { system: HEADER, messages: messages.map(plain) };
      },
      close() {},
    };
  },

  "MiniSearch BM25": () => {
    const index = new MiniSearch({ fields: ["text"], tokenize: searchTerms, processTerm: (term) => term });
    return searcher(
      (entries) => index.addAll(entries),
      (question) => index.search(question),
    );
  },

  "Orama BM25": () => {
    const tokenizer = { language: "english", tokenize: searchTerms, normalizationCache: new Map() };
    const index = orama.create({ schema: { text: "string" }, components: { tokenizer } });
    return searcher(
      (entries) => orama.insertMultiple(index, entries),
      async (term) => (await orama.search(index, { term, limit: HITS })).hits,
    );
  },
};

const HITS = 200;

/** A search library at its best: the whole budget goes to its hits, which are dated and put in order. */
function searcher(insert, search) {
  const lines = [];
  return {
    add(turns) {
      const entries = turns.map(({ role, speaker, content, time }) => {
        const date = time === undefined ? "" : new Date(time).toISOString().slice(0, 10);
        const text = `${date} ${speaker ?? role}: ${content}\n`;
        const id = lines.push({ text, tokens: countTokens(text) }) - 1;
        return { id: String(id), text: `${speaker ?? ""} ${content}` };
      });
      return insert(entries);
    },
    async ask(question, budget) {
      let room = budget - sizeOf([HEADER, question]) - FRAMING;
      const chosen = [];
      for (const { id } of (await search(question)).slice(0, HITS)) {
        if (lines[id].tokens > room) continue;
        room -= lines[id].tokens;
        chosen.push(Number(id));
      }
      const recalled = chosen.sort((a, b) => a - b).map((id) => lines[id].text);
      return { system: HEADER, messages: [{ role: "user", content: recalled.join("") + question }] };
    },
    close() {},
  };
}

const COMMON = new Set(
  `i me my you your he his she her it they their this that a an the and or of to in on at by for from with as
  is are was were be do does did has have had what which who when where why how`.split(/\s+/),
);

/** Neither library splits Chinese or stems by default, which would be no fair comparison. */
function searchTerms(text) {
  const terms = [];
  for (const [run, han] of text.toLowerCase().matchAll(/[a-z\d]+|(\p{sc=Han}+)/gu)) {
    if (han) {
      const characters = [...han];
      terms.push(...characters, ...characters.slice(1).map((second, i) => characters[i] + second));
    } else if (!COMMON.has(run)) {
      terms.push(stemmer(run));
    }
  }
  return terms;
}

// Evidence recall: how much of the turns that answer a question is in the prompt built for it.

import { blocksOf, DAY, sizeOf, sum } from "./data.mjs";

/** So many letters of a long turn are as good as all of it. */
const ENOUGH = 300;
/** A sentence with fewer bytes could be in the prompt by chance. */
const TELLING = 12;

/** The mean share of evidence found, the share of questions with all of it, and the faulty prompts. */
export async function evidenceRecall(open, conversations, { budget, live }) {
  const scores = [];
  let [over, malformed] = [0, 0];
  for (const { turns, questions } of conversations) {
    const system = await open({ exact: true });
    await system.add(turns);
    const end = turns.findLast((turn) => turn.time !== undefined)?.time ?? Date.now();
    const contents = new Map(turns.map((turn) => [turn.key, turn.content]));

    for (const { text, time, evidence } of questions) {
      const now = live ? end + 30_000 : Math.max(end, time ?? end + DAY);
      const context = await system.ask(text, budget, now);
      if (!alternates(context.messages)) malformed++;
      const blocks = blocksOf(context);
      const fits = sizeOf(blocks) <= budget;
      const prompt = fits ? bare(blocks.join("")) : "";
      if (!fits) over++;
      if (evidence.length)
        scores.push(sum(evidence.map((id) => found(contents.get(id) ?? "", prompt))) / evidence.length);
    }
    await system.close();
  }
  const complete = scores.filter((score) => score > 0.999).length;
  return { recall: sum(scores) / scores.length, complete: complete / scores.length, over, malformed };
}

/** Whether the roles take turns, from user to user, as strict chat templates demand. */
const alternates = (messages) =>
  messages.length % 2 === 1 && messages.every(({ role }, i) => role === (i % 2 === 0 ? "user" : "assistant"));

/** The share of a turn, by length, whose sentences stand in the prompt. */
function found(turn, prompt) {
  const sentences = turn.split(/[。！？；\n]|[.!?]\s/).map(bare);
  const telling = sentences.filter((sentence) => Buffer.byteLength(sentence) >= TELLING);
  const wanted = telling.length ? telling : [bare(turn)];
  const present = wanted.filter((sentence) => prompt.includes(sentence)).join("").length;
  return present && Math.min(1, present / Math.min(wanted.join("").length, ENOUGH));
}

/** Letters and digits alone, so that escaping and layout make no difference. */
function bare(text) {
  return text
    .replace(/&(?:lt|gt|amp|quot|apos|#x?[\da-f]+);/gi, "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "");
}

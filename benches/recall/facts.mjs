// Whether what a user said in passing, in other chats, reaches the prompt of a question that needs it.

import { readFileSync } from "node:fs";
import { Memory } from "wengu";
import { blocksOf, DAY } from "./data.mjs";

const cases = readFileSync(new URL("facts.txt", import.meta.url), "utf8")
  .split(/\r?\n/)
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => line.split(" | "));

async function holds([messages, question, wanted, outdated], facts) {
  const memory = await Memory.open({ facts, budget: 1000 });
  for (const [day, content] of messages.split(" ~ ").entries()) {
    const said = { thread: `${day}`, time: day * DAY };
    await memory.add([
      { role: "user", content, ...said },
      { role: "assistant", content: "OK.", ...said },
    ]);
  }
  const prompt = blocksOf(await memory.context(question, { thread: "new", now: 30 * DAY })).join("\n");
  await memory.close();
  return prompt.includes(wanted) && !(outdated && prompt.includes(outdated));
}

for (const [title, chosen] of [
  ["A fact is sent", cases.filter(([, , , outdated]) => !outdated)],
  ["A change is sent, and not what it replaced", cases.filter(([, , , outdated]) => outdated)],
]) {
  for (const facts of [false, true]) {
    const missed = [];
    for (const one of chosen) if (!(await holds(one, facts))) missed.push(one[0]);
    console.log(`${title}, with facts ${facts}: ${chosen.length - missed.length} of ${chosen.length}`);
    if (facts) for (const messages of missed) console.log(`  Missed: ${messages}`);
  }
}

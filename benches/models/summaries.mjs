// Summaries of real tutoring, on MathDial's format: a problem, a wrong solution, then a dialogue.

import { readFileSync } from "node:fs";
import { Memory } from "wengu";
import { post, START } from "../../tests/models/support.mjs";
import { startRelay } from "../../tests/support/relay.mjs";
import { countTokens, sum } from "../recall/data.mjs";

/** An exchange of this many tokens or more counts as long. */
const LONG = 1000;

function readDialogues(file) {
  const lines = readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim());
  return lines.map((line) => {
    const { question, student_incorrect_solution: attempt, conversation } = JSON.parse(line);
    const said = conversation.split("|EOM|").map((turn) => ({
      role: turn.startsWith("Teacher:") ? "assistant" : "user",
      content: turn.replace(/^[^:]*:\s*(\(\w+\))?/, ""),
    }));
    const opening = [`Help me solve this problem: ${question}`, attempt].map((content) => ({
      role: "user",
      content,
    }));
    return [...opening, ...said].map((turn, i) => ({ ...turn, time: START + i * 30_000 }));
  });
}

/** Found by a pattern of its own, so that the engine's check is not its own judge. */
function numbersIn(text) {
  const words = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
  const digits = text
    .toLowerCase()
    .replace(/[a-z]+/g, (word) => (words.includes(word) ? words.indexOf(word) : " "));
  return digits.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(\.\d+)?/g) ?? [];
}

const changesNumber = (summary, source) =>
  numbersIn(summary).some((number) => !numbersIn(source).includes(number));
const mean = (numbers) => (sum(numbers) / numbers.length).toFixed(0);

export async function summaries(file, { sample }) {
  const relay = await startRelay();
  const { model } = await relay.ready();
  const answers = [];
  for (const turns of sample(readDialogues(file))) {
    const asked = [];
    async function summarize({ system, prompt, maxTokens }) {
      const messages = [{ role: "user", content: prompt }];
      // No summary this long would pass, and a tiny model can ramble for minutes.
      const reply = await post(relay, "/v1/messages", {
        system,
        messages,
        max_tokens: Math.min(maxTokens, 160),
      });
      const text = reply.stop_reason === "end_turn" ? (reply.content[0]?.text ?? "") : "";
      asked.push({ prompt, text });
      return text;
    }
    const memory = await Memory.open({ storage: "memory", summarize });
    memory.on("error", (error) => console.error(error.message));
    await memory.add(turns);
    await memory.assist.idle();
    const stored = JSON.parse(await memory.export()).records.filter(
      (record) => record.kind.summary && record.text,
    );
    for (const answer of asked) {
      const at = stored.findIndex(
        ({ text }) => answer.text.includes(text) && answer.text.length < text.length + 16,
      );
      answers.push({ ...answer, accepted: at >= 0 && stored.splice(at, 1).length > 0 });
    }
    if (stored.length > 0) throw new Error(`no answer accounts for the stored summary "${stored[0].text}"`);
    await memory.close();
  }
  await relay.stop();

  const [accepted, rejected] = [true, false].map((verdict) =>
    answers.filter((answer) => answer.accepted === verdict),
  );
  const changing = (list) => list.filter(({ text, prompt }) => changesNumber(text, prompt)).length;
  for (const { text } of accepted) console.log(`accepted: ${text.replace(/\s+/g, " ")}`);
  console.log(`\n${model} wrote ${answers.length} summaries, retries included`);
  console.log(
    `rejected: ${rejected.length}, of which ${changing(rejected)} have a number that is not in the source`,
  );
  console.log(
    `accepted: ${accepted.length}, of which ${changing(accepted)} have a number that is not in the source`,
  );
}

export async function compression(file, { sample }) {
  const size = (turns) => sum(turns.map((turn) => countTokens(turn.content)));
  const dialogues = sample(readDialogues(file).filter((turns) => size(turns) >= LONG));
  const [units, totals] = [[], []];
  let [stated, kept] = [0, 0];
  for (const turns of dialogues) {
    const memory = await Memory.open({ storage: "memory" });
    await memory.add(turns);
    const active = (await memory.units()).filter((unit) => unit.status === "active");
    const sizes = active.map((unit) => countTokens(unit.summary));
    const remembered = numbersIn(active.map((unit) => unit.summary).join("\n"));
    const given = numbersIn(turns[0].content);
    stated += given.length;
    kept += given.filter((number) => remembered.includes(number)).length;
    units.push(...sizes);
    totals.push(sum(sizes));
    await memory.close();
  }
  console.log(
    `${dialogues.length} exchanges of ${LONG} tokens or more, ${mean(dialogues.map(size))} on average`,
  );
  console.log(
    `each leaves ${(units.length / dialogues.length).toFixed(1)} units of ${mean(units)} tokens: ${mean(totals)} in all`,
  );
  console.log(`${kept} of the ${stated} numbers in the problems are in those units`);
}

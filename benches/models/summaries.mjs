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

const changesNumber = ({ text, source }) =>
  numbersIn(text).some((number) => !numbersIn(source).includes(number));
const mean = (numbers) => (sum(numbers) / numbers.length).toFixed(0);

/** A memory of `turns` once the relay's model has written what it can, and each of its answers. */
async function summarised(turns, relay) {
  const answers = [];
  async function summarize({ system, prompt, maxTokens }) {
    const messages = [{ role: "user", content: prompt }];
    const limit = Math.min(maxTokens, relay.mostTokens ?? maxTokens);
    const reply = await post(relay, "/v1/messages", { system, messages, max_tokens: limit });
    const text = reply.stop_reason === "end_turn" ? (reply.content[0]?.text ?? "") : "";
    answers.push({ text, source: prompt.slice(0, prompt.lastIndexOf("</memory>")) });
    return text;
  }
  const memory = await Memory.open({ storage: "memory", summarize: relay && summarize });
  memory.on("error", (error) => {
    console.error(error);
    process.exit(1);
  });
  await memory.add(turns);
  await memory.assist.idle();
  // Each try leaves one record, which has text only if the answer passed.
  const tries = JSON.parse(await memory.export()).records.filter((record) => record.kind.summary);
  for (const [i, { kind, text }] of tries.entries()) {
    Object.assign(answers[i], { of: Object.keys(kind.summary.of)[0], accepted: Boolean(text) });
  }
  return { memory, answers };
}

export async function summaries(file, { sample, relay: url }) {
  // No summary of 160 tokens would pass, and a tiny model can ramble for minutes.
  const relay = url ? { url } : { ...(await startRelay()), mostTokens: 160 };
  await relay.ready?.();
  const all = [];
  for (const turns of sample(readDialogues(file))) {
    const { memory, answers } = await summarised(turns, relay);
    for (const { of, text, source } of answers.filter((answer) => answer.accepted)) {
      console.log(`${source.replace(/^<memory>\s*|\s+/g, " ").slice(0, 600)}\n  → ${of}: ${text}\n`);
    }
    all.push(...answers);
    await memory.close();
  }
  await relay.stop?.();

  console.log(
    `${all.length} answers, retries included; ${all.filter(({ text }) => !text).length} never ended`,
  );
  for (const [verdict, accepted] of Object.entries({ rejected: false, accepted: true })) {
    const list = all.filter((answer) => answer.accepted === accepted);
    const units = list.filter(({ of }) => of === "unit").length;
    console.log(
      `${verdict}: ${list.length} (${units} of units), ` +
        `of which ${list.filter(changesNumber).length} have a number that is not in the source`,
    );
  }
}

export async function compression(file, { sample, relay: url }) {
  const size = (turns) => sum(turns.map((turn) => countTokens(turn.content)));
  const sizeOf = (unit) => countTokens(unit.summary);
  const dialogues = sample(readDialogues(file).filter((turns) => size(turns) >= LONG));
  const [units, tasks] = [[], []];
  let [stated, kept] = [0, 0];
  for (const turns of dialogues) {
    const { memory } = await summarised(turns, url && { url });
    const active = (await memory.units()).filter((unit) => unit.status === "active");
    const remembered = numbersIn(active.map((unit) => unit.summary).join("\n"));
    const given = numbersIn(turns[0].content);
    stated += given.length;
    kept += given.filter((number) => remembered.includes(number)).length;
    units.push(...active);
    tasks.push(...active.filter((unit) => unit.type === "task_state"));
    await memory.close();
  }
  const byModel = tasks.filter((task) => task.author === "model");
  const { length } = dialogues;
  console.log(`${length} exchanges of ${LONG} tokens or more, ${mean(dialogues.map(size))} on average`);
  console.log(
    `${tasks.length} tasks, which are sent with every question, of ${mean(tasks.map(sizeOf))} tokens`,
  );
  if (byModel.length) console.log(`${byModel.length} of them by the model, of ${mean(byModel.map(sizeOf))}`);
  console.log(
    `each exchange leaves ${(units.length / length).toFixed(1)} units of ${mean(units.map(sizeOf))} tokens: ` +
      `${(sum(units.map(sizeOf)) / length).toFixed(0)} in all`,
  );
  console.log(`${kept} of the ${stated} numbers in the problems are in those units`);
}

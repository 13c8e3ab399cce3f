// Writes a data set, as its authors publish it, in the form that data.mjs reads.

import { readFileSync } from "node:fs";

const USAGE = "node benches/recall/convert.mjs locomo|longmemeval FILE.json > FILE.jsonl";
/** LoCoMo's questions that have no answer. */
const ADVERSARIAL = 5;

/** From "1:56 pm on 8 May, 2023" or "2023/05/30 (Tue) 23:40". */
function toIso(date) {
  const ms = Date.parse(`${date.replace(/^(.*) on (.*)$/, "$2 $1").replace(/\(\w+\)/, "")} UTC`);
  if (Number.isNaN(ms)) throw new Error(`${JSON.stringify(date)} is not a time`);
  return new Date(ms).toISOString();
}

function locomo({ conversation, qa }) {
  const sessions = Object.keys(conversation).filter((key) => /^session_\d+$/.test(key));
  sessions.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const turns = sessions.flatMap((session) =>
    conversation[session].map(({ dia_id, speaker, text, blip_caption }) => ({
      id: dia_id,
      role: speaker === conversation.speaker_a ? "user" : "assistant",
      speaker,
      time: toIso(conversation[`${session}_date_time`]),
      text: blip_caption ? `${text} [image: ${blip_caption}]` : text,
    })),
  );
  const ids = new Set(turns.map(({ id }) => id));
  const questions = qa
    .filter(({ category }) => category !== ADVERSARIAL)
    .map(({ question, evidence = [] }) => ({
      text: question,
      evidence: evidence.flatMap((listed) => listed.split(/[;,\s]+/)).filter((id) => ids.has(id)),
    }));
  return { turns, questions };
}

function longmemeval({ question_id, question, question_date, haystack_sessions, haystack_dates }) {
  const evidence = [];
  const turns = haystack_sessions.flatMap((session, s) =>
    session.map(({ role, content, has_answer }, t) => {
      const id = `S${s + 1}:${t + 1}`;
      if (has_answer && !question_id.endsWith("_abs")) evidence.push(id);
      return { id, role, time: toIso(haystack_dates[s]), text: content };
    }),
  );
  return { turns, questions: [{ text: question, evidence, time: toIso(question_date) }] };
}

try {
  const [name, file] = process.argv.slice(2);
  const convert = new Map(Object.entries({ locomo, longmemeval })).get(name);
  if (!convert || !file) throw new Error("Name a data set and its file.");
  for (const entry of JSON.parse(readFileSync(file, "utf8").trim())) {
    const { turns, questions } = convert(entry);
    const answerable = questions.filter(({ evidence }) => evidence.length > 0);
    if (answerable.length > 0) console.log(JSON.stringify({ turns, questions: answerable }));
  }
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}

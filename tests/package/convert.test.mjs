// The converter of the benchmarks' data, on samples in the form that the sets are published in.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { root, run, temporaryFolder } from "./support.mjs";

async function convert(name, entries) {
  const file = join(await temporaryFolder(), "data.json");
  await writeFile(file, JSON.stringify(entries));
  return JSON.parse(await run(root, process.execPath, ["benches/recall/convert.mjs", name, file]));
}

test("LoCoMo keeps its sessions' order, its captions and the questions that have evidence", async () => {
  const conversation = {
    speaker_a: "A",
    session_10_date_time: "12:05 am on 1 June, 2023",
    session_10: [{ speaker: "B", dia_id: "D10:1", text: "Look.", blip_caption: "a kite" }],
    session_2_date_time: "1:56 pm on 8 May, 2023",
    session_2: [{ speaker: "A", dia_id: "D2:1", text: "Hello." }],
  };
  const qa = [
    { question: "What flew?", evidence: ["D2:1; D10:1", "D99:1"], category: 1 },
    { question: "What sank?", evidence: ["D2:1"], category: 5 },
    { question: "Why?", evidence: [], category: 3 },
  ];
  assert.deepEqual(await convert("locomo", [{ conversation, qa }]), {
    turns: [
      { id: "D2:1", role: "user", speaker: "A", time: "2023-05-08T13:56:00.000Z", text: "Hello." },
      {
        id: "D10:1",
        role: "assistant",
        speaker: "B",
        time: "2023-06-01T00:05:00.000Z",
        text: "Look. [image: a kite]",
      },
    ],
    questions: [{ text: "What flew?", evidence: ["D2:1", "D10:1"] }],
  });
});

test("LongMemEval keeps the turns that have the answer, and drops questions that have none", async () => {
  const entry = {
    question: "What did I buy?",
    question_date: "2023/05/30 (Tue) 23:40",
    haystack_dates: ["2023/05/20 (Sat) 02:21"],
    haystack_sessions: [[{ role: "user", content: "I bought a kite.", has_answer: true }]],
  };
  const entries = ["1", "1_abs"].map((question_id) => ({ ...entry, question_id }));
  assert.deepEqual(await convert("longmemeval", entries), {
    turns: [{ id: "S1:1", role: "user", time: "2023-05-20T02:21:00.000Z", text: "I bought a kite." }],
    questions: [{ text: "What did I buy?", evidence: ["S1:1"], time: "2023-05-30T23:40:00.000Z" }],
  });
});

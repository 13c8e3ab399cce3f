// What the reading call is worth: the mistakes found with a relay's model reading each exchange, beside those
// that the classifier finds alone. The file has labelled terms, as lessons/README.md describes.
import { readFile } from "node:fs/promises";
import { Memory } from "wengu";

const FIRST_EVENING = Date.parse("2026-03-02T19:00+08:00");

export async function reading(file, { relay, sample }) {
  if (!relay) throw new Error("Start a relay with the model to measure, and give its address as --relay.");
  const lines = (await readFile(file, "utf8")).trim().split("\n");
  const calls = [];
  const read = async (request) => {
    const started = performance.now();
    const { text, usage } = await ask(relay, request);
    const tokens = usage.input_tokens + (usage.cache_read_input_tokens ?? 0) + usage.output_tokens;
    calls.push({ tokens, seconds: (performance.now() - started) / 1000 });
    return text;
  };
  for (const term of sample(lines.map((line) => JSON.parse(line)))) {
    console.log(`${term.id}, classifier: ${await score(term, {})}`);
    console.log(`${term.id}, reading call: ${await score(term, { read, summaryTokens: 1e9 })}`);
  }
  const mean = (key) => (calls.reduce((sum, call) => sum + call[key], 0) / calls.length).toFixed(1);
  console.log(`${calls.length} calls, of ${mean("tokens")} tokens and ${mean("seconds")} s each`);
}

async function ask(relay, { system, prompt, maxTokens, schema, signal }) {
  const body = JSON.stringify({
    system,
    messages: [{ role: "user", content: prompt }],
    max_tokens: maxTokens,
    output_config: { format: { type: "json_schema", schema } },
  });
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${relay}/v1/messages`, { method: "POST", headers, body, signal });
  if (!response.ok) throw new Error(await response.text());
  const { content, usage, stop_reason } = await response.json();
  return { text: stop_reason === "end_turn" ? content[0].text : "", usage };
}

async function score({ exchanges }, options) {
  const memory = await Memory.open({ storage: "memory", timeZone: "Asia/Shanghai", ...options });
  memory.on("error", (error) => console.error(error.message));
  for (const [i, { day, student, tutor }] of exchanges.entries()) {
    const time = FIRST_EVENING + day * 86_400_000 + i * 60_000;
    await memory.add([
      { id: `s${i}`, role: "user", content: student, time },
      { role: "assistant", content: tutor, time },
    ]);
    await memory.assist.idle();
  }
  const found = new Set((await memory.units()).flatMap((unit) => unit.mistake?.claimTurn ?? []));
  await memory.close();
  const wrong = exchanges.flatMap(({ verdict }, i) => (verdict === "wrong" ? [`s${i}`] : []));
  const both = wrong.filter((turn) => found.has(turn)).length;
  return `found ${both} of ${wrong.length} mistakes, and ${found.size - both} that were none, in ${exchanges.length} exchanges`;
}

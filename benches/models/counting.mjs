// Wengu's size of a prompt against llama-server's: with the model's tokenizer, and with the estimate
// as it is calibrated.

import { basename } from "node:path";
import { Memory } from "wengu";
import { loadTokenizer } from "wengu/tokenizer";
import { download, post, START } from "../../tests/models/support.mjs";
import { startRelay } from "../../tests/support/relay.mjs";
import { HEADER, readConversations, sum } from "../recall/data.mjs";

/** The estimate learns from ten replies, and is judged on the questions that follow. */
const [LEARNING, JUDGED] = [10, 5];

export async function counting(file, { sample }) {
  const relay = await startRelay();
  const { model, budget, tokenizer } = await relay.ready();
  const { count } = await loadTokenizer(await download(relay, tokenizer.url));
  const counted = async (prompt) => (await post(relay, "/v1/messages/count_tokens", prompt)).input_tokens;

  const errors = { exact: [], plain: [], calibrated: [] };
  for (const { turns } of sample(readConversations(file))) {
    const open = (options) => Memory.open({ storage: "memory", system: HEADER, budget, ...options });
    const memories = {
      exact: await open({ countTokens: count, template: tokenizer.template }),
      plain: await open(),
      calibrated: await open({ model }),
    };
    let asked = 0;
    for (const [i, { role, content }] of turns.entries()) {
      const now = START + i * 30_000;
      for (const memory of Object.values(memories)) await memory.add({ role, content, time: now });
      if (role !== "user") continue;
      if (++asked > LEARNING + JUDGED) break;

      for (const [name, memory] of Object.entries(memories)) {
        const { system, messages, tokens } = await memory.context(undefined, { now });
        const prompt = { system, messages };
        if (name === "exact" || asked > LEARNING) errors[name].push(tokens / (await counted(prompt)) - 1);
        if (name !== "calibrated") continue;
        const { usage } = await post(relay, "/v1/messages", { ...prompt, max_tokens: 1 });
        await memory.assist.calibrate(prompt, usage);
      }
    }
    for (const memory of Object.values(memories)) await memory.close();
  }
  await relay.stop();

  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  console.log(`${basename(file)}, ${model}, ${budget} tokens`);
  for (const [name, list] of Object.entries(errors)) {
    const sizes = list.map(Math.abs);
    console.log(
      `  ${name}: ${list.length} prompts, off by ${percent(sum(sizes) / list.length)} on average, ` +
        `from ${percent(Math.min(...list))} to ${percent(Math.max(...list))}; ` +
        `${sizes.filter((size) => size >= 0.05).length} off by 5% or more`,
    );
  }
}

// What a system costs: time, memory, and the tokens that a provider cannot take from its cache.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { blocksOf, longChat, sizeOf } from "./data.mjs";

const BUDGET = 4000;
/** A slow system gets fewer repeats, not a longer wait. */
const PATIENCE = 3000;

/** The median milliseconds to load a chat and answer once, and to build each later prompt. */
export async function speed(open, conversations, length) {
  const chat = longChat(conversations, length);
  const now = chat.at(-1).time + 30_000;
  const questions = conversations.flatMap((conversation) => conversation.questions).slice(0, 200);
  let system;
  const loads = await timeEach([1, 2, 3, 4, 5], async () => {
    await system?.close();
    system = await open({ exact: false });
    await system.add(chat);
    await system.ask(questions[0].text, BUDGET, now);
  });
  const asks = await timeEach(questions, ({ text }) => system.ask(text, BUDGET, now));
  await system.close();
  return { load: quantile(loads, 0.5), ask: quantile(asks, 0.5) };
}

/** The 99th percentile, in milliseconds, of adding one turn to 10,000. */
export async function adding(open, conversations) {
  const chat = longChat(conversations, 11_000);
  const system = await open({ exact: false });
  await system.add(chat.slice(0, 10_000));
  const times = await timeEach(chat.slice(10_000), (turn) => system.add([turn]));
  await system.close();
  return quantile(times, 0.99);
}

/** Wengu alone, at 10,000 turns: retracting the last, and reopening from a store, against reading them all. */
export async function revisiting(Memory, conversations) {
  const rows = [];
  const storage = { load: () => rows, save: (records) => void rows.push(...records) };
  const chat = longChat(conversations, 10_000);
  const memory = await Memory.open({ storage });
  await memory.add(chat);
  const median = async (work) => quantile(await timeEach([1, 2, 3, 4, 5], work), 0.5);
  const reading = await median(async () => {
    const fresh = await Memory.open({ storage: "memory" });
    await fresh.add(chat);
    await fresh.close();
  });
  const reopening = await median(async () => (await Memory.open({ storage })).close());
  const retracting = await median(async () => memory.retract((await memory.turns({ last: 1 }))[0].id));
  await memory.close();
  return { reopening: reopening / reading, retracting: retracting / reading };
}

/** Over 200 exchanges of a chat that has outgrown the budget: the share of tokens in a repeated prefix. */
export async function cacheReuse(open, conversations) {
  const chat = longChat(conversations, 800);
  const system = await open({ exact: true });
  await system.add(chat.slice(0, 400));
  let [before, reused, sent] = [[], 0, 0];
  for (let i = 400; i < chat.length; i += 2) {
    const blocks = blocksOf(await system.ask(chat[i].content, BUDGET, chat[i].time));
    let same = 0;
    while (same < blocks.length && blocks[same] === before[same]) same++;
    reused += sizeOf(blocks.slice(0, same));
    sent += sizeOf(blocks);
    before = blocks;
    await system.add(chat.slice(i, i + 2));
  }
  await system.close();
  return reused / sent;
}

/** The megabytes that 100,000 turns take. Wasm memory never shrinks, so this needs a process of its own. */
export function footprint(name, file) {
  const script = fileURLToPath(new URL("footprint.mjs", import.meta.url));
  const child = spawnSync(process.execPath, ["--expose-gc", script, name, file], { encoding: "utf8" });
  return child.status === 0 ? Number(child.stdout) : Number.NaN;
}

async function timeEach(items, work) {
  const times = [];
  const deadline = performance.now() + PATIENCE;
  for (const item of items) {
    const start = performance.now();
    if (start > deadline) break;
    await work(item);
    times.push(performance.now() - start);
  }
  return times;
}

const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor(q * values.length)];

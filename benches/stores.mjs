// What a server that keeps nothing between requests pays for a user's memory, on each real database.

import { Memory } from "wengu";
import { databases } from "../tests/package/databases.mjs";
import { HEADER, longChat, readConversations } from "./recall/data.mjs";

const USAGE = `./dev bench stores FILE.jsonl [TURNS]

Times a request (open, build a prompt, add the exchange, close) on a chat of 5,000 turns, made of a file as for
\`./dev bench recall\`.`;
const REQUESTS = 41;

const [file, given = "5000"] = process.argv.slice(2);
const length = Number(given);
if (!file || !Number.isInteger(length) || length < 0) {
  console.error(USAGE);
  process.exit(2);
}
const chat = longChat(readConversations(file), length + 2 * REQUESTS);

/** Each gives the store for a request, from two servers' connections. */
const CASES = {
  "A process that has not served the user": ([server], name) => ({ ...server.store(name), key: undefined }),
  "A process that has": ([server], name) => server.store(name),
  "Two that have, in turn": (servers, name, request) => servers[request % 2].store(name),
};

async function request(store, [question, reply]) {
  let records;
  const load = async (since) => {
    records = await store.load(since);
    return records;
  };
  const start = performance.now();
  const memory = await Memory.open({ storage: { ...store, load }, system: HEADER, budget: 4000 });
  await memory.context(question.content, { now: question.time });
  await memory.add([question, reply]);
  await memory.close();
  const ms = performance.now() - start;
  return { ms, bytes: records.reduce((sum, { data }) => sum + Buffer.byteLength(data), 0) };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

console.log(`A request at ${length} turns, the median of ${REQUESTS}\n`);
console.log("| Database | Served by | Time | Read |\n|---|---|---:|---:|");
for (const [label, start] of Object.entries(databases)) {
  const database = await start();
  try {
    const servers = [database.connect(), database.connect()];
    for (const [name, storeOf] of Object.entries(CASES)) {
      const memory = await Memory.open({ storage: storeOf(servers, name, 0) });
      await memory.add(chat.slice(0, length));
      await memory.close();
      const results = [];
      for (let n = 0; n < REQUESTS; n++) {
        results.push(await request(storeOf(servers, name, n), chat.slice(length + 2 * n)));
      }
      const [ms, bytes] = ["ms", "bytes"].map((field) => median(results.map((it) => it[field])));
      console.log(`| ${label} | ${name} | ${ms.toFixed(1)} ms | ${(bytes / 1000).toFixed(1)} KB |`);
    }
  } finally {
    await database.stop();
  }
}

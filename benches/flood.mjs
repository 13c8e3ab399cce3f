// The relay's memory while one student floods it and 60 others study: `./dev bench flood [CAP_MB]`. Linux only.
//
// Each load gets a fresh relay with default flags, whose data the kernel caps at CAP_MB: 256, or no cap for 0.
// Meanwhile each honest student asks a question of 40 KB and syncs the exchange, and now and then sends a photo.
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ACCESS_KEY, collect, newClass, newSpace, question, stall } from "../tests/relay/client.mjs";
import { startProvider } from "../tests/support/provider.mjs";
import { startRedis, startRelay } from "../tests/support/relay.mjs";

const CAP_MB = Number(process.argv[2] ?? 256);
const MIB = 1 << 20;
const [STUDENTS, FLOOD, ROUNDS] = [60, 50, 4];
const LESSON = question("电容器的电荷量与电压成正比。The ratio C = Q/U depends on geometry. ".repeat(480));
const PHOTO = { data: "x".repeat(350_000) };

const many = (make) => Array.from({ length: FLOOD }, make);
/** Each makes its load, and gives the connections that it leaves open. */
const LOADS = {
  "50 uploads of 32 MiB that stall at the end": async ({ relay, greedy, space }) =>
    many(() => stall(relay, greedy, "POST /api/sync", space.key, 32 * MIB, 32 * MIB - 1)),
  "50 chats of 8 MiB": async ({ greedy }) => {
    const body = JSON.stringify(question("word ".repeat((8 * MIB - 100) / 5)));
    await Promise.all(many(() => greedy("POST /v1/messages", body)));
    return [];
  },
  "50 downloads of 24 MiB that are never read": async ({ relay, greedy, space }) => {
    return many(() => stall(relay, greedy, "GET /api/sync", space.key));
  },
};

async function study(student, space, index, times) {
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(500 + ((index * 37) % 1000));
    const begun = performance.now();
    const events = await collect(student.stream(LESSON));
    if (events.at(-1).type !== "message_stop") throw new Error("The reply broke off.");
    await space.push(3000);
    if (index % ROUNDS === round) await space.device.ok(`PUT /api/sync/pictures/p${round}`, PHOTO);
    times.push(performance.now() - begun);
  }
}

async function measure(provider, store, load) {
  const relay = await startRelay({ provider, store, accessKey: ACCESS_KEY });
  if (CAP_MB > 0) execFileSync("prlimit", [`--data=${CAP_MB * 1e6}`, `--pid=${relay.pid()}`]);
  const { join } = await newClass(relay);
  const seats = [];
  for (let n = 0; n <= STUDENTS; n++) {
    const student = await join(`s${n}`);
    seats.push([student, await newSpace(relay, student)]);
  }
  const [greedy, space] = seats.pop();
  await space.push(24 * MIB);
  const times = [];
  const studying = Promise.allSettled(seats.map((seat, index) => study(...seat, index, times)));
  const open = await load({ relay, greedy, space });
  await studying;
  const status = await readFile(`/proc/${relay.pid()}/status`, "utf8").catch(() => {
    throw new Error(`The relay has died, saying:\n${relay.output()}`);
  });
  const megabytes = (field) => Math.round((status.match(`${field}:\\s*(\\d+)`)[1] * 1024) / 1e6);
  for (const { socket } of open) socket.destroy();
  await relay.stop();
  return {
    "peak MB": megabytes("VmHWM"),
    "MB at the end": megabytes("VmRSS"),
    served: `${times.length} of ${STUDENTS * ROUNDS}`,
    "median ms": Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]),
  };
}

const provider = await startProvider();
for (const name of ["SQLite", "Redis"]) {
  const redis = name === "Redis" ? await startRedis() : undefined;
  const rows = {};
  const all = async (world) => (await Promise.all(Object.values(LOADS).map((load) => load(world)))).flat();
  for (const [title, load] of [...Object.entries(LOADS), ["All three at once", all]]) {
    rows[title] = await measure(provider, redis?.url, load);
    provider.requests.length = 0;
  }
  console.log(`\n${name}`);
  console.table(rows);
  await redis?.stop();
}
await provider.close();

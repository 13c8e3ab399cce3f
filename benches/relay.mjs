// What the relay adds to a reply, on each store: `./dev bench relay [SECONDS]`.
//
// 200 students of one class each keep a stream open, and ask again as soon as it ends. Every question
// takes the whole way in: credential, state token, rate limit and both quotas. The provider answers at
// once, so the time to the first token is all overhead. Between two questions each student also asks the
// provider directly, which shows how much of that overhead is this script's own, under the same load.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { Agent, createServer, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { ACCESS_KEY, client, newClass, syncKey } from "../tests/relay/client.mjs";
import { startRedis, startRelay } from "../tests/support/relay.mjs";

const SECONDS = Number(process.argv[2] ?? 60);
const STREAMS = 200;
/** A reply is 200 tokens at 25 a second. */
const [TOKENS, TOKEN_MS] = [200, 40];
const REPLY_MS = TOKENS * TOKEN_MS;
const [SPACE_RECORDS, BURSTS] = [10_000, 10];

/** About 40 KB, as a prompt is that fills the default budget. */
const prompt = (max_tokens) =>
  Buffer.from(
    JSON.stringify({
      max_tokens,
      stream: true,
      system: "You are a tutor. Give hints before answers. ".repeat(50),
      messages: Array.from({ length: 41 }, (_, n) => ({
        role: n % 2 ? "assistant" : "user",
        content: "电容器的电荷量与电压成正比。The ratio C = Q/U depends on geometry. ".repeat(11),
      })),
    }),
  );
const [LONG, SHORT] = [prompt(TOKENS), prompt(1)];

/** Leaner than the tests' provider, which would spend more time on a request than the relay does. */
async function startPacedProvider() {
  const frame = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  const start = frame({ type: "message_start", message: { usage: { input_tokens: 12_000 } } });
  const token = frame({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "电" } });
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) => {
    if (incoming.method === "GET") return response.writeHead(404).end();
    const chunks = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    incoming.on("end", async () => {
      const body = Buffer.concat(chunks);
      const at = body.indexOf('"max_tokens":') + '"max_tokens":'.length;
      response.writeHead(200, { "content-type": "text/event-stream" }).write(start + token);
      for (let left = Number.parseInt(body.toString("latin1", at, at + 9), 10); left > 1; left--) {
        await sleep(TOKEN_MS);
        response.write(token);
      }
      response.end(frame({ type: "message_stop" }));
    });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, server };
}

const agent = new Agent({ keepAlive: true });

/** The milliseconds until the answer holds `mark`. It resolves when the answer ends. */
async function timeTo(mark, url, headers, body) {
  const begun = performance.now();
  const call = request(url, { agent, headers, method: body ? "POST" : "GET" }).end(body);
  const [response] = await once(call, "response");
  let [text, elapsed] = ["", undefined];
  response.on("data", (chunk) => {
    if (elapsed !== undefined) return;
    text += chunk;
    if (text.includes(mark)) elapsed = performance.now() - begun;
  });
  await once(response, "end");
  assert.ok(elapsed, `expected ${mark} in ${text}`);
  return elapsed;
}

const firstToken = ({ url }, headers, body) => timeTo("text_delta", `${url}/v1/messages`, headers, body);

/** The headers of a student's paired device, and of one that lacks the last of the `count` records. */
async function pair(relay, student, count) {
  const headers = { authorization: `Bearer ${student.token}`, ...syncKey() };
  const device = client(relay, undefined, headers);
  let { token } = await device.ok("GET /api/sync");
  for (let from = 0; from < count; from += 1000) {
    const record = (_, n) => ({ id: `r${from + n}`, seq: 0, data: "x".repeat(740) });
    const records = Array.from({ length: Math.min(1000, count - from) }, record);
    ({ token } = await device.ok("POST /api/sync", { after: token, records }));
  }
  return {
    current: { ...headers, "x-state-token": token },
    stale: { ...headers, "x-state-token": token.replace(/\d+$/, count - 1) },
  };
}

async function measure(relay, provider) {
  const { join } = await newClass(relay);
  const devices = [];
  for (let n = 0; n < STREAMS; n++) devices.push((await pair(relay, await join(`s${n}`), 10)).current);
  const large = await pair(relay, await join("a whole term"), SPACE_RECORDS);

  const times = {};
  // Nothing counts until all the streams are open.
  const from = performance.now() + REPLY_MS;
  const running = () => performance.now() < from + SECONDS * 1000;
  async function note(name, call) {
    const counts = performance.now() >= from;
    const elapsed = await call();
    times[name] ??= [];
    if (counts) times[name].push(elapsed);
  }

  async function keepAsking(headers, n) {
    await sleep((n * REPLY_MS) / STREAMS);
    while (running()) {
      const direct = sleep(REPLY_MS / 2).then(() =>
        note("first token, direct", () => firstToken(provider, headers, SHORT)),
      );
      await Promise.all([note("first token, relayed", () => firstToken(relay, headers, LONG)), direct]);
    }
  }
  async function keepChecking() {
    const pull = `${relay.url}/api/sync?after=${large.current["x-state-token"]}`;
    while (running()) {
      await sleep(TOKEN_MS);
      await note("state check, current", () => timeTo('"records":[]', pull, large.current));
      await sleep(TOKEN_MS);
      await note("state check, 409", () =>
        timeTo("stale_state", `${relay.url}/v1/messages`, large.stale, SHORT),
      );
    }
  }
  await Promise.all([...devices.map(keepAsking), keepChecking()]);

  for (let burst = 0; burst < BURSTS; burst++) {
    for (const [name, server] of Object.entries({ direct: provider, relayed: relay })) {
      const ask = (headers) => note(`all ask at once, ${name}`, () => firstToken(server, headers, SHORT));
      await Promise.all(devices.map(ask));
    }
  }
  return times;
}

const percentile = (times, share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
const round = (number) => Number(number.toFixed(2));

async function report(store, relay, times) {
  const row = (all) => ({
    calls: all.length,
    p50: round(percentile(all, 0.5)),
    p99: round(percentile(all, 0.99)),
  });
  const rows = Object.fromEntries(Object.keys(times).map((name) => [name, row(times[name])]));
  console.log(`\n${store}, ${STREAMS} streams, in milliseconds`);
  console.table(rows);
  const added = rows["first token, relayed"].p99 - rows["first token, direct"].p99;
  console.log(`Added to the first token at the 99th percentile: ${round(added)} ms`);
  if (process.platform === "linux") {
    const [, peak] = (await readFile(`/proc/${relay.pid()}/status`, "utf8")).match(/VmHWM:\s*(\d+)/);
    console.log(`Peak resident memory: ${round((peak * 1024) / 1e6)} MB`);
  }
}

const provider = await startPacedProvider();
for (const store of ["SQLite", "Redis"]) {
  const redis = store === "Redis" ? await startRedis() : undefined;
  // The limits are still counted and checked, but a long run must not reach them.
  const args = ["--daily-tokens", "4000000000", "--class-daily-tokens", "4000000000"];
  const relay = await startRelay({ provider, store: redis?.url, accessKey: ACCESS_KEY, args });
  await report(store, relay, await measure(relay, provider));
  await Promise.all([relay.stop(), redis?.stop()]);
}
provider.server.close().closeAllConnections();

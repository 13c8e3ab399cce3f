// How long a teacher waits for the dashboard of a class of 600.
//
//   ./dev bench class mathdial.jsonl [--redis] [--students 600] [--dialogues 1] [--screenshot FILE]
//
// Each student's MathDial dialogues go through the engine and are shared through a real relay. Each has also
// worked three assignments of five problems, and one in ten has asked a question. The time runs
// from reloading the page in Chromium to the first frame that shows the ranking, the latest assignment and the
// heat map; and then likewise for the results of an assignment.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../tests/browser/chromium.mjs";
import { startProvider } from "../../tests/support/provider.mjs";
import { startRedis, startRelay } from "../../tests/support/relay.mjs";

const RUNS = 7;
const ASSIGNMENTS = ["a", "b", "c"];
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    redis: { type: "boolean" },
    students: { type: "string", default: "600" },
    dialogues: { type: "string", default: "1" },
    screenshot: { type: "string" },
  },
});
const [data] = positionals;
if (!data) {
  console.error("Name a MathDial file: ./dev bench class mathdial.jsonl");
  process.exit(2);
}

const replay = [
  "test",
  "--quiet",
  "--features",
  "class",
  "--bench",
  "class-replay",
  "--",
  resolve(data),
  values.students,
  values.dialogues,
];
const shares = execFileSync("cargo", replay, {
  cwd: new URL("../..", import.meta.url),
  encoding: "utf8",
  maxBuffer: 1 << 30,
  stdio: ["ignore", "pipe", "inherit"],
})
  .trim()
  .split("\n");

const provider = await startProvider();
const redis = values.redis ? await startRedis() : undefined;
const relay = await startRelay({ provider, store: redis?.url });
const browser = await chromium.launch(launchOptions);
try {
  const teacher = await (
    await call("POST", "/api/classes", JSON.stringify({ course: "Word problems" }))
  ).json();
  const problems = [1, 2, 3, 4, 5].map((n) => ({ id: `p${n}`, statement: `What is ${n} more than 12?` }));
  for (const id of ASSIGNMENTS) {
    const plan = JSON.stringify({ assignment: { title: `Assignment ${id}`, problems } });
    await call("PUT", `/api/class/assignments/${id}`, plan, teacher.token);
  }
  for (const [index, share] of shares.entries()) {
    const joining = JSON.stringify({ code: teacher.class.code, nickname: `Student ${index + 1}` });
    const { token } = await (await call("POST", "/api/join", joining)).json();
    await call("PUT", "/api/class/share", share, token);
    const work = JSON.stringify(Object.fromEntries(problems.map(({ id }, n) => [id, effort(index + n)])));
    for (const id of ASSIGNMENTS) await call("PUT", `/api/class/assignments/${id}/work`, work, token);
    const question = JSON.stringify({ kind: "question", text: "I don't see where to start." });
    if (index % 10 === 0) await call("PUT", "/api/class/messages/q", question, token);
  }

  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: "en-GB" });
  await page.addInitScript(noteWhenShown);
  await page.goto(`${relay.url}/#/teacher/recover/${teacher.token}`);
  const first = await shown(page);
  const dashboard = await reloads(page);
  if (values.screenshot) await page.screenshot({ path: values.screenshot, fullPage: true });

  const mistakes = shares.flatMap((share) => JSON.parse(share).units.filter((unit) => unit.mistake));
  console.log(
    `${shares.length} students, ${mistakes.length} mistakes, ${Buffer.byteLength(shares.join("")) >> 10} KiB shared`,
  );
  console.log(`Opens in ${dashboard}, on ${redis ? "Redis" : "SQLite"}`);
  console.log(`First visit, with nothing cached: ${first} ms`);
  console.log(`On the page: ${await page.locator("main *").count()} elements`);
  await page.getByRole("link", { name: /^Assignment \w$/ }).click();
  console.log(`An assignment's results open in ${await reloads(page)}`);
} finally {
  await browser.close();
  await relay.stop();
  await redis?.stop();
  await provider.close();
}

async function call(method, path, body, token) {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(relay.url + path, { method, body, headers });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function effort(seed) {
  const stage = ["unaided", "hinted", "trying", "stuck"][seed % 4];
  return {
    stage,
    wrong: stage === "unaided" ? [] : [`I got ${seed % 7}`],
    concept: "addition",
    time: Date.now(),
  };
}

function noteWhenShown() {
  const look = () => {
    const has = (selector) => document.querySelector(selector);
    if (!has(".stages") || !has(".heat tbody tr, .staged")) return requestAnimationFrame(look);
    setTimeout(() => {
      globalThis.shownAt = Math.round(performance.now());
    });
  };
  look();
}

async function reloads(page) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    await page.reload();
    times.push(await shown(page));
  }
  times.sort((a, b) => a - b);
  return `${times[RUNS >> 1]} ms (median of ${RUNS}, slowest ${times.at(-1)} ms)`;
}

async function shown(page) {
  return (await page.waitForFunction(() => globalThis.shownAt)).jsonValue();
}

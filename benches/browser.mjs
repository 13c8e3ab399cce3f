// The app's speed in Chromium: the first download, opening a long course, and the longest task on the main
// thread at each thing that a student does. Run with `./dev bench browser [TURNS [CPU_SLOWDOWN]]`.
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { launchOptions } from "../tests/browser/chromium.mjs";
import { LESSONS } from "../tests/browser/lesson.mjs";
import { ask, prepareWorkers } from "../tests/browser/support.mjs";
import { term } from "../tests/browser/term.mjs";
import { startProvider } from "../tests/support/provider.mjs";
import { startRelay } from "../tests/support/relay.mjs";

const TURNS = Number(process.argv[2] ?? 20_000);
const SLOWDOWN = Number(process.argv[3] ?? 1);
const DOCUMENT_PAGES = 300;
const OPENINGS = 3;

const provider = await startProvider();
const relay = await startRelay({ provider });
const browser = await chromium.launch(launchOptions);
try {
  const options = { baseURL: relay.url, locale: "en-US", serviceWorkers: "block" };
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(300_000);
  await firstDownload(page);
  await fill(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  await prepareWorkers(page, slowDown, SLOWDOWN);
  await opening(page);
  await longTasks(page);
} finally {
  await browser.close();
  await relay.stop();
  await provider.close();
}

/** The browser slows only the page's thread. All that the engine does in a worker is done in microtasks. */
function slowDown(rate) {
  const [queue, post] = [self.queueMicrotask, self.postMessage];
  let since;
  const catchUp = () => {
    const end = since === undefined ? 0 : since + (performance.now() - since) * rate;
    while (performance.now() < end);
    since &&= performance.now();
  };
  self.postMessage = (message) => {
    catchUp();
    post(message);
  };
  self.queueMicrotask = (work) =>
    queue(() => {
      since = performance.now();
      work();
      catchUp();
      since = undefined;
    });
}

async function firstDownload(page) {
  await page.goto("/");
  await page.getByRole("button", { name: "Skip" }).waitFor();
  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  // Browsers accept Brotli on secure origins only, so plain http gets the second figure.
  for (const encoding of ["br", "gzip"]) {
    let bytes = 0;
    for (const url of [relay.url, ...urls]) bytes += await compressedSize(url, encoding);
    console.log(`First download, ${encoding}: ${Math.round(bytes / 1000)} KB`);
  }
}

async function compressedSize(url, encoding) {
  const response = await new Promise((resolve) =>
    get(url, { headers: { "accept-encoding": encoding } }, resolve),
  );
  return response.reduce((bytes, chunk) => bytes + chunk.length, 0);
}

async function fill(page) {
  await page.goto("/#/settings");
  const file = {
    name: "term.json",
    mimeType: "application/json",
    buffer: Buffer.from(term(TURNS, DOCUMENT_PAGES)),
  };
  await page.getByLabel("Import into this course").setInputFiles(file);
  await page.getByText("Imported term.json").waitFor();
  await page.locator("[data-state=saved]").waitFor();
  await page.goto("/#/");
  await page.locator(".turn").first().waitFor();
  // A student who had been away would open on Today, and not on the chat.
  await ask(page, "I am back.");
}

/** Times are taken inside the page, from the start of navigation. The question is sent as soon as it can be. */
async function opening(page) {
  await page.addInitScript(() => {
    const send = window.fetch;
    window.fetch = (...request) => {
      if (request[0] === "/v1/messages") window.sentAt ??= performance.now();
      return send(...request);
    };
    new MutationObserver((_, observer) => {
      const box = document.getElementById("message");
      if (!box || !document.querySelector(".turn")) return;
      observer.disconnect();
      requestAnimationFrame(() =>
        setTimeout(() => {
          window.shownAt = performance.now();
          box.value = "What was the spring constant in problem 12?";
          box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        }),
      );
    }).observe(document, { childList: true, subtree: true });
  });
  const runs = [];
  for (let run = 0; run < OPENINGS; run++) {
    let times;
    const tasks = await traced(page, async () => {
      await page.reload();
      await page.waitForFunction(
        () => window.sentAt && !document.querySelector(".arriving, [data-state=saving]"),
      );
      times = await page.evaluate(() => [window.shownAt, window.sentAt]);
    });
    runs.push([...times, Math.max(...tasks.map((task) => task.wall))]);
  }
  const median = (column) => Math.round(runs.map((run) => run[column]).sort((a, b) => a - b)[OPENINGS >> 1]);
  console.log(`Opening ${TURNS} turns, median of ${OPENINGS}: the last exchange shows at ${median(0)} ms`);
  console.log(`  that question stored, its prompt assembled and sent at ${median(1)} ms`);
  console.log(`  longest task until the reply was saved: ${median(2)} ms`);
}

/** The page's main-thread tasks during `work`, in ms. CPU time, unlike wall time, holds on a busy machine. */
async function traced(page, work) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const thread = (event) => `${event.pid}/${event.tid}`;
  const main = new Set(traceEvents.filter((event) => event.args?.name === "CrRendererMain").map(thread));
  return traceEvents
    .filter((event) => event.name === "RunTask" && event.dur && main.has(thread(event)))
    .map((event) => ({ wall: event.dur / 1000, cpu: (event.tdur ?? 0) / 1000 }));
}

async function longTasks(page) {
  async function report(what, work) {
    const tasks = await traced(page, () => work().then(() => sleep(500)));
    const longest = (clock) => Math.round(tasks.reduce((most, task) => Math.max(most, task[clock]), 0));
    console.log(`Longest task while ${what}: ${longest("wall")} ms (CPU time: ${longest("cpu")} ms)`);
  }
  // Finding by role would style the whole page on its main thread, and be counted as the app's work.
  const box = page.locator("#message");
  const button = (name) => page.locator(`button:is([aria-label="${name}"], :text-is("${name}"))`).last();
  const reply = Object.values(LESSONS).flatMap((lesson) => lesson.exchanges.map(([, reply]) => reply));
  const text = [...reply, ...reply, ...reply].join("\n\n");
  await report("typing", () =>
    box.pressSequentially("Why does the period not depend on the mass? ".repeat(3), { delay: 30 }),
  );

  // The first reply also loads and compiles the typesetter and the highlighter.
  for (const which of ["the first", "a second"]) {
    await report(`sending a question and streaming ${which} reply of ${text.length} characters`, async () => {
      await page.evaluate(paceStream);
      provider.script({ chunks: text.match(/.{1,6}/gsu) });
      await box.fill("Explain that with formulas, a table and code.");
      await box.press("Enter");
      await page.locator(".arriving").waitFor();
      await page.locator(".arriving").waitFor({ state: "detached" });
    });
  }

  const says = (words) => page.locator(".turn.tutor:not(.arriving) .said", { hasText: words }).waitFor();
  await report("regenerating", async () => {
    provider.script("Regenerated.");
    await button("Regenerate").click();
    await says("Regenerated.");
  });
  await report("editing the last question", async () => {
    provider.script("Answered again.");
    await page.locator('.student [aria-label="Edit"]').last().click();
    await button("Ask again").click();
    await says("Answered again.");
  });
  await report("undoing what was remembered", async () => {
    await box.fill("Remember that I sit at the back.");
    await box.press("Enter");
    await button("Undo").click();
    await page.getByText("Undone").waitFor();
  });
  for (const path of ["today", "mistakes", "mistakes/review", "map", "documents", "settings", "", "memory"]) {
    await report(`opening #/${path}`, async () => {
      await page.evaluate((path) => (location.hash = `/${path}`), path);
      await sleep(2500);
    });
  }
  await report("forgetting words in the oldest turns", async () => {
    await page.getByLabel("Words to forget").fill("problem 35: the spring constant is 35");
    await page.getByLabel("Words to forget").press("Enter");
    await button("Forget for good").click();
    await page.getByText("Forgotten").waitFor();
  });
}

/** Lets the next reply through an event every 10 ms, as a quick model would send it. */
function paceStream() {
  const send = window.fetch;
  window.fetch = async (...request) => {
    if (request[0] !== "/v1/messages") return send(...request);
    window.fetch = send;
    const events = (await (await send(...request)).text()).split(/(?<=\n\n)/);
    const pull = async (stream) => {
      await new Promise((resume) => setTimeout(resume, 10));
      if (events.length) stream.enqueue(new TextEncoder().encode(events.shift()));
      else stream.close();
    };
    return new Response(new ReadableStream({ pull }));
  };
}

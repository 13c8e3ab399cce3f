// How soon a camera's photo is ready to send, and whether photos slow the opening of a course.
// Run with `./dev bench photos`.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium } from "@playwright/test";
import { zipSync } from "fflate";
import { launchOptions } from "../tests/browser/chromium.mjs";
import { cameraFile, choosePhoto } from "../tests/browser/photo.mjs";
import { term } from "../tests/browser/term.mjs";
import { startProvider } from "../tests/support/provider.mjs";
import { startRelay } from "../tests/support/relay.mjs";

const [TURNS, PHOTOS, RUNS] = [2000, 500, 5];
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

const provider = await startProvider({ sees: true });
const relay = await startRelay({ provider });
const browser = await chromium.launch(launchOptions);
try {
  const jpeg = await preparing(await freshPage());
  for (const photos of [0, PHOTOS]) await opening(await freshPage(), photos, jpeg);
} finally {
  await browser.close();
  await relay.stop();
  await provider.close();
}

async function freshPage() {
  const context = await browser.newContext({ baseURL: relay.url, locale: "en-US", serviceWorkers: "block" });
  const page = await context.newPage();
  page.setDefaultTimeout(300_000);
  await page.goto("/");
  await page.getByRole("button", { name: "Skip" }).click();
  return page;
}

/** From the choice of the file to the photo in the tray, with a student who presses "Use photo" at once. */
async function preparing(page) {
  const [file, times] = [await cameraFile(page), []];
  await page.evaluate(() => {
    document.addEventListener("change", () => Object.assign(window, { chosen: performance.now() }), true);
    new MutationObserver(() => {
      document.querySelector(".cropper[open] .primary")?.click();
      if (document.querySelector(".draft")) window.ready ??= performance.now();
    }).observe(document.body, { childList: true, subtree: true });
  });
  for (let run = 0; run < RUNS; run++) {
    await page.evaluate(() => delete window.ready);
    await choosePhoto(page, file);
    await page.locator(".draft textarea").waitFor();
    times.push(await page.evaluate(() => window.ready - window.chosen));
    await page.getByRole("button", { name: "Remove the photo" }).click();
  }
  const jpeg = Buffer.from(provider.requests[0].pictures[0].data, "base64");
  const [before, after] = [file.buffer, jpeg].map((bytes) => Math.round(bytes.length / 1000));
  console.log(`A 12-megapixel photo of ${before} KB is ready in ${median(times)} ms, and is ${after} KB`);
  return jpeg;
}

/** Until the whole course has been read. */
async function opening(page, photos, jpeg) {
  const [course, files] = [JSON.parse(term(TURNS)), {}];
  const questions = course.records.filter((record) => record.kind.turn?.role === "user");
  for (const { id, at } of questions.filter((_, index) => index % 2).slice(0, photos)) {
    const [kind, text] = [
      { setting: `wengu.photos/${id}` },
      JSON.stringify([{ id, width: 1238, height: 928 }]),
    ];
    course.records.push({ id: `photos-${id}`, clock: course.records.length + 1, at, kind, text });
    files[`photos/${id}.jpg`] = jpeg;
  }
  const zip = zipSync({ "course.json": Buffer.from(JSON.stringify(course)), ...files }, { level: 0 });
  const path = join(await mkdtemp(join(tmpdir(), "wengu-photos-")), "term.zip");
  await writeFile(path, zip);
  await page.goto("/#/settings");
  await page.getByLabel("Import into this course").setInputFiles(path);
  await page.getByText("Imported term.zip").waitFor();
  await rm(dirname(path), { recursive: true });
  await page.locator("[data-state=saved]").waitFor();
  await page.goto("/#/");
  await page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.querySelector("[aria-label=Regenerate]")) window.opened ??= performance.now();
    }).observe(document, { childList: true, subtree: true });
  });
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    await page.reload();
    times.push(await (await page.waitForFunction(() => window.opened)).jsonValue());
  }
  console.log(`${TURNS} turns with ${photos} photos open in ${median(times)} ms`);
}

// Fixtures and steps for the browser tests. Each test has a relay and a scripted provider of its own, and
// fails on any page error, breach of the Content-Security-Policy or request to a third party.
import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";

export { gate } from "../support/provider.mjs";
export { expect };

export const PHONE = { width: 390, height: 800 };

export const test = base.extend({
  relayArgs: [[], { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = await startProvider();
    await use(provider);
    await provider.close();
  },

  relay: async ({ provider, relayArgs }, use) => {
    const relay = await startRelay({ provider, args: relayArgs });
    await use(relay);
    await relay.stop();
  },

  baseURL: ({ relay }, use) => use(relay.url),

  /** Puts a context under the checks that every test has. */
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  guard: async ({}, use) => {
    const faults = [];
    await use((context) => {
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (message) => {
        if (/Content.Security.Policy|panicked/.test(message.text())) faults.push(message.text());
      });
      context.on("request", (request) => {
        if (/^https?:\/\/(?!127\.0\.0\.1|localhost|school\.test)/.test(request.url()))
          faults.push(request.url());
      });
      return context;
    });
    expect(faults).toEqual([]);
  },

  context: ({ context, guard }, use) => use(guard(context)),

  /** Makes a page in a browser profile of its own. */
  device: async ({ browser, baseURL, locale, guard }, use) => {
    const contexts = [];
    await use(async (options = {}) => {
      const context = guard(
        await browser.newContext({ baseURL, locale, serviceWorkers: "block", ...options }),
      );
      contexts.push(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export const box = (page) => page.getByRole("textbox", { name: /^(Message|消息)$/ });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const questions = (page) => page.locator(".turn.student .said");
export const replies = (page) => page.locator(".turn.tutor .said");
export const units = (page) => page.locator(".unit");
export const lastPrompt = (provider) => provider.requests.at(-1).text;

/** Opens the app if the page is blank, and skips the guide. */
export async function skipOnboarding(page) {
  if (page.url() === "about:blank") await page.goto("/");
  await button(page, /^(Skip|跳过)$/).click();
  await expect(box(page)).toBeVisible();
}

/** Sends a question without waiting for its reply. */
export async function send(page, text) {
  await box(page).fill(text);
  await box(page).press("Enter");
  await expect(box(page)).toHaveValue("");
}

/** Sends a question, and waits until its reply has ended and is saved. */
export async function ask(page, text) {
  await send(page, text);
  await settled(page);
}

export async function settled(page) {
  const busy = ".arriving, [data-state=saving], .composer :is([aria-label=Stop], [aria-label=停止])";
  await page.waitForFunction((busy) => !document.querySelector(busy), busy);
}

/** Goes to one of the student's pages, such as "memory". The chat is "". */
export async function visit(page, path) {
  await page.evaluate((path) => (location.hash = `/${path}`), path);
  await expect(page.locator(`.place[href="#/${path.split("/")[0]}"]`)).toHaveAttribute(
    "aria-current",
    "page",
  );
}

export async function upload(page, name, content, mimeType = "application/octet-stream") {
  const input = page.getByLabel(/^(Add a document|添加资料)$/).and(page.locator("input"));
  await input.setInputFiles({ name, mimeType, buffer: Buffer.from(content) });
}

/** The text of the file that pressing `control` downloads. */
export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFile(await download.path(), "utf8");
}

export async function exportCourse(page) {
  await visit(page, "settings");
  return downloaded(page, button(page, /^(Export|导出)$/).first());
}

export async function importCourse(page, content, label = "Import into this course") {
  await visit(page, "settings");
  const file = { name: "backup.json", mimeType: "application/json", buffer: Buffer.from(content) };
  await page.getByLabel(label).setInputFiles(file);
}

/** Has `prepare` run first in each course's worker that starts from now on, as an init script does in a page. */
export async function prepareWorkers(page, prepare, argument) {
  await page.context().route("**/lazy/course-worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: `(${prepare})(${JSON.stringify(argument)});\n${await response.text()}`,
    });
  });
}

export const courseWorker = (page) => page.workers().find((it) => it.url().endsWith("/course-worker.js"));

/** Everything in IndexedDB and localStorage, as one string. */
export function stored(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const values = Object.values(localStorage);
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        values.push(await done(database.transaction(store).objectStore(store).getAll()));
      }
      database.close();
    }
    return JSON.stringify(values, (_, it) => (it instanceof Uint8Array ? new TextDecoder().decode(it) : it));
  });
}

export async function accessible(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" | ")}`)).toEqual(
    [],
  );
}

/** Moves the page's clock to an evening of the term, or to a time of day given as `HH:MM` in Shanghai. */
export function onDay(page, day, time = "19:00") {
  return page.clock.setSystemTime(Date.parse(`2026-03-02T${time}+08:00`) + day * 86_400_000);
}

/** A reply with the tutor's note. */
export const noted = (reply, ...lines) =>
  `${reply}\n<tutor_notes>\n${lines.join("\n") || "none"}\n</tutor_notes>`;

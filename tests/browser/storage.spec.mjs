// Nothing that was shown as saved is lost, and what is not saved says so.
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { startRelay } from "../support/relay.mjs";
import { launchOptions } from "./chromium.mjs";
import { createClass, join, pair, pairingLink } from "./classroom.mjs";
import { pdf } from "./files.mjs";
import {
  accessible,
  ask,
  box,
  button,
  courseWorker,
  downloaded,
  expect,
  exportCourse,
  gate,
  importCourse,
  lastPrompt,
  prepareWorkers,
  questions,
  replies,
  send,
  settled,
  skipOnboarding,
  stored,
  test,
  units,
  upload,
  visit,
} from "./support.mjs";
import { term } from "./term.mjs";

const saveState = (page) => page.locator(".save-state");

test("two tabs stay in step, and neither overwrites the other", async ({ page, context, provider }) => {
  await skipOnboarding(page);
  await ask(page, "Hello");
  const other = await context.newPage();
  await other.goto("/");
  const slow = gate();
  provider.script({ text: "Noted", hold: slow.opened, rest: " slowly." });
  await send(page, "Remember that my lab partner is left-handed");
  await expect(replies(page).last()).toHaveText("Noted");
  await ask(other, "Remember that my calculator is broken");
  slow.open();

  for (const tab of [page, other]) await expect(replies(tab)).toHaveText(["OK.", "Noted slowly.", "OK."]);
  await settled(page);
  for (const tab of [page, other]) {
    await tab.reload();
    await expect(units(tab)).toContainText(["calculator", "left-handed"]);
  }
});

test("quick reloads over a slow database lose none of 200 turns", async ({ page }) => {
  await page.goto("/");
  await importCourse(page, term(200));
  await expect(page.locator(".toast")).toContainText("Imported");
  await settled(page);
  const before = await exportCourse(page);
  await prepareWorkers(page, () => {
    const getAll = IDBObjectStore.prototype.getAll;
    IDBObjectStore.prototype.getAll = function () {
      // Requests are answered in order, so the read waits for all of these.
      for (let n = 0; n < 3000; n++) this.count();
      return getAll.call(this);
    };
  });
  for (const waitUntil of ["domcontentloaded", "load", "domcontentloaded", "domcontentloaded", "load"])
    await page.reload({ waitUntil });
  expect(await exportCourse(page)).toBe(before);
  await expect(page.getByRole("option")).toHaveCount(1);
});

test("a long course shows its last turns and takes a question before it has been read", async ({ page }) => {
  await page.goto("/");
  await importCourse(page, term(200));
  await visit(page, "");
  await ask(page, "The last thing I asked");
  await prepareWorkers(page, () => {
    const getAll = IDBObjectStore.prototype.getAll;
    const hold = (store) => self.isReleased || Object.assign(store.count(), { onsuccess: () => hold(store) });
    IDBObjectStore.prototype.getAll = function (range) {
      // Reading the cache comes last, and waits for any write to it.
      self.held ??= hold(this.transaction.db.transaction("cache", "readwrite").objectStore("cache"));
      return getAll.call(this, range);
    };
  });
  await page.reload();
  await expect(questions(page).last()).toHaveText("The last thing I asked");
  await send(page, "Asked while it opens");
  await expect(questions(page)).toHaveCount(3);
  await courseWorker(page).evaluate(() => (self.isReleased = true));
  await expect(questions(page)).toHaveCount(10);
  await settled(page);
  await expect(questions(page).last()).toHaveText("Asked while it opens");
  await expect(replies(page).last()).toHaveText("OK.");
});

test("forgotten words leave the snapshot of a long course", async ({ page }) => {
  await skipOnboarding(page);
  await ask(page, "Remember that my locker code is Bluefin");
  const later = JSON.parse(term(1200));
  for (const record of later.records) record.clock += Date.now();
  await importCourse(page, JSON.stringify(later));
  await button(page, "Merge for good").click();
  await expect(page.locator(".toast")).toContainText("Imported");
  await settled(page);
  const copies = async () => (await stored(page)).split("code is Bluefin").length - 1;
  expect(await copies(), "in the turn, its unit and the snapshot").toBe(3);
  await page.reload();
  await visit(page, "memory");
  await page.getByLabel("Words to forget").fill("Bluefin");
  await page.getByLabel("Words to forget").press("Enter");
  await button(page, "Forget for good").click();
  await expect(page.locator(".toast")).toHaveText("Forgotten");
  expect(await copies()).toBe(0);
});

test("the engine is fetched when a newcomer first needs it, and again if that fails", async ({ page }) => {
  let fetches = 0;
  await page.route("**/worker_bg.wasm", (route) => (++fetches === 1 ? route.abort() : route.continue()));
  await page.goto("/");
  await expect(button(page, "Skip")).toBeVisible();
  expect(fetches).toBe(0);
  await skipOnboarding(page);
  await expect(page.getByText("Part of Wengu could not be downloaded")).toBeVisible();
  await send(page, "Asked meanwhile");
  await expect(replies(page)).toHaveText(["OK."]);
  await expect(saveState(page)).toHaveText("Saved");
});

test("a refused database gives a warning and an export, the chat goes on, and it recovers", async ({
  page,
}) => {
  await skipOnboarding(page);
  await ask(page, "Before the trouble");
  await prepareWorkers(page, () => {
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (...request) => {
      if (self.isMended) return open(...request);
      throw new DOMException("Denied", "SecurityError");
    };
  });
  await page.reload();
  await expect(saveState(page)).toHaveText("Not saved");
  await ask(page, "Remember that I sit at the back");
  await expect(replies(page)).toHaveText(["OK."]);
  await expect(page.locator(".notice")).toHaveCount(0);
  expect(await downloaded(page, button(page, "Export"))).toContain("I sit at the back");

  await courseWorker(page).evaluate(() => (self.isMended = true));
  await expect(saveState(page)).toHaveText("Saved");
  await page.context().unrouteAll();
  await page.reload();
  await expect(questions(page)).toHaveText(["Before the trouble", "Remember that I sit at the back"]);
});

test("a full disk gives a warning, and everything is saved once there is room", async ({ page, relay }) => {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: relay.url, quotaSize: 200_000 });
  await skipOnboarding(page);
  await ask(page, "While there is room");
  await upload(
    page,
    "big.txt",
    randomBytes(300_000)
      .toString("base64")
      .replace(/.{300}/g, "$&.\n"),
  );
  await expect(page.getByRole("alert").filter({ hasText: "Not saved" })).toContainText("storage is full");
  await accessible(page);
  await ask(page, "When it is full");
  await expect(saveState(page)).toHaveText("Not saved");

  await devtools.send("Storage.overrideQuotaForOrigin", { origin: relay.url });
  await expect(saveState(page)).toHaveText("Saved", { timeout: 90_000 });
  await page.reload();
  await expect(questions(page)).toHaveText(["While there is room", "When it is full"]);
  await expect(page.locator(".unit[data-kind=doc_summary]")).toHaveCount(1);
});

test("a database that the browser drops is written again", async ({ page, relay }) => {
  await skipOnboarding(page);
  await ask(page, "Before the drop");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.clearDataForOrigin", { origin: relay.url, storageTypes: "all" });
  // Reading fails, or never ends, while the browser is still clearing.
  await expect(async () => {
    expect(await Promise.race([stored(page), sleep(2000, "")]), "with no further write").toContain(
      "Before the drop",
    );
  }).toPass({ timeout: 30_000 });
  await ask(page, "After the drop");
  await expect(saveState(page)).toHaveText("Saved");
  await page.reload();
  await expect(questions(page)).toHaveText(["Before the drop", "After the drop"]);
});

test("a browser killed mid-stream, then mid-write, keeps what it showed as saved", async ({
  relay,
  provider,
  guard,
}, info) => {
  async function start() {
    const options = { ...launchOptions, baseURL: relay.url };
    const context = guard(await chromium.launchPersistentContext(info.outputPath("profile"), options));
    const devtools = await context.browser().newBrowserCDPSession();
    const page = await context.newPage();
    await page.goto("/");
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    // Playwright starts the browser as the leader of a process group of its own.
    const group = -processInfo.find((it) => it.type === "browser").id;
    const kill = () => Promise.all([context.waitForEvent("close"), process.kill(group, "SIGKILL")]);
    return { page, kill };
  }

  let { page, kill } = await start();
  await skipOnboarding(page);
  await ask(page, "Remember that the exam is in room 204");
  provider.script({ text: "The value is g = 9.", hold: gate().opened });
  await send(page, "What is g?");
  await expect(replies(page).last()).toHaveText("The value is g = 9.");
  await expect(saveState(page)).toHaveText("Saved");
  await kill();

  ({ page, kill } = await start());
  await expect(replies(page)).toHaveText(["OK.", "The value is g = 9."]);
  await expect(page.getByText("Incomplete")).toBeVisible();
  // The next write is held open, so the kill is sure to land inside it.
  await courseWorker(page).evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...entry) {
      const spin = () => (this.count().onsuccess = spin);
      spin();
      self.isWriting = true;
      return put.apply(this, entry);
    };
  });
  await send(page, "Remember that this never reached the disk");
  await expect.poll(() => courseWorker(page).evaluate(() => self.isWriting)).toBe(true);
  await expect(saveState(page)).toHaveText("Saving");
  await kill();

  ({ page, kill } = await start());
  await expect(questions(page)).toHaveText(["Remember that the exam is in room 204", "What is g?"]);
  await ask(page, "Where is the exam?");
  expect(lastPrompt(provider)).toContain("room 204");
  await kill();
});

test("an export restores the same course elsewhere, and a bad file changes nothing", async ({
  page,
  device,
  provider,
}) => {
  await skipOnboarding(page);
  await upload(page, "notes.txt", "The spring constant is 37 N/m.");
  await expect(units(page)).toHaveCount(1);
  await ask(page, "Let m = 2 kg. Remember that I prefer tables.");
  const backup = await exportCourse(page);

  const other = await device();
  await other.goto("/");
  const newer = JSON.stringify({ ...JSON.parse(backup), version: 999 });
  for (const [content, reason] of [
    [backup.slice(0, -40), "damaged"],
    [newer, "newer version"],
    ["[1]", "not a Wengu export"],
    [Buffer.from(backup.replace("tables", "tablés"), "latin1"), "not UTF-8"],
  ]) {
    await importCourse(other, content, "Import as a new course");
    await expect(other.locator(".toast")).toContainText(reason);
    await button(other, "Dismiss").click();
  }
  expect(await stored(other)).not.toContain("spring");
  await importCourse(other, `\ufeff${backup}`, "Import as a new course");
  await expect(other.locator(".toast")).toHaveText("Imported backup.json");
  expect(await exportCourse(other)).toBe(backup);

  for (const tab of [page, other]) {
    await visit(tab, "");
    await ask(tab, "What is the period of the spring?");
  }
  expect(provider.requests.at(-1).text).toBe(provider.requests.at(-2).text);
});

test("a file past the limit is refused before it is read", async ({ page }) => {
  await skipOnboarding(page);
  for (const [path, label, limit] of [
    ["documents", "Add a document", "200 MB"],
    ["settings", "Import into this course", "256 MB"],
  ]) {
    await visit(page, path);
    await page.getByLabel(label).evaluate((input) => {
      const data = new DataTransfer();
      data.items.add(new File(Array(300).fill(new Blob([new Uint8Array(1 << 20)])), "huge.pdf"));
      input.files = data.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    });
    await expect(page.locator(".toast").last()).toContainText(`the limit is ${limit}`);
  }
});

test("a browser profile in the first stored format opens, and one from a later release is left alone", async ({
  page,
}) => {
  const profile = JSON.parse(await readFile(new URL("fixtures/profile-1.json", import.meta.url), "utf8"));
  await page.goto("/healthz");
  await page.evaluate(async ({ local, database, stores }) => {
    Object.assign(localStorage, local);
    const request = indexedDB.open(database, 1);
    request.onupgradeneeded = () => {
      for (const [name, entries] of Object.entries(stores)) {
        const store = request.result.createObjectStore(name);
        for (const [key, value] of Object.entries(entries)) store.put(value, key);
      }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, profile);
  await page.goto("/");
  await expect(page.locator(".today")).toBeVisible();
  await visit(page, "");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("University physics");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(box(page)).toHaveValue("An unsent draft");
  await expect(questions(page)).toHaveCount(4);
  await expect(units(page).filter({ hasText: "10 June" })).toHaveCount(1);
  await button(page, "What the tutor saw").last().click();
  await expect(page.locator(".prompt").last()).toContainText("Help me derive");

  await page.evaluate(async (database) => {
    const request = indexedDB.open(database, 999);
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  }, profile.database);
  await page.reload();
  await expect(page.getByText("A newer version of Wengu has opened this course")).toBeVisible();
  expect(await stored(page)).toContain("10 June");
});

test("the browser is asked to keep the data once there is something to lose", async ({ page }) => {
  await page.addInitScript(() => {
    let isGranted = false;
    navigator.storage.persist = async () => (isGranted = true);
    navigator.storage.persisted = async () => isGranted;
  });
  await skipOnboarding(page);
  await visit(page, "settings");
  await expect(page.getByText("The browser may erase your courses")).toBeVisible();
  await visit(page, "");
  await ask(page, "Hello");
  await visit(page, "settings");
  await expect(page.getByText("The browser has agreed to keep your data.")).toBeVisible();
});

test("a browser that will not promise to keep the data is pointed out, until that has been read", async ({
  page,
}) => {
  await page.addInitScript(() => (navigator.storage.persist = async () => false));
  await skipOnboarding(page);
  await ask(page, "Hello");
  await button(page, "Not now").click();
  await page.getByRole("link", { name: "Keep it safe" }).click();
  await expect(page.getByText("The browser may erase your courses")).toBeVisible();
  await visit(page, "");
  await expect(page.getByRole("link", { name: "Keep it safe" })).toBeHidden();
});

test("deleting a course or everything leaves nothing behind, in any tab", async ({ page, context }) => {
  await skipOnboarding(page);
  await ask(page, "Remember the word Bluefin");
  await button(page, "New course").click();
  await skipOnboarding(page);
  await ask(page, "Remember the word Marlin");
  const other = await context.newPage();
  await other.goto("/");
  await expect(questions(other)).toContainText(["Marlin"]);

  await visit(page, "settings");
  await expect(page.getByText("The browser may erase your courses")).toBeVisible();
  await button(page, "Delete this course").click();
  await button(page, "Delete for good").click();
  for (const tab of [page, other]) await expect(questions(tab)).toContainText(["Bluefin"]);
  expect(await stored(page)).not.toContain("Marlin");

  await box(page).fill("A draft about Bluefin");
  await visit(page, "settings");
  await button(page, "Delete everything").click();
  await Promise.all([page.waitForEvent("load"), button(page, "Delete for good").click()]);
  for (const tab of [page, other]) await expect(button(tab, "Skip")).toBeVisible();
  expect(await stored(page)).not.toContain("Bluefin");
});

test("history and memory can be read with the server gone", async ({ device, relay, provider }) => {
  const page = await device({ serviceWorkers: "allow" });
  await skipOnboarding(page);
  await expect(page.locator("html")).toHaveAttribute("data-offline", "ready");
  provider.script("So $C = Q/U$.");
  await ask(page, "Remember that I like diagrams");
  await expect(page.locator(".turn .katex").first()).toBeVisible();
  await expect
    .poll(() => page.evaluate(async () => Boolean(await caches.match("/lazy/maths.js"))))
    .toBe(true);

  await relay.kill();
  await page.reload();
  await expect(page.getByText("Offline.")).toBeVisible();
  await expect(page.locator(".turn .katex").first()).toBeVisible();
  await visit(page, "memory");
  await expect(units(page).first()).toContainText("diagrams");
  await relay.restart();
  await expect(page.getByText("Offline.")).toBeHidden();
});

test("it all works on plain http, behind an access key", async ({ provider, guard }) => {
  const [site, accessKey] = ["http://school.test", "dummy-access-key"];
  const relay = await startRelay({ provider, accessKey, args: ["--public-url", site] });
  const args = [...launchOptions.args, `--host-resolver-rules=MAP school.test ${new URL(relay.url).host}`];
  const browser = await chromium.launch({ ...launchOptions, args });
  try {
    const context = guard(await browser.newContext({ baseURL: site }));
    const [page, other] = [await context.newPage(), await context.newPage()];
    await skipOnboarding(page);
    expect(await page.evaluate(() => [isSecureContext, "locks" in navigator, "subtle" in crypto])).toEqual([
      false,
      false,
      false,
    ]);
    await ask(page, "Remember that I like diagrams");
    await button(page, "Enter a key").click();
    await page.getByLabel("From whoever runs this server").fill(accessKey);
    await page.keyboard.press("Enter");
    await expect(replies(page)).toHaveText(["OK."]);
    await button(page.locator(".turn.tutor"), "Copy").click();
    await expect(page.locator(".toast")).toHaveText("Copied");

    await other.goto(`/#access=${accessKey}`);
    await expect(other).toHaveURL(`${site}/#/teacher`);
    await other.goto("/#/");
    await upload(other, "notes.pdf", pdf(["Springs obey Hooke's law."]));
    await expect(units(page)).toContainText(["Hooke", "diagrams"]);
    expect(await exportCourse(page)).toContain("Hooke");
    await expect(page.getByText("This address is not https")).toBeVisible();

    const fresh = async () => guard(await browser.newContext({ baseURL: site })).newPage();
    const phone = await pair(await fresh(), await pairingLink(page));
    await expect(questions(phone)).toHaveText(["Remember that I like diagrams"]);
    const student = await join(await fresh(), await createClass(other), "Otter");
    await ask(student, "Hello");
    await expect(replies(student)).toHaveText(["OK."]);
  } finally {
    await browser.close();
    await relay.stop();
  }
});

// The IndexedDB store, in Chromium, on an origin without Web Locks or crypto.subtle.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, project, serve } from "./support.mjs";

const server = await serve(await project("plain"));
const origin = `http://school.test:${server.port}`;
const browser = await launch();
after(() => browser.close().then(server.close));

/** Opens tabs in a fresh browser profile. Their globals are in projects/plain/store.html. */
async function profile(t) {
  const context = await browser.newContext();
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  return async () => {
    const page = await context.newPage();
    await page.goto(`${origin}/store.html`);
    return page;
  };
}

const open = (page) => page.evaluate(() => openMemory());
const say = (page, text) => page.evaluate((content) => codeOf(memory.add({ role: "user", content })), text);
const stored = async (page) => {
  await page.reload();
  await open(page);
  return page.evaluate(async () => (await memory.turns()).map((turn) => turn.content));
};
const heard = (page, event) => page.waitForFunction((name) => events.includes(name), event);

test("records and stamped units survive a reload, written in one strict transaction", async (t) => {
  const page = await (await profile(t))();
  assert.deepEqual(await page.evaluate(() => [isSecureContext, "locks" in navigator]), [false, false]);
  await open(page);
  await page.evaluate(() => memory.flush().then(() => transactions.splice(0)));
  await say(page, "Remember that I am colour-blind.");
  assert.deepEqual(await page.evaluate(() => transactions), ["strict"]);

  const { records, units } = await page.evaluate(() => dump());
  assert.equal(Object.keys(records).length, 1);
  const [{ rules, unit }] = Object.values(units).map((value) => JSON.parse(value));
  assert.ok(rules >= 1);
  assert.equal(unit.type, "user_profile");
  assert.deepEqual(await stored(page), ["Remember that I am colour-blind."]);
});

test("two tabs see each other's changes, and forgetting reaches both", async (t) => {
  const tab = await profile(t);
  const [a, b] = [await tab(), await tab()];
  await Promise.all([open(a), open(b)]);
  await Promise.all([say(a, "Remember my project is called Bluefin."), say(b, "I have a question.")]);
  for (const page of [a, b]) await page.waitForFunction(() => events.length === 2);
  assert.equal(await a.evaluate(() => memory.export()), await b.evaluate(() => memory.export()));

  await b.evaluate(() => memory.forget({ text: "Bluefin" }));
  await a.waitForFunction(() => events.length === 3);
  assert.doesNotMatch(
    await a.evaluate(async () => (await memory.export()) + JSON.stringify(await dump())),
    /Bluefin/,
  );
});

test("a tab that missed the news overwrites nothing, and cannot bring back erased text", async (t) => {
  const tab = await profile(t);
  const [stale, other] = [await tab(), await tab()];
  await stale.evaluate(() => delete globalThis.BroadcastChannel);
  await open(stale);
  await stale.evaluate(() =>
    memory.add({ role: "assistant", id: "r", content: "The code is Bluefin. And", partial: true }),
  );
  await open(other);
  await other.evaluate(() => memory.forget({ text: "Bluefin" }));
  await say(other, "Hello");
  await stale.evaluate(() =>
    memory.add({ role: "assistant", id: "r", content: "The code is Bluefin. And that is all." }),
  );
  assert.deepEqual(await stored(other), ["And that is all.", "Hello"]);
});

test("a full disk is reported, and nothing is lost once there is room", async (t) => {
  const page = await (await profile(t))();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 100_000 });
  await open(page);
  const noise = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString("hex");
  const large = [...noise].reverse().join(" ") + noise;
  assert.equal(await say(page, large), "quota_exceeded");
  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  assert.equal(await say(page, "Hello"), "ok");
  assert.deepEqual(
    (await stored(page)).map((text) => text.length),
    [large.length, 5],
  );
});

test("a lost connection is reopened, and a dropped database is filled again", async (t) => {
  const page = await (await profile(t))();
  await open(page);
  await say(page, "one");
  await page.evaluate(() => lastConnection.close());
  assert.equal(await say(page, "two"), "ok");

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" });
  assert.equal(await say(page, "three"), "ok");
  await page.evaluate(() => memory.close());
  assert.deepEqual(await stored(page), ["one", "two", "three"]);
});

test("a write that fails halfway leaves nothing, and is made up for later", async (t) => {
  const page = await (await profile(t))();
  await open(page);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    globalThis.broken = true;
    IDBObjectStore.prototype.put = function (...args) {
      if (broken && this.name === "units") throw new DOMException("disk error", "UnknownError");
      return put.apply(this, args);
    };
  });
  assert.equal(await say(page, "Remember that I am colour-blind."), "storage_failed");
  assert.deepEqual(await page.evaluate(() => dump()), { cache: {}, records: {}, units: {} });
  await page.evaluate(() => {
    globalThis.broken = false;
    return memory.flush();
  });
  assert.deepEqual(await stored(page), ["Remember that I am colour-blind."]);
});

test("a deleted memory stays deleted, although another tab has it open", async (t) => {
  const tab = await profile(t);
  const [a, b] = [await tab(), await tab()];
  await open(a);
  await say(a, "one");
  await b.evaluate(() => Memory.delete("course"));
  await heard(a, "deleted");
  assert.equal(await say(a, "two"), "deleted");
  assert.deepEqual(await b.evaluate(() => indexedDB.databases()), []);
});

test("a newer version's database is given way to, and then left alone", async (t) => {
  const tab = await profile(t);
  const [old, newer] = [await tab(), await tab()];
  await open(old);
  await say(old, "one");
  await newer.evaluate(async () => (await connect(99)).close());
  await heard(old, "newer_format");
  assert.equal(await say(old, "two"), "newer_format");
  assert.equal(await old.evaluate(() => codeOf(openMemory())), "newer_format");
  assert.equal(Object.keys((await newer.evaluate(() => dump())).records).length, 1);
});

test("a browser that refuses storage gives an error that says so", async (t) => {
  const page = await (await profile(t))();
  const code = await page.evaluate(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
    return codeOf(openMemory());
  });
  assert.equal(code, "storage_unavailable");
});

test("a database of schema version 1 opens, even with a damaged record in it", async (t) => {
  const fixture = JSON.parse(readFileSync(new URL("fixtures/indexeddb-v1.json", import.meta.url), "utf8"));
  const page = await (await profile(t))();
  await page.evaluate((stores) => restore(1, stores), {
    records: { ...fixture.records, broken: '{"id":' },
    units: { ...fixture.units, "gone:0-1": '{"rules":0,"unit":{}}' },
  });
  await open(page);
  await heard(page, "damaged");

  const { turns, units, documents } = await page.evaluate(async () => ({
    turns: await memory.turns(),
    units: await memory.units(),
    documents: await memory.documents(),
  }));
  assert.deepEqual(
    turns.map((turn) => turn.content),
    ["请记住我是色弱。", "好的。", "Hello.", "g = 9."],
  );
  assert.equal(turns.at(-1).partial, true);
  assert.deepEqual(
    documents.map((document) => document.name),
    ["lab.txt"],
  );
  assert.deepEqual(
    units.map(({ type, pinned }) => [type, pinned]),
    [
      ["user_context", false],
      ["user_profile", true],
      ["doc_summary", false],
    ],
  );

  const now = await page.evaluate(() => memory.flush().then(dump));
  assert.deepEqual(Object.keys(now.units).sort(), units.map((unit) => unit.id).sort());
});

test("a database of schema version 2 opens", async (t) => {
  const fixture = JSON.parse(readFileSync(new URL("fixtures/indexeddb-v2.json", import.meta.url), "utf8"));
  const page = await (await profile(t))();
  await page.evaluate((stores) => restore(2, stores), fixture);
  await open(page);
  const units = await page.evaluate(() => memory.units());
  assert.deepEqual(
    units.flatMap((unit) => unit.mistake?.claim ?? []),
    ["20 N", "向下", "and it has no weight"],
  );
});

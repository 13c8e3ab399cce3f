// One course on two devices, each on a relay of its own, over one Redis.
import { startRedis, startRelay } from "../support/relay.mjs";
import { confirm, pair, pairingLink, synced } from "./classroom.mjs";
import {
  accessible,
  ask,
  test as base,
  button,
  expect,
  exportCourse,
  lastPrompt,
  questions,
  replies,
  settled,
  skipOnboarding,
  stored,
  units,
  visit,
} from "./support.mjs";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  redis: async ({}, use) => {
    const redis = await startRedis();
    await use(redis);
    await redis.stop();
  },
  relay: async ({ provider, redis }, use) => {
    const relay = await startRelay({ provider, store: redis.url });
    await use(relay);
    await relay.stop();
  },
  /** The laptop is `page`. `traffic` is all that it has sent to sync. */
  paired: async ({ page, device, provider, redis, relay }, use) => {
    const other = await startRelay({ provider, store: redis.url });
    const traffic = [];
    page.on("request", (it) => {
      if (it.url().includes("/api/sync"))
        traffic.push(JSON.stringify([it.url(), it.headers(), it.postData()]));
    });
    await skipOnboarding(page);
    await ask(page, "Remember that my project is called Bluefin.");
    const invitation = (await pairingLink(page)).replace(relay.url, other.url);
    const phone = await pair(await device(), invitation);
    await expect(questions(phone)).toHaveText([/Bluefin/]);
    await settled(phone);
    await use({ phone, invitation, traffic });
    await other.stop();
  },
});

const records = async (page) => JSON.parse(await exportCourse(page)).records;

async function converged(laptop, phone) {
  await expect(async () => expect(await records(phone)).toEqual(await records(laptop))).toPass();
}

test("a device that is behind recovers from a 409 unnoticed, with nothing lost", async ({
  page,
  paired,
  provider,
}) => {
  const { phone, invitation, traffic } = paired;
  // The phone can still send, but hears of nothing by itself.
  await phone.route("**/api/sync*", (route) =>
    route.request().method() === "GET" ? route.abort() : route.continue(),
  );
  await phone.reload();
  await ask(page, "Variable X ranges from -20 to 80 ℃.");
  await synced(page);
  await expect(questions(phone)).toHaveCount(1);

  const answers = [];
  phone.on("response", (it) => it.url().endsWith("/v1/messages") && answers.push(it));
  const calls = provider.requests.length;
  provider.script("From -20 to 80 ℃.");
  await ask(phone, "What is the range of X?");
  expect(answers.map((it) => it.status())).toEqual([409, 200]);
  expect(answers[0].headers()["x-should-retry"]).toBe("false");
  expect(provider.requests.length, "the refusal cost no model call").toBe(calls + 1);
  expect(lastPrompt(provider)).toContain("-20 to 80");

  for (const device of [phone, page]) {
    await expect(questions(device)).toHaveText([/Bluefin/, /Variable X/, /range of X/]);
    await expect(replies(device)).toHaveText(["OK.", "OK.", "From -20 to 80 ℃."]);
    await expect(device.locator(".toast.bad, .banner.bad:visible")).toHaveCount(0);
  }
  await converged(page, phone);
  const secret = invitation.split("/pair/")[1].split("/")[0];
  for (const hidden of ["Bluefin", "Variable X", secret]) expect(traffic.join()).not.toContain(hidden);
});

test("what arrived but was not yet saved at a reload is fetched again", async ({
  page,
  paired: { phone },
}) => {
  // A transaction that never ends holds up every write until the page goes.
  await phone.evaluate(async () => {
    for (const { name } of await indexedDB.databases()) {
      const request = indexedDB.open(name);
      await new Promise((resolve) => (request.onsuccess = resolve));
      const stores = [...request.result.objectStoreNames];
      const store = request.result.transaction(stores, "readwrite").objectStore(stores[0]);
      const hold = () => (store.count().onsuccess = hold);
      hold();
    }
  });
  await ask(page, "Remember that my lab is on Friday.");
  await expect(replies(phone)).toHaveText(["OK.", "OK."]);
  await expect(phone.locator(".save-state")).toHaveText("Saving");

  await phone.route("**/api/sync*", (route) => route.abort());
  await phone.reload();
  await expect(questions(phone), "the write was lost").toHaveText([/Bluefin/]);
  await phone.unrouteAll();
  await expect(questions(phone)).toHaveText([/Bluefin/, /Friday/]);
  await converged(page, phone);
});

test("edits made offline on both devices survive, and forgetting reaches the other", async ({
  page,
  paired: { phone },
}) => {
  await ask(page, "Remember that my exam is in room 12.");
  await expect(replies(phone)).toHaveCount(2);
  for (const device of [page, phone]) {
    await device.context().setOffline(true);
    await visit(device, "memory");
  }
  await button(units(page).filter({ hasText: "room 12" }), "Edit").click();
  await page.getByRole("dialog").getByRole("textbox").fill("My exam is in room 14");
  await confirm(page, "Save");
  await button(units(phone).filter({ hasText: "Bluefin" }), "Forget").click();
  await confirm(phone, "Forget for good");
  await expect(phone.getByText("Forgotten")).toBeVisible();

  for (const device of [page, phone]) await device.context().setOffline(false);
  await phone.reload();
  for (const device of [page, phone]) {
    await expect(units(device)).toHaveText([/room 14/]);
    await expect.poll(() => stored(device)).not.toContain("Bluefin");
  }
  await converged(page, phone);
});

test("a wiped store is filled again, and a device that stops syncing keeps its course", async ({
  page,
  paired,
  redis,
  device,
}) => {
  await redis.flush();
  await ask(page, "Remember that my lab is on Friday.");
  await ask(paired.phone, "Remember that my locker is number 31.");
  await synced(page);
  await synced(paired.phone);
  const tablet = await pair(await device(), paired.invitation);
  await expect(questions(tablet)).toHaveText([/Bluefin/, /Friday/, /locker/]);

  await visit(tablet, "settings");
  await button(tablet, "Stop syncing").click();
  const erased = tablet.waitForResponse((it) => it.request().method() === "DELETE");
  await confirm(tablet, "Stop syncing");
  await erased;
  await visit(tablet, "");
  await ask(tablet, "This stays here.");
  await ask(page, "This goes to the phone.");
  await expect(questions(paired.phone)).toHaveText([/Bluefin/, /Friday/, /locker/, /to the phone/]);
  await expect(questions(tablet)).toHaveText([/Bluefin/, /Friday/, /locker/, /stays here/]);
});

base("a pairing link that was cut short says so", async ({ page }) => {
  await page.goto("/#/pair/AAAA");
  await expect(page.getByText("This pairing link is incomplete.")).toBeVisible();
  await accessible(page);
});

// The term survives the browser.
import { startRelay } from "../support/relay.mjs";
import { ACCESS_KEY, confirm, createClass, join, link } from "./classroom.mjs";
import { ask, button, expect, questions, replies, skipOnboarding, test, visit } from "./support.mjs";

async function backUp(page) {
  await button(page.locator(".backup-offer"), "Back up").click();
  const code = await page.locator(".recovery-code").textContent();
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText("Backed up");
  await button(page, "I have kept it").click();
  return code;
}

async function backedUp(page) {
  await visit(page, "settings");
  await expect(page.getByText("Backed up", { exact: true })).toBeVisible();
}

async function restore(page, code) {
  await page.getByLabel("Recovery code").fill(code);
  await button(page, "Restore").click();
}

test.describe("on a school's server", () => {
  test.use({
    relay: async ({ provider }, use) => {
      const relay = await startRelay({ provider, accessKey: ACCESS_KEY });
      await use(relay);
      await relay.stop();
    },
  });

  test("a recovery code brings back every course and the same seat", async ({ page: teacher, device }) => {
    const address = await createClass(teacher, { accessKey: ACCESS_KEY });
    const old = await join(await device(), address, "Mei");
    const sent = [];
    old.on("request", (request) => request.url().includes("/api/sync") && sent.push(request.postData()));
    const code = await backUp(old);
    await ask(old, "Remember that my project is Bluefin");
    await backedUp(old);
    await button(old, "New course").click();
    await skipOnboarding(old);
    await ask(old, "A question in a later course");
    await backedUp(old);
    expect(sent.join()).not.toMatch(new RegExp(`Bluefin|later course|${code}`));
    await old.context().close();

    const fresh = await device();
    await fresh.goto("/");
    await link(fresh, "I have a recovery code").click();
    await restore(fresh, code.slice(1));
    await expect(fresh.locator(".toast.bad")).toHaveText(/This has 23/);
    await restore(fresh, code.toLowerCase().replaceAll("-", " "));
    await expect(fresh.locator(".toast")).toHaveText("Courses restored: 2");
    await visit(fresh, "");
    await expect(questions(fresh)).toHaveText([/later course/]);
    await fresh.getByLabel("Current course").selectOption({ label: "Physics" });
    await expect(questions(fresh)).toHaveText([/Bluefin/]);
    await ask(fresh, "Am I back?");
    await expect(replies(fresh)).toHaveCount(2);
    await visit(fresh, "class");
    await expect(fresh.getByText("Your teacher knows you as Mei")).toBeVisible();
  });
});

test("a chat app is warned of in time, and a backup is the way across, until it is erased", async ({
  page,
  device,
}) => {
  const dingTalk = await device({
    userAgent: "Mozilla/5.0 (Linux; Android 14) Chrome/130 Mobile DingTalk/7.6",
  });
  await dingTalk.goto("/#/join");
  await expect(dingTalk.getByRole("note")).toContainText("Open in browser");

  const wechat = await device({
    userAgent: "Mozilla/5.0 (Linux; Android 14) Chrome/130 Mobile MicroMessenger/8.0",
  });
  await wechat.goto("/");
  await button(wechat, /Stay in WeChat/).click();
  await skipOnboarding(wechat);
  await ask(wechat, "Asked inside WeChat");
  await expect(wechat.locator(".backup-offer")).toContainText("only inside this app");
  const code = await backUp(wechat);

  await page.addInitScript(() => (navigator.standalone = true));
  await page.goto("/");
  await expect(page.getByRole("note")).toContainText("The Home Screen keeps its courses apart");
  await skipOnboarding(page);
  await ask(page, "Someone else's question");
  await page.goto(`/#/restore/${code}`);
  await button(page, "Restore").click();
  await confirm(page, "Cancel");
  await button(page, "I am someone else").click();
  await page.getByRole("dialog").getByRole("textbox").fill("Mei");
  await Promise.all([page.waitForEvent("load"), confirm(page, "Save")]);
  await button(page, "Restore").click();
  await expect(page.locator(".toast")).toHaveText("Courses restored: 1");
  await visit(page, "");
  await expect(questions(page)).toHaveText(["Asked inside WeChat"]);

  await wechat.context().close();
  await backedUp(page);
  await button(page, "Erase the backup").click();
  await confirm(page, "Erase");
  await expect(button(page.locator(".card"), "Back up")).toBeVisible();
  await page.goto("/#/restore");
  await restore(page, code);
  await expect(page.locator(".toast.bad")).toContainText("no backup with that code");
});

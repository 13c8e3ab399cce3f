// What an impatient hand and a slow network do to the app.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import {
  ask,
  box,
  button,
  expect,
  gate,
  importCourse,
  replies,
  skipOnboarding,
  test,
  visit,
} from "./support.mjs";

test("a double click on Send stops nothing, and a silent model is said to be awaited", async ({
  page,
  provider,
}) => {
  await page.clock.install();
  await skipOnboarding(page);
  const slow = gate();
  provider.script({ wait: slow.opened, text: "At last." });
  await box(page).fill("Why is the sky blue?");
  await button(page, "Send").dblclick({ delay: 60 });
  await provider.request(0);
  await page.clock.fastForward(9000);
  await expect(page.getByText("Still waiting for the tutor…")).toBeVisible();
  slow.open();
  await expect(replies(page)).toHaveText(["At last."]);
  await expect(page.getByText("Still waiting")).toBeHidden();

  await button(page, "Another hint").click();
  await expect(replies(page)).toHaveCount(2);
  await button(page, "A similar one").click();
  await expect(replies(page)).toHaveCount(3);
  await expect(page.locator(".unit:not([data-kind=task_state])"), "a quick reply is no wish").toHaveCount(0);
});

test("a hit is brought into view and marked, and Back finds the search and closes a dialog", async ({
  page,
  provider,
}) => {
  await skipOnboarding(page);
  provider.script(`${"There is much to say first.\n\n".repeat(60)}The Kestrel (a+b) hovers.`);
  await ask(page, "Tell me about birds");
  await ask(page, "And about fish");
  await visit(page, "search");
  await page.getByRole("textbox").fill("kestrel (a+b)");
  await page.getByRole("textbox").press("Enter");
  await page.locator(".hit").first().click();
  await expect(page.locator(".turn mark")).toHaveText(["Kestrel", "(a+b)"]);
  await expect(page.locator(".turn mark").first()).toBeInViewport();

  await button(page, "What the tutor saw").first().click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByRole("textbox")).toHaveValue("kestrel (a+b)");
  await expect(page.locator(".hit").first()).toBeFocused();
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN" });

  test("errors are in Chinese, cover no banner, and go with the next action", async ({
    page,
    provider,
    relay,
  }) => {
    await skipOnboarding(page);
    provider.script({ status: 400, message: "Something in English" });
    await ask(page, "你好");
    await expect(page.locator(".history .banner")).toHaveText(/^[^A-Za-z]+$/);
    await relay.kill();
    await importCourse(page, '{"format":"wengu","version":1,"records":[{', "导入到这门课");
    const error = page.locator(".toast.bad");
    await expect(error).toHaveText(/^未能导入 backup.json[^A-Za-z]+结尾缺了[^A-Za-z]+$/);
    await page.evaluate(() => dispatchEvent(new Event("offline")));
    const [banner, toast] = [await page.getByText("已离线").boundingBox(), await error.boundingBox()];
    expect(toast.y).toBeGreaterThanOrEqual(banner.y + banner.height);
    await page.getByRole("link", { name: "对话", exact: true }).click();
    await expect(error).toBeHidden();
  });
});

test("a server that hangs leaves the offline copy to answer", async ({ device, relay }) => {
  let hangs = false;
  const sockets = new Set();
  const front = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    if (!hangs) socket.pipe(connect(Number(relay.port), "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  const hangUp = () => sockets.forEach((socket) => void socket.destroy());
  try {
    const page = await device({
      baseURL: `http://127.0.0.1:${front.address().port}`,
      serviceWorkers: "allow",
    });
    await skipOnboarding(page);
    await box(page).fill("A draft");
    await expect(page.locator("html")).toHaveAttribute("data-offline", "ready");
    hangs = true;
    hangUp();
    await page.reload();
    await expect(box(page)).toHaveValue("A draft");
  } finally {
    hangUp();
    front.close();
  }
});

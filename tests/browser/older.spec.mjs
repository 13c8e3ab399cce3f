// Older browsers, imitated by taking from Chromium what they lack. `./dev browsers` runs real Firefox and WebKit.
import { pdf } from "./files.mjs";
import { ask, box, button, expect, skipOnboarding, test, upload, visit } from "./support.mjs";

test("Safari 16.4 can copy a reply and read a PDF", async ({ page, provider }) => {
  function age() {
    delete Promise.withResolvers;
    delete ArrayBuffer.prototype.transferToFixedLength;
    delete AbortSignal.any;
    if (!globalThis.document) return;
    const run = document.execCommand.bind(document);
    document.execCommand = (command) => !getSelection().isCollapsed && run(command);
  }
  await page.addInitScript(age);
  await page.context().route("**/lazy/pdf.worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${age})();\n${await response.text()}` });
  });
  await skipOnboarding(page);
  provider.script("C = Q/U");
  await ask(page, "What is capacitance?");
  await button(page.locator(".turn.tutor"), "Copy").click();
  await box(page).press("ControlOrMeta+V");
  await expect(box(page)).toHaveValue("C = Q/U");

  await visit(page, "documents");
  await upload(page, "notes.pdf", pdf(["Entropy measures the number of microstates."]));
  await expect(page.locator("main")).toContainText("1 page");
  await visit(page, "");
  await ask(page, "What does entropy measure?");
  expect(provider.requests.at(-1).text).toContain("number of microstates");
});

test("a browser that is too old is told so, in both languages", async ({ browser, baseURL }) => {
  const page = await browser.newPage();
  await page.addInitScript(() => (CSS.supports = () => false));
  await page.goto(baseURL);
  await expect(page.getByRole("alert")).toHaveText(/too old.*Safari or iOS 16\.4.*版本太旧/s);
  await expect(page.locator("#splash")).toHaveCount(0);
  await page.close();
});

test("in WeChat a newcomer is sent to the browser with the link intact, or may stay", async ({ device }) => {
  const page = await device({ userAgent: "Mozilla/5.0 (iPhone) Mobile MicroMessenger/8.0.50" });
  await page.goto("/#join=ABCD-EFGH");
  await expect(page.getByRole("alert")).toContainText("在浏览器中打开");
  expect(page.url()).toContain("#join=ABCD-EFGH");
  await page.goto("/");
  await button(page, /Stay in WeChat/).click();
  await skipOnboarding(page);
  await page.reload();
  await expect(box(page)).toBeVisible();
});

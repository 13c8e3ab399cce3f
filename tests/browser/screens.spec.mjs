// Every screen passes axe and fits its window. Set SCREENSHOTS to a folder to look at them too.
import { takeLesson } from "./lesson.mjs";
import { accessible, box, button, expect, PHONE, replies, skipOnboarding, test, visit } from "./support.mjs";

const DESKTOP = { width: 1280, height: 800 };
const LOOKS = [
  { locale: "en-US", viewport: DESKTOP, colorScheme: "light" },
  { locale: "zh-CN", viewport: PHONE, colorScheme: "dark" },
  ...(process.env.SCREENSHOTS
    ? [
        { locale: "zh-CN", viewport: DESKTOP, colorScheme: "dark" },
        { locale: "en-US", viewport: PHONE, colorScheme: "light" },
      ]
    : []),
];

for (const look of LOOKS) {
  const name = `${look.locale}-${look.viewport.width}-${look.colorScheme}`;

  test(`every screen is accessible and fits: ${name}`, async ({ device, provider }) => {
    const isPhone = look.viewport === PHONE;
    const page = await device({ ...look, isMobile: isPhone, hasTouch: isPhone });
    async function check(screen) {
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${screen}.png` });
      await accessible(page);
      const tooWide = await page
        .locator("html, .scroller, .history, .side, .bar, dialog")
        .evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.className));
      expect(tooWide, screen).toEqual([]);
    }

    await takeLesson(page, provider, look.locale, check);
    await expect(page.locator("html")).toHaveAttribute("data-theme", look.colorScheme);
    await check("chat");
    await button(page, /What the tutor saw|导师看到了什么/)
      .last()
      .click();
    for (const fold of await page.locator("dialog summary").all()) await fold.click();
    await page.locator("dialog h2").scrollIntoViewIfNeeded();
    await check("insight");
    await page.keyboard.press("Escape");
    // On a phone, an earlier question's tools wait for a tap.
    await page.locator(".turn.student .said").first().click();
    await button(page.locator(".turn.student").first(), /^(Forget|忘掉)$/).click();
    await expect(page.locator("dialog .erased").first()).toBeVisible();
    await check("forget");
    await page.keyboard.press("Escape");
    // A click could miss, while the turns that scroll into sight take their true heights.
    await page.locator(".cite").press("Enter");
    await expect(page.locator(".card")).toBeVisible();
    await check("viewer");

    for (const path of [
      "memory",
      "documents",
      "mistakes",
      "mistakes/review",
      "mistakes/worksheet",
      "today",
      "map",
      "search",
      "settings",
    ]) {
      await visit(page, path);
      if (path === "mistakes/review") await button(page, /Show the answer|显示答案/).click();
      if (path === "search") {
        await page.getByRole("textbox").fill("Q/U");
        await page.getByRole("textbox").press("Enter");
      }
      await check(path.replace("/", "-"));
    }
    if (isPhone) {
      await button(page, /Menu|菜单/).click();
      await check("drawer");
      await page.getByRole("link", { name: /^(Chat|对话)$/ }).click();
      await button(page, /Side panel|侧边面板/).click();
      await check("side");
    }
  });
}

test("the keyboard alone asks a question, and a dialog hands the focus back", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("textbox", { name: "Course" })).toBeFocused();
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(box(page)).toBeFocused();
  await page.keyboard.type("Two");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("lines\n");
  await expect(page.locator(".sr-only[aria-live]"), "screen readers hear the reply").toHaveText("OK.");

  // Past the two attachments and the three quick replies.
  for (const key of [...Array(6).fill("Shift+Tab"), "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("dialog")).toContainText("Two\nlines");
  await page.keyboard.press("Escape");
  await expect(button(page, "What the tutor saw")).toBeFocused();
});

test("language and theme can be switched, and are remembered", async ({ page }) => {
  await skipOnboarding(page);
  await box(page).fill("Hello");
  await button(page, "Dark theme").click();
  await button(page, "中文").click();
  await button(page, "发送").click();
  await expect(replies(page)).toHaveText(["OK."]);
  await page.reload();
  await expect(page.getByRole("link", { name: "错题本" })).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

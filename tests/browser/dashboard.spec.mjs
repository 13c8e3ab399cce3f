// The dashboard, on the sample class and on exported files. Set SCREENSHOTS to a folder to look at its screens.
import { card, confirm, DEFINITION, link, MISTAKES, talk } from "./classroom.mjs";
import {
  accessible,
  button,
  downloaded,
  expect,
  exportCourse,
  PHONE,
  skipOnboarding,
  test,
  visit,
} from "./support.mjs";

const ranking = (page) => page.locator(".finding h3");

/** The words in these cells that break across lines, or run out of their cell. */
function misprinted(cells) {
  return cells.flatMap((cell) => {
    const text = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode();
    const isMisprinted = ({ 0: word, index }) => {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const boxes = range.getClientRects();
      return boxes.length > 1 || boxes[0].width > cell.clientWidth;
    };
    return [...text.data.matchAll(/\w+/g)].filter(isMisprinted).map(([word]) => word);
  });
}

async function openSample(page) {
  await page.goto("/#/teacher");
  await link(page, /Open the sample class|打开示例班级/).click();
  await expect(ranking(page)).toHaveCount(4);
}

test("the sample says what to teach again and who is stuck, on its first screen", async ({ page }) => {
  await openSample(page);
  await expect(page.getByText("Sample: model-written lessons")).toBeVisible();
  await expect(ranking(page).first()).toHaveText("Capacitance");
  await expect(page.locator(".voice").first()).toBeInViewport();
  await expect(page.locator(".stuck").first()).toHaveText(
    /^OtterWrong again after a correction: Capacitance/,
  );
  await expect(page.locator(".stuck").first()).toBeInViewport();
  await expect(page.locator(".outcomes .source")).toHaveText([
    /^Guided.*\d%/,
    /^Discovered.*\d%/,
    /^None.*\d%/,
  ]);
  await expect(page.getByText("completed when the student marks it solved")).toBeVisible();
  await expect(page.locator(".stuck").nth(1)).toHaveText(/^PuffinCould not answer 4 times in a row/);
  await page.setViewportSize({ width: 1280, height: 400 });
  await page.locator(".heat").scrollIntoViewIfNeeded();
  await page.locator(".heat").evaluate((it) => it.scrollTo(0, it.scrollHeight));
  await expect(link(page.locator(".heat thead"), "Capacitance")).toBeInViewport();
  await page.getByLabel("Find a student").fill("her");
  await expect(page.locator(".heat tbody th")).toHaveText(["Heron"]);

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(page.locator(".print-only").first()).toHaveText("All time");
  await page.setViewportSize({ width: 680, height: 960 });
  expect(await page.locator(".heat thead th").evaluateAll(misprinted)).toEqual([]);
});

test("the dates filter every figure", async ({ page }) => {
  await openSample(page);
  const lines = async () =>
    (await downloaded(page, button(page, "Mistakes CSV"))).trim().split("\r\n").slice(1);
  const [all, bars] = [await lines(), await page.locator(".trend > div").count()];
  await button(page, "7 days").click();
  await expect(page.getByLabel("From", { exact: true })).not.toHaveValue("");
  const from = await page.getByLabel("From", { exact: true }).inputValue();
  const recent = all.filter((line) => line.split('","')[2] >= from);
  expect((await lines()).sort()).toEqual(recent.sort());
  expect(recent.length).toBeLessThan(all.length);
  expect(await page.locator(".trend > div").count()).toBeLessThan(bars);
  await page.getByLabel("To", { exact: true }).fill("2001-01-01");
  await expect(page.getByText("The first date is after the last.")).toBeVisible();
  await expect(page.locator(".stuck")).toHaveCount(0);
});

test("groups are merged, dismissed and taken apart again", async ({ page }) => {
  await openSample(page);
  const before = await ranking(page).allTextContents();
  const open = (name) => link(card(page, "Teach again"), name).click();
  await open("Resistance");
  await button(page, "Merge into…").click();
  await confirm(page, "Current");
  await expect(card(page, "Current")).toContainText("thicker wire");
  await button(page, "Dismiss").click();
  await link(page, "Dashboard").click();
  await expect(ranking(page)).toHaveText(["Capacitance", "Electric field strength"]);
  await page.getByText("Dismissed").click();
  await open("Current");
  await button(page, "Undo my changes").click();
  await link(page, "Dashboard").click();
  await expect(ranking(page)).toHaveText(before);
});

test("a mistake is moved, a group is split, and a second name is offered for merging", async ({ page }) => {
  await openSample(page);
  await link(card(page, "Teach again"), "Resistance").click();
  const evidence = page.locator(".evidence");
  await expect(evidence).toHaveCount(6);
  await button(evidence.filter({ hasText: "Ember" }), "Move…").click();
  await confirm(page, "Current");
  await expect(evidence).toHaveCount(5);
  await button(page, "Split…").click();
  for (const choice of await page.getByRole("dialog").getByLabel("thicker wire").all()) await choice.check();
  await page.getByLabel("Name of a new concept").fill("Field strength");
  await confirm(page, "Split");
  await expect(evidence).toHaveCount(2);
  await link(page, "Dashboard").click();
  const offer = page.locator(".banner", { hasText: "the same as" });
  await expect(offer).toContainText("“Field strength”");
  await button(offer, "Keep apart").click();
  await expect(offer).toHaveCount(0);
});

test("exported files open with no class, and their text stays text on the page and in CSV", async ({
  page,
  device,
  provider,
}) => {
  const claim = "=1+1 is why <img src=x> 电容 capacitance is proportional to the voltage";
  await skipOnboarding(page);
  await talk(page, provider, ["Remember that I have dyslexia.", "Noted."], DEFINITION, [
    claim,
    MISTAKES[0][1],
  ]);
  const file = (name, text) => ({ name, mimeType: "application/json", buffer: Buffer.from(text) });
  const exported = await exportCourse(page);

  const teacher = await device();
  await teacher.goto("/#/teacher");
  const files = [
    file("@水獭.json", exported),
    file("Heron.json", exported),
    file("cut.json", exported.slice(0, 90)),
  ];
  await teacher.getByLabel("Open exported files").setInputFiles(files);
  await expect(teacher.getByText("cut.json was left out. It is damaged")).toBeVisible();
  await expect(teacher.locator(".finding")).toHaveText([/^Capacitance2 students/]);
  await expect(teacher.locator(".voice").first()).toContainText(claim);
  const mistakes = await downloaded(teacher, button(teacher, "Mistakes CSV"));
  expect(mistakes).toMatch(/^\ufeff"Concept","Student"/);
  expect(mistakes).toContain(`"Still open","'${claim}"`);
  expect(await downloaded(teacher, button(teacher, "Students CSV"))).toContain(
    `\r\n"'@水獭","1","0","","Still open"\r\n`,
  );
});

const DESKTOP = { width: 1280, height: 800 };
const LOOKS = [
  { locale: "en-US", viewport: DESKTOP, colorScheme: "light" },
  { locale: "zh-CN", viewport: PHONE, colorScheme: "dark" },
  { locale: "zh-CN", viewport: DESKTOP, colorScheme: "light" },
  { locale: "en-US", viewport: PHONE, colorScheme: "light" },
].slice(0, process.env.SCREENSHOTS ? 4 : 2);

for (const look of LOOKS) {
  const name = `${look.locale}-${look.viewport.width}`;

  test(`the screens of a class are accessible and fit: ${name}`, async ({ device, provider }) => {
    const page = await device(look);
    async function check(screen, landmark) {
      await expect(page.locator(landmark).first()).toBeVisible();
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${screen}.png`, fullPage: true });
      await accessible(page);
      const overflow = await page
        .locator("html, .scroller, dialog")
        .evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth));
      expect(overflow, screen).toBe(false);
    }
    await openSample(page);
    await check("dashboard", ".heat");
    await ranking(page).first().getByRole("link").click();
    await check("concept", ".evidence");
    await link(page.locator(".evidence"), /^(Otter|水獭)$/)
      .first()
      .click();
    await check("student", ".chain");
    await page.locator(".node.mistake").first().click();
    await check("exchange", ".exchange");

    await page.keyboard.press("Escape");
    await page.goto("/#/teacher/sample/assignments/sample");
    await check("results", ".stages");
    await page.goto("/#/teacher/sample/assignments/sample/edit");
    await check("editor", ".problems");
    await page.goto("/#/teacher/new");
    await page.locator("[name=course]").fill("大学物理 Physics");
    await page.keyboard.press("Enter");
    await check("manage", ".qr");
    const invitation = await page.locator(".invitation [readonly]").inputValue();
    await page.goto("/#/teacher");
    await check("classes", ".card");
    await page.goto(invitation);
    await page.locator("[name=nickname]").fill("水獭");
    await check("join", "form");
    await page.keyboard.press("Enter");
    await button(page, /^(Skip|跳过)$/).click();
    await talk(page, provider, DEFINITION, MISTAKES[0]);
    await visit(page, "class");
    await check("sharing", ".offer");
    await visit(page, "settings");
    await button(page, /Pair a device|配对设备/).click();
    await check("pairing", ".qr");
  });
}

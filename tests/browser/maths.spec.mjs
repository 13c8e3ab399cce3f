import {
  ask,
  expect,
  gate,
  questions,
  replies,
  send,
  settled,
  skipOnboarding,
  test,
  visit,
} from "./support.mjs";

test.beforeEach(({ page }) => skipOnboarding(page));

test("a formula past the bounds is shown as typed, and the course still opens", async ({
  page,
  provider,
}) => {
  const unbounded = [
    `${"\\sqrt{".repeat(150)}x${"}".repeat(150)}`,
    `${"\\sqrt{".repeat(30)}x${"}".repeat(30)}`,
    "\\begin{alignedat}{100000000}a\\end{alignedat}",
    "\\def\\a#1{#1#1#1#1}\\a{\\a{\\a{\\a{\\a{\\a{\\a{\\a{\\a{x}}}}}}}}}",
  ];
  const ordinary = "\\frac{-b\\pm\\sqrt{\\frac{b^{2^n}}{4}-ac}}{2a}";
  provider.script([...unbounded, ordinary].map((tex) => `$${tex}$`).join("\n\n"));
  await ask(page, "Show me");
  await page.reload();
  await expect(replies(page).locator("annotation")).toHaveText([ordinary]);
  await expect(replies(page).locator(".maths:not(:has(.katex))")).toHaveText(unbounded);
});

test("a student's minus is no bullet, and a list keeps its formulas while it grows", async ({
  page,
  provider,
}) => {
  const end = gate();
  provider.script({ chunks: ["1. $a^2$ first\n2. then"], hold: end.opened, rest: " $b^2$ next" });
  await send(page, "$x$ is\n- 5");
  await expect(questions(page).locator(".katex")).toHaveCount(1);
  await expect(questions(page)).toContainText("- 5");
  const typeset = await replies(page).locator(".katex").elementHandle();
  end.open();
  await settled(page);
  await expect(replies(page).locator(".katex")).toHaveCount(2);
  expect(await typeset.evaluate((element) => element.isConnected)).toBe(true);
});

test("the tutor's plots and diagrams are drawn", async ({ page, provider }) => {
  const diagram = '<svg viewBox="0 0 90 40"><rect x="5" y="5" width="40" height="20"/></svg>';
  provider.script(`\`\`\`plot\ny = x^2 - 1\n\`\`\`\n\n\`\`\`svg\n${diagram}\n\`\`\``);
  await ask(page, "Draw it");
  await expect(replies(page).locator("figure.drawing")).toHaveCount(2);
  await expect(replies(page).locator("code")).toHaveCount(0);
});

test("the screen reader and the search results get no raw markup", async ({ page, provider }) => {
  provider.script("The **kinetic** energy is $\\frac{1}{2}mv^2$.");
  await ask(page, "Energy?");
  const announcement = page.locator(".sr-only[aria-live]");
  await expect(announcement.locator("math")).toHaveCount(1);
  await expect(announcement).not.toContainText("**");

  await visit(page, "search");
  await page.getByLabel("Search for").fill("energy is");
  await page.keyboard.press("Enter");
  const hit = page.locator(".hit", { hasText: "kinetic" });
  await expect(hit.locator("mark")).toHaveText("energy");
  await expect(hit.locator(".katex")).toHaveCount(1);
  await expect(hit).not.toContainText("**");
});

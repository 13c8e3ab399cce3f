// The student's days: Today, practice, the notebook and the map.

import { startProvider } from "../support/provider.mjs";
import { card, link, talk } from "./classroom.mjs";
import { addPhoto } from "./photo.mjs";
import {
  ask,
  box,
  button,
  downloaded,
  expect,
  lastPrompt,
  noted,
  onDay,
  PHONE,
  questions,
  settled,
  skipOnboarding,
  test,
  visit,
} from "./support.mjs";

test.use({ timezoneId: "Asia/Shanghai" });

const wrong = (concept, correction) => ["verdict: wrong", `concept: ${concept}`, `correction: ${correction}`];
const RIGHT = noted("That is it.", "verdict: right", "problem: solved");
const LESSON = [
  ["What is a ratio?", noted("A ratio is defined as a comparison of two amounts.")],
  ["Share 20 sweets in the ratio 2:3.", noted("How many parts are there?", "problem: new")],
  ["10 and 10", noted("Are the parts equal?", ...wrong("ratios", "There are five parts of 4."))],
  ["What is $15\\%$ of 80?", noted("What is 10% of it?", "problem: new")],
  ["<b>15</b>", noted("Look again.", ...wrong("percentages", "It is $0.15 \\times 80 = 12$."))],
];
const cards = (page) => page.locator("article.mistake");
const standing = (page) => cards(page).locator(".tag");
const practice = (page) => page.getByRole("region", { name: "Practice" });

async function lesson(page, provider, time) {
  await onDay(page, 0, time);
  await skipOnboarding(page);
  await talk(page, provider, ...LESSON);
}

async function comeBack(page, day, time) {
  await settled(page);
  await visit(page, "");
  await onDay(page, day, time);
  await page.reload();
}

test.describe("on a phone", () => {
  test.use({
    viewport: PHONE,
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    provider: async ({}, use) => {
      const provider = await startProvider({ sees: true });
      await use(provider);
      await provider.close();
    },
  });

  test("a returning student opens on Today, and marked answers put the reviews off", async ({
    page,
    provider,
  }) => {
    await lesson(page, provider);
    await page.reload();
    await expect(questions(page)).toHaveCount(5);
    await comeBack(page, 5);
    await expect(page.locator(".next")).toContainText("2 mistakes are due");
    await expect(card(page, "The problem you left unfinished")).toContainText("of 80");
    await expect(card(page, "Your weakest concepts")).toContainText(
      /percentages.*<b>15<\/b>.*ratios.*10 and 10/s,
    );
    await expect(card(page, "The last seven days")).toContainText("2 wrong");

    provider.script("What is 30% of 50?");
    await button(page, "Start the review").click();
    await expect(practice(page)).toContainText(/Practice 1 of 2 · percentages.*Type your answer/);
    await expect(questions(page)).toHaveText(["Give me a problem to practise percentages."]);
    expect(lastPrompt(provider)).toMatch(/<practice>.*wrong answer: <b>15.*= 12/s);
    provider.script("0.3 × 50 = 15", RIGHT);
    await addPhoto(page);
    await button(page, "Send").click();
    await expect(practice(page)).toContainText(/Right.*Back in \d days/);

    provider.script("Share 35 in the ratio 3:4.", noted("Not yet.", ...wrong("ratios", "Seven parts of 5.")));
    await button(page, "Next problem").click();
    await expect(practice(page)).toContainText(/2 of 2.*Type your answer/);
    await button(page, "Maths keys").click();
    await box(page).fill("353");
    await box(page).press("ArrowLeft");
    await button(page, "÷").click();
    await expect(box(page)).toBeFocused();
    await box(page).press("Enter");
    await expect(questions(page).last()).toHaveText("35÷3");
    await expect(practice(page)).toContainText(/Not yet.*Back tomorrow/);
    await button(page, "Finish").click();
    await expect(page.locator(".toast")).toHaveText("Right first time: 1 of 2");

    provider.script("Where had we got to?");
    await button(page.locator(".next"), "Carry on").click();
    await expect(questions(page).last()).toContainText("of 80");
    await link(page, "Map").click();
    await expect(page.locator(".region")).toHaveText([/Keeps coming back.*ratios/, /Mastered.*percentages/]);
    await expect(card(page, "ratios").locator(".step")).toContainText([
      /comparison of two/,
      /10 and 10.*35÷3/s,
      /Not yet/,
    ]);
    await card(page, "percentages").locator(".node.task").click();
    await expect(page.locator(".turn:focus")).toContainText("30% of 50");
  });
});

test("with no model, ratings on two of the student's days resolve a mistake", async ({
  page,
  provider,
  relay,
}) => {
  await lesson(page, provider, "23:30");
  // An hour later, and on the same day in UTC.
  await onDay(page, 1, "00:30");
  await visit(page, "today");
  await expect(page.getByRole("heading", { name: "2 mistakes are due for review" })).toBeVisible();
  await relay.kill();
  await ask(page, "Is anyone there?");
  async function review() {
    for (const left of [2, 1]) {
      await expect(page.getByText(`${left} to go`)).toBeVisible();
      await expect(page.locator(".quote.right, .quote.wrong")).toHaveCount(0);
      await button(page, "Show the answer").click();
      await button(page, /^Good · /).click();
    }
    await link(page, "Back to Today").click();
  }
  await visit(page, "mistakes/review");
  await review();
  await visit(page, "mistakes/review");
  await expect(page.getByText("That is all for now.")).toBeVisible();
  await visit(page, "mistakes");
  await expect(standing(page)).toHaveText(["Open", "Open"]);

  await onDay(page, 30);
  await visit(page, "today");
  await expect(page.locator(".next")).toContainText("The tutor is away");
  await button(page, "Start the review").click();
  await review();
  await visit(page, "mistakes");
  await expect(standing(page)).toHaveText(["Resolved", "Resolved"]);
  await button(cards(page).first(), "Reopen").click();
  await expect(standing(page)).toHaveText(["Open", "Resolved"]);
});

test("the notebook is added to, edited, filtered, printed and exported", async ({ page, provider }) => {
  await lesson(page, provider);
  await expect(page.locator(".notice")).toHaveCount(3);
  await expect(page.locator(".chat"), "the answer to the problem in hand").not.toContainText("= 12");
  await talk(
    page,
    provider,
    ["Quiz me", "How many sides has a hexagon?"],
    ["five", noted("Count once more.")],
  );
  await button(page, "Add to my mistakes").last().click();
  await visit(page, "mistakes");
  await expect(page.locator(".concept h2")).toContainText(["percentages", "ratios"]);
  await expect(cards(page).filter({ hasText: "saidfive" })).toContainText("How many sides has a hexagon?");

  await button(page, "Add a mistake").click();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("Write the question, or your answer.");
  await page.getByLabel("The question").fill('=Simplify "12:18"\tfully');
  await page.getByLabel("Your wrong answer").fill("6:12");
  await page.getByLabel("Concept", { exact: true }).fill("percentages");
  await button(page, "Save").click();
  await button(cards(page).filter({ hasText: "6:12" }), "Edit").click();
  await page.getByLabel("What is right").fill("Divide both by 6.");
  await page.getByLabel("Concept", { exact: true }).fill("Ratios");
  await button(page, "Save").click();
  await page.getByLabel("Show the concept").selectOption("ratios");
  await expect(cards(page)).toContainText([/6:12.*Divide both by 6/s, "10 and 10"]);

  await button(cards(page).last(), "Not a mistake").click();
  await button(page, "Disputed").click();
  await button(cards(page), "It was a mistake").click();
  await expect(cards(page)).toHaveCount(0);
  await button(page, "All").click();
  await link(page, "Print").click();
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(page.locator(".questions li")).toContainText(["12:18", "Share 20 sweets"]);
  await expect(page.locator(".questions")).not.toContainText(/6:12|Divide|five parts/);
  await expect(page.locator(".answers")).toHaveCSS("break-before", "page");
  await expect(page.locator(".answers li")).toContainText(["Divide both", "five parts"]);
  await page.emulateMedia({ media: "screen" });

  await page.goBack();
  await page.getByLabel("Show the concept").selectOption("");
  const lines = (await downloaded(page, button(page, "Export for Anki"))).trimEnd().split("\n");
  expect(lines.slice(0, 2)).toEqual(["#separator:tab", "#html:true"]);
  const rows = lines.filter((line) => !line.startsWith("#")).map((line) => line.split("\t"));
  expect(rows.map((row) => row.length)).toEqual([4, 4, 4, 4]);
  const [, front, back] = rows.find((row) => row[3] === '"wengu::percentages"');
  expect([front.includes("\\(15\\%\\)"), back.includes("&lt;b&gt;15")]).toEqual([true, true]);
  expect(rows.find((row) => row[2].includes("Divide"))[1]).toMatch(/^"<div>.*=Simplify ""12:18"" +fully/);
  await button(cards(page).filter({ hasText: "10 and 10" }), "Go to the exchange").click();
  await expect(page.locator(".turn:focus")).toContainText("10 and 10");
});

test("the guide takes an exam, and Today plans for it and offers what is asked again and again", async ({
  page,
  provider,
}) => {
  await onDay(page, 0);
  await page.goto("/");
  await page.getByRole("textbox").fill("Biolgy");
  await button(page, "Next").dblclick();
  await button(page, "Back").click();
  await expect(page.getByRole("textbox")).toHaveValue("Biolgy");
  await page.getByRole("textbox").fill("Biology");
  await button(page, "Next").click();
  await button(page, "Understanding a concept").dblclick();
  await button(page, "Back").click();
  await button(page, "Revising for an exam").click();
  await page.getByLabel("Its day").fill("2026-03-07");
  await button(page, "Save").click();
  await button(page, "Skip").click();

  await talk(
    page,
    provider,
    ...LESSON.slice(1, 3),
    ["ok 8 and 12", RIGHT],
    ["what is osmosis", noted("Water moves.")],
  );
  await button(page, "Explain it").click();
  await settled(page);
  await ask(page, "so why does osmosis need a membrane?");
  expect(lastPrompt(provider)).toMatch(/Biology.*Revising for an exam/s);
  await comeBack(page, 1);
  await expect(page.locator(".next")).toBeVisible();
  await ask(page, "i still dont get osmosis");
  await visit(page, "today");
  await expect(card(page, "4 days to your exam").locator(".days").first()).toContainText(/Today.*ratios/);
  await button(card(page, "You keep asking about osmosis"), "Study it properly").click();
  await expect(questions(page)).toHaveText([/teach me osmosis/]);
  await settled(page);
  await visit(page, "today");
  await expect(page.locator(".today")).toContainText("4 days");
  await expect(page.locator(".today h2", { hasText: "osmosis" })).toHaveCount(0);
});

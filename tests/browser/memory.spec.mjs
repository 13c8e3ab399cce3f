import {
  ask,
  button,
  expect,
  exportCourse,
  importCourse,
  lastPrompt,
  questions,
  settled,
  skipOnboarding,
  stored,
  test,
  units,
  visit,
} from "./support.mjs";

test.beforeEach(({ page }) => skipOnboarding(page));

test("a notice appears only for a real write, and Undo takes it back", async ({ page, provider }) => {
  provider.script("I have recorded that.");
  await ask(page, "ok thanks");
  await ask(page, "Remember that I am colour-blind");
  const notice = page.locator(".notice");
  await expect(notice).toHaveText([/Remembered.*colour-blind/]);
  await expect(units(page)).toHaveText([/colour-blind/]);

  await button(notice, "Undo").click();
  await expect(units(page)).toHaveCount(0);
  await expect(questions(page)).toHaveCount(2);
});

test("a change of topic is announced, and can be undone", async ({ page }) => {
  await ask(page, "Help me solve problem 3: find the capacitance of two parallel plates.");
  await ask(page, "Let's change the topic.");
  const task = page.locator(".unit[data-kind=task_state]");
  await expect(task).toHaveCount(0);
  await button(page.locator(".notice", { hasText: "Set aside" }), "Undo").click();
  await expect(task).toContainText("problem 3");
});

test("a replacement can be undone", async ({ page }) => {
  await ask(page, "Let R = 12 Ω.");
  await ask(page, "Correction: R = 15 Ω.");
  await button(page.locator(".notice", { hasText: "Updated" }), "Undo").click();
  await expect(units(page)).toHaveText([/12 Ω/]);
});

test("a unit shows its versions and its source, and can be pinned and edited", async ({ page, provider }) => {
  await ask(page, "Let R = 12 Ω.");
  await ask(page, "Correction: R = 15 Ω.");
  await expect(page.locator(".notice").last()).toContainText("Updated");

  await visit(page, "memory");
  const unit = units(page).filter({ hasText: "15 Ω" });
  await expect(unit).toContainText("quoted by a rule");
  await unit.getByText("Earlier versions").click();
  await expect(unit.locator(".version")).toContainText("12 Ω");
  await button(unit, "Pin").click();
  await expect(button(unit, "Pin")).toHaveAttribute("aria-pressed", "true");
  await expect(button(unit, "Pin")).toBeFocused();

  await button(unit, "Edit").click();
  await page.getByRole("dialog").getByRole("textbox").fill("R = 15 Ω, the blue resistor");
  await button(page, "Save").click();
  await expect(unit).toContainText("written by you");
  await button(unit, "Go to the source").click();
  await expect(page.locator(".turn:focus")).toContainText("R = 15 Ω");
  await ask(page, "Tell me about owls");
  expect(lastPrompt(provider)).toContain("the blue resistor");
});

test("what the tutor saw is the prompt that was sent, less what was forgotten since", async ({
  page,
  provider,
}) => {
  provider.script("Bluefin is a fine name.");
  await ask(page, "Remember that my project is called Bluefin");
  await ask(page, "What is my project called?");
  const sent = provider.requests.at(-1);
  const backup = await exportCourse(page);
  await visit(page, "");

  const dialog = page.getByRole("dialog");
  await button(page, "What the tutor saw").last().click();
  await expect(dialog.locator(".legend > *")).toHaveCount(5);
  await dialog.getByText("What else went in, and why").click();
  await expect(dialog.locator(".entry", { hasText: "Bluefin" }).first()).toBeVisible();
  expect(await dialog.locator(".prompt").allTextContents()).toEqual([
    sent.system,
    ...sent.messages.map((it) => it.content),
  ]);
  await page.keyboard.press("Escape");

  await button(units(page).filter({ hasText: "Bluefin" }), "Forget").click();
  await button(dialog, "Forget for good").click();
  await expect(page.locator(".toast")).toHaveText("Forgotten");
  await importCourse(page, backup);
  await expect(page.locator(".toast").last()).toContainText("backup.json");
  await settled(page);
  await visit(page, "");
  await page.reload();
  await button(page, "What the tutor saw").last().click();
  await expect(dialog.locator(".prompt").last()).toContainText("What is my project called?");
  expect(await page.content()).not.toContain("Bluefin");
  expect(await stored(page)).not.toContain("Bluefin");
});

test.describe("on a small budget", () => {
  test.use({ relayArgs: ["--budget", "900"] });

  test("what the tutor saw gives the saving against sending everything", async ({ page, provider }) => {
    provider.reply = "There is a good deal to say about that, and most of it can wait. ".repeat(25);
    for (const topic of ["owls", "tea", "tides", "chess", "owls at night"])
      await ask(page, `Tell me about ${topic}`);
    await button(page, "What the tutor saw").last().click();
    await expect(page.getByRole("dialog")).toContainText(
      /of 900 tokens\. Sending everything would take [\d,]+: \d+% saved/,
    );
    await page.getByText("What was left out, and why").click();
    await expect(page.locator("dialog details[open] .entry").first()).toContainText(
      /(Too faint a match|No room in the budget).*owls/,
    );
  });
});

const standing = (page) => page.locator(".card:has(.quote) .tag");

test("a mistake is noted, comes back when due, and can be disputed", async ({ page, provider }) => {
  provider.script(
    "Capacitance is defined as C = Q/U.",
    "Not quite. The capacitance does not depend on the voltage: it is set by the geometry.",
  );
  await ask(page, "What is capacitance?");
  await ask(page, "So the capacitance is proportional to the voltage, right?");
  await visit(page, "mistakes");
  await expect(page.locator(".quote.wrong")).toContainText("proportional to the voltage");
  await expect(page.locator(".quote.right")).toContainText("does not depend on the voltage");
  await expect(standing(page)).toHaveText("Open");
  await expect(page.locator(".concept")).toHaveText([/^Capacitance.*1 wrong.*Shaky/]);
  await button(page, "Keep").click();
  await expect(page.getByText("Nothing is due today.")).toBeVisible();

  const inDays = async (days) => {
    await page.clock.setFixedTime(Date.now() + days * 86_400_000);
    await page.reload();
  };
  await inDays(2);
  await expect(page.getByRole("navigation")).toContainText("1 due");
  await page.getByRole("link", { name: "Start the review" }).click();
  await expect(page.locator(".quote")).toHaveText([/proportional to the voltage/]);
  await button(page, "Show the answer").click();
  await button(page, /^Easy · \d+ days/).click();
  await page.getByRole("link", { name: "Back to the notebook" }).click();
  await expect(page.getByRole("navigation")).not.toContainText("due");
  await settled(page);
  await inDays(60);
  await expect(page.getByText("Due for review: 1")).toBeVisible();

  await page.getByRole("link", { name: "See the graph" }).click();
  await expect(page.getByRole("main")).toContainText("C = Q/U");
  await page.goBack();
  await button(page, "Dispute").click();
  await button(page, "Dispute it").click();
  await expect(standing(page)).toHaveText("Disputed");
  await expect(page.getByRole("navigation")).not.toContainText("due");
});

test("a mistake that is made again recurs, and is resolved by two good reviews", async ({
  page,
  provider,
}) => {
  provider.reply = "Not quite. The capacitance does not depend on the voltage.";
  await ask(page, "So the capacitance is proportional to the voltage, right?");
  await ask(page, "I think the capacitance is proportional to the voltage.");
  await visit(page, "mistakes");
  await expect(standing(page)).toHaveText("Recurred");

  for (const days of [2, 200]) {
    await page.clock.setFixedTime(Date.now() + days * 86_400_000);
    await page.reload();
    await page.getByRole("link", { name: "Start the review" }).click();
    await button(page, "Show the answer").click();
    await button(page, /^Good · /).click();
    await page.getByRole("link", { name: "Back to the notebook" }).click();
    await settled(page);
  }
  await expect(standing(page)).toHaveText("Resolved");
});

test("a mistake that was missed can be added, with its question, and a guess dismissed", async ({
  page,
  provider,
}) => {
  provider.script("How many sides has a hexagon?", "Count once more.\n<tutor_notes>none</tutor_notes>");
  await ask(page, "Quiz me");
  await ask(page, "five");
  await button(page, "I got this wrong").last().click();
  provider.script("Not quite. All objects fall just as fast.");
  await ask(page, "So heavier objects fall faster, right?");
  await visit(page, "mistakes");
  await expect(page.locator(".quote.asked").last()).toContainText("How many sides has a hexagon?");
  await button(page, "Not a mistake").click();
  await expect(standing(page)).toHaveText(["Disputed", "Open"]);
});

test("the tutor can quiz the student on a mistake", async ({ page, provider }) => {
  provider.script("Not quite. The capacitance does not depend on the voltage.", "What if U doubles?");
  await ask(page, "So the capacitance is proportional to the voltage, right?");
  await page.clock.setFixedTime(Date.now() + 2 * 86_400_000);
  await page.reload();
  await visit(page, "mistakes/review");
  await button(page, "Have the tutor quiz me").click();
  await expect(page.locator(".turn.tutor").last()).toContainText("What if U doubles?");
  expect(lastPrompt(provider)).toMatch(/Quiz me.*does not depend on the voltage/);
});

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
  await expect(unit).toContainText("from the chat");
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

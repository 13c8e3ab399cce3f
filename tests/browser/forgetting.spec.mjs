// What is forgotten is shown first and is then gone, and nobody opens another's data by accident.
import { confirm, talk } from "./classroom.mjs";
import {
  accessible,
  ask,
  button,
  expect,
  exportCourse,
  gate,
  importCourse,
  lastPrompt,
  questions,
  replies,
  send,
  skipOnboarding,
  stored,
  test,
  units,
  visit,
} from "./support.mjs";

test.beforeEach(({ page }) => skipOnboarding(page));

test("forgetting lists what will go, and the doubtful go only if ticked", async ({ page, provider }) => {
  await talk(
    page,
    provider,
    ["Remember that I have dyslexia.", "Noted."],
    ["Explain osmosis", "Since you have dyslexia, I will be brief. Osmosis is water crossing a membrane."],
    ["What causes dyslexia?", "Dyslexia runs in families."],
  );
  await button(units(page).filter({ hasText: "I have dyslexia" }), "Forget").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.locator(".erased")).toHaveText([/Remember that I have/, /Since you have/]);
  await accessible(page);
  await dialog.getByLabel("What causes dyslexia?").check();
  await confirm(page, "Forget for good");
  await expect(replies(page)).toHaveText([
    /Noted/,
    "Osmosis is water crossing a membrane.",
    /runs in families/,
  ]);
  await expect.poll(() => stored(page)).not.toMatch(/have dyslexia|causes/);
});

test("a request in the chat is offered the same preview, and is neither stored nor sent", async ({
  page,
  provider,
}) => {
  await ask(page, "Remember that I have asthma.");
  await send(page, "Please forget that I have asthma");
  await confirm(page, "Forget for good");
  await expect(page.locator(".toast")).toHaveText("Forgotten");
  expect(await stored(page)).not.toContain("asthma");
  expect(provider.requests).toHaveLength(1);

  await ask(page, "Remember that my essay is on whales.");
  await send(page, "Forget about my essay on whales");
  await confirm(page, "Just send my message");
  await expect.poll(() => lastPrompt(provider)).toContain("Forget about my essay");
});

test("a reply that is arriving in another tab loses the forgotten words too", async ({
  page,
  context,
  provider,
}) => {
  await ask(page, "Remember that I have dyslexia.");
  const { opened, open } = gate();
  await page.route("**/v1/messages", (route) => opened.then(() => route.continue()));
  provider.script("Osmosis moves water. Since you have dyslexia, I will stop there.");
  await send(page, "Explain osmosis");
  const other = await context.newPage();
  await other.goto("/#/memory");
  await button(units(other).filter({ hasText: "dyslexia" }), "Forget").click();
  await confirm(other, "Forget for good");
  await expect(questions(page).first()).toHaveText("Forgotten");
  open();
  await expect(replies(page).last()).toHaveText("Osmosis moves water.");
  expect(await stored(page)).not.toContain("dyslexia");
});

test("an old export brings nothing back as a new course, and another course's is not merged unasked", async ({
  page,
}) => {
  await ask(page, "Remember that I have asthma.");
  await ask(page, "What is a mole?");
  const backup = await exportCourse(page);
  await visit(page, "memory");
  await button(units(page).filter({ hasText: "asthma" }), "Forget").click();
  await confirm(page, "Forget for good");
  await expect(page.locator(".toast")).toHaveText("Forgotten");
  await importCourse(page, backup, "Import as a new course");
  await expect(page.locator(".toast").last()).toHaveText("Imported backup.json");
  await visit(page, "");
  await expect(questions(page)).toHaveText(["Forgotten", "What is a mole?"]);
  expect(await stored(page)).not.toContain("asthma");

  await button(page, "New course").click();
  await skipOnboarding(page);
  await ask(page, "Who wrote Emma?");
  await importCourse(page, backup);
  await expect(page.getByRole("dialog")).toContainText("is not a copy of");
  await confirm(page, "Cancel");
  await visit(page, "");
  await expect(questions(page)).toHaveText(["Who wrote Emma?"]);
});

test("a learner who deletes everything stays gone, and nobody else's chat opens", async ({
  page,
  context,
}) => {
  await ask(page, "Remember the word Bluefin");
  await visit(page, "settings");
  await button(page, "Add a learner").click();
  await page.getByRole("dialog").getByRole("textbox").fill("Heron");
  await Promise.all([page.waitForEvent("load"), confirm(page, "Save")]);
  await skipOnboarding(page);
  await ask(page, "Remember the word Marlin");
  await visit(page, "settings");
  await Promise.all([page.waitForEvent("load"), button(page, "Switch to First learner").click()]);
  const other = await context.newPage();
  await other.goto("/");
  await button(other, "First learner").click();
  await expect(questions(other)).toContainText(["Bluefin"]);

  await visit(page, "settings");
  await button(page, "Delete everything").click();
  await Promise.all([page.waitForEvent("load"), confirm(page, "Delete for good")]);
  await other.reload();
  for (const tab of [page, other]) await expect(tab.locator("button.choice")).toHaveText(["Heron"]);
  expect(await stored(page)).not.toContain("Bluefin");
  await button(page, "Heron").click();
  await expect(page.locator(".bar .who")).toHaveText("Heron");
});

// Steps for the tests of classes and sync.
import { ask, box, button, expect, visit } from "./support.mjs";

export const ACCESS_KEY = "dummy-access-key";

export const card = (page, title) =>
  page.locator(".card", { has: page.getByRole("heading", { name: title, exact: true }) });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const confirm = (page, name) => button(page.getByRole("dialog"), name).click();

/** Creates a class in the teacher's browser, and returns its join link. */
export async function createClass(page, { accessKey, rules = "", concepts = "", contact } = {}) {
  await page.goto("/#/teacher");
  await link(page, "Create a class").click();
  await page.getByLabel("Course", { exact: true }).fill("Physics");
  await page.getByLabel("Rules for the tutor").fill(rules);
  await page.getByLabel("Concepts to group").fill(concepts);
  if (contact) {
    await page.getByLabel("Whom a student in danger can turn to").fill(contact);
    await page.getByLabel("Alert me when").check();
  }
  await button(page, "Create the class").click();
  if (accessKey) {
    await page.getByRole("dialog").locator("input").fill(accessKey);
    await confirm(page, "Save");
  }
  return page.getByLabel("Join link").inputValue();
}

/** Joins by link and goes on to the chat. The class has answered the guide's first question. */
export async function join(page, address, nickname) {
  await page.goto(address);
  await page.getByLabel("Nickname").fill(nickname);
  await button(page, "Join").click();
  await expect(page.getByText("2 of 3")).toBeVisible();
  await button(page, "Skip").click();
  await expect(box(page)).toBeVisible();
  return page;
}

/** Has an exchange for each pair of a question and its scripted reply. */
export async function talk(page, provider, ...exchanges) {
  for (const [question, reply] of exchanges) {
    provider.script(reply);
    await ask(page, question);
  }
}

export async function shareAll(page) {
  await visit(page, "class");
  await button(page, "Share all that is new").click();
  await expect(page.getByText("Your teacher has just what is ticked")).toBeVisible();
}

/** Makes a pairing link on `from`. */
export async function pairingLink(from) {
  await visit(from, "settings");
  await button(from, "Pair a device").click();
  const address = await from.getByLabel("Pairing link").inputValue();
  await from.keyboard.press("Escape");
  await synced(from);
  return address;
}

export async function pair(page, address) {
  await page.goto(address);
  await button(page, "Pair this device").click();
  await expect(page.getByText("This device is paired")).toBeVisible();
  return page;
}

/** Waits until the relay has all that this device has, and goes back to the chat. */
export async function synced(page) {
  await visit(page, "settings");
  await expect(page.getByText("Up to date")).toBeVisible();
  await visit(page, "");
}

export const DEFINITION = [
  "What is capacitance?",
  "Capacitance is defined as the charge per unit of voltage: C = Q/U.",
];
export const MISTAKES = [
  [
    "So the capacitance is proportional to the voltage.",
    "Not quite. Capacitance does not depend on the voltage.",
  ],
  ["I think more charge gives a capacitor more capacitance.", "No, the capacitance is fixed by the plates."],
  [
    "If I double U then the capacitance halves.",
    "That's not right. The capacitance stays the same, as Q doubles too.",
  ],
];

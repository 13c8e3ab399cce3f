// The teacher's loop, and the ways back to a seat. The teacher is `page`.
import { startProvider } from "../support/provider.mjs";
import { startRedis, startRelay } from "../support/relay.mjs";
import {
  ACCESS_KEY,
  card,
  confirm,
  createClass,
  link,
  pair,
  pairingLink,
  synced,
  talk,
} from "./classroom.mjs";
import { cameraFile } from "./photo.mjs";
import {
  accessible,
  ask,
  test as base,
  box,
  button,
  downloaded,
  expect,
  exportCourse,
  importCourse,
  noted,
  questions,
  settled,
  skipOnboarding,
  stored,
  upload,
  visit,
} from "./support.mjs";

const test = base.extend({
  store: ["SQLite", { option: true }],
  relay: async ({ provider, store, relayArgs }, use) => {
    const redis = store === "Redis" ? await startRedis() : undefined;
    const relay = await startRelay({ provider, accessKey: ACCESS_KEY, store: redis?.url, args: relayArgs });
    await use(relay);
    await relay.stop();
    await redis?.stop();
  },
  invitation: async ({ page }, use) =>
    use(await createClass(page, { accessKey: ACCESS_KEY, rules: "Old rules." })),
});

const WRONG = ["verdict: wrong", "concept: Capacitance", "correction: It stays the same."];
const SOLVED = ["verdict: right", "concept: Capacitance", "problem: solved"];
const members = (page) => card(page, "Students").locator(".member a");

async function enter(page, address, nickname, sharing) {
  await page.goto(address);
  await page.getByLabel("Nickname").fill(nickname);
  if (sharing) await page.getByLabel(sharing).check();
  await button(page, "Join").click();
  await skipOnboarding(page);
  return page;
}

async function typeCode(page, invitation, nickname) {
  await visit(page, "class");
  await page.getByLabel("Class code").fill(invitation.split("/").at(-1).toLowerCase());
  await page.getByLabel("Nickname").fill(nickname);
  await button(page, "Join").click();
}

for (const store of ["SQLite", "Redis"]) {
  test.describe(`on ${store}`, () => {
    test.use({ store });
    test("a misconception becomes an assignment, whose results come back live", wholeLoop);
  });
}

async function wholeLoop({ page, invitation, device, provider }) {
  const otter = await enter(await device(), invitation, "Otter", "Yes, share as I work");
  const heron = await enter(await device(), invitation, "Heron", "No, only what I tick");
  const heard = [];
  otter.on("response", (it) => it.url().includes("/api/") && heard.push(it.text().catch(() => "")));
  await talk(otter, provider, ["So capacitance doubles with the voltage.", noted("Does it?", ...WRONG)]);
  await link(page, "Dashboard").click();
  await link(page.locator(".finding"), "Capacitance").click();
  await link(page, "Set problems on this").click();

  provider.script("1. A 5 μF capacitor goes from 4 V to 12 V. Find C.\nAnswer: Bluefin 5 μF");
  await button(page, "Draft from the mistakes").click();
  await expect(page.getByLabel("Answer (optional")).toHaveValue("Bluefin 5 μF");
  expect(provider.requests.at(-1).text).toContain("doubles with the voltage");
  expect(provider.requests.at(-1).text).not.toContain("Otter");
  await button(page, "Add a problem").click();
  await page
    .getByRole("textbox", { name: "Problem" })
    .last()
    .fill("It holds 20 μC at 2 V. Find Q at 8 V. Answer: Bluefin 80");
  await button(page, "Move it to the answer").click();
  await page.getByLabel("Note to the students").fill("Before Friday's lab.");
  await page.getByLabel("Due").fill("2099-03-01");
  await page.getByLabel("Those who hold this mistake (1): Otter").check();
  await page.reload();
  await accessible(page);
  await button(page, "Send to the students").click();
  const first = card(page, "Problem 1");
  await expect(first.locator(".staged")).toHaveText(["Not begun 1Otter"]);

  await visit(otter, "today");
  await link(card(otter, "Assignments"), "Open").click();
  await expect(otter.getByText("Your attempts at these problems go to your teacher")).toBeVisible();
  await accessible(otter);
  await card(otter, "Problem 1").getByLabel("Your answer").fill("15 μF");
  await otter.reload();
  await expect(card(otter, "Problem 1").getByLabel("Your answer")).toHaveValue("15 μF");
  provider.script(noted("What else triples?", "problem: new", "said: 15 μF", ...WRONG));
  await button(card(otter, "Problem 1"), "Check my answer").dblclick();
  await expect(first.locator(".wrong-answer")).toHaveText("15 μF");
  await settled(otter);
  await talk(otter, provider, ["Q does, so it is still 5 μF", noted("Yes.", ...SOLVED)]);
  await expect(first.locator(".staged")).toHaveText(["Right with hints 1Otter"]);
  await link(otter, "Assignment 1/2").click();
  await otter.getByLabel("Your answer").fill("80 μC");
  provider.script(noted("Right.", "problem: new", "said: 80 μC", ...SOLVED));
  await button(otter, "Check my answer").click();
  await expect(card(page, "Problem 2").locator(".staged")).toHaveText(["Right without hints 1Otter"]);
  await expect(card(page, "Before and after")).toContainText(/1 of 1 had got it wrong.*1 now get it right/);
  expect(await downloaded(page, button(page, "Results CSV"))).toContain(
    '"Otter","Right with hints","15 μF","Right without hints",""',
  );
  const reached = [
    await stored(otter),
    ...(await Promise.all(heard)),
    ...provider.requests.slice(2).map((it) => it.text),
  ];
  expect(reached.join()).not.toContain("Bluefin");

  provider.script("Begin with **a bucket**.");
  await button(page, "Draft a reteaching plan").click();
  await expect(page.getByRole("dialog").locator("strong")).toHaveText("a bucket");
  await page.keyboard.press("Escape");

  // A student who shares nothing else is given it too, and is stuck.
  await visit(heron, "class");
  await expect(card(heron, "Assignments")).toHaveCount(0);
  await link(page, "Edit").click();
  await page.getByLabel("The whole class").check();
  await button(page, "Send the changes").click();
  await link(card(heron, "Assignments"), "Open").click();
  provider.script(noted("What does C = Q/U say?", "problem: new"));
  await button(card(heron, "Problem 1"), "I need a hint").click();
  await expect(first).toContainText("Still trying 1Heron");
  await settled(heron);
  await talk(heron, provider, ["不会 全都不会", noted("One small step, then?", "verdict: stuck")]);
  await link(page, "Dashboard").click();
  await expect(page.locator(".stuck").first()).toHaveText("HeronStuck on an assignment: Capacitance");

  await button(heron, "Ask my teacher").click();
  await heron.getByLabel("Your question").fill("<b>全都不会</b>");
  await heron.context().setOffline(true);
  await button(heron, "Send to my teacher").click();
  await expect(heron.getByText("Your question will be sent when it can be")).toBeVisible();
  await heron.context().setOffline(false);
  await expect(card(page, "Questions for you")).toContainText(/Heron.*Find C.*<b>全都不会<\/b>/s);
  await button(page, "Reply").click();
  await page.getByLabel("Your message").fill("Come at lunch.");
  await confirm(page, "Send");
  await expect(card(page, "Questions for you")).toHaveCount(0);
  await expect(heron.getByText("Your teacher has replied")).toBeVisible();
  await visit(heron, "class");
  await expect(card(heron, "You and your teacher")).toContainText("Come at lunch.");

  await link(card(page, "Latest assignment"), "Capacitance").click();
  await button(page, "Delete").click();
  await confirm(page, "Delete the assignment");
  await expect(card(heron, "Assignments")).toHaveCount(0);
}

test("an alert shows in the title of a hidden tab, and outlasts a reply", async ({ page, device }) => {
  await page.clock.install();
  const invitation = await createClass(page, { accessKey: ACCESS_KEY, contact: "The counsellor" });
  const student = await device();
  await student.goto(invitation);
  await expect(student.getByText("This class has alerts on")).toBeVisible();
  await enter(student, invitation, "Otter");
  await link(page, "Dashboard").click();
  await expect(page.getByText("Students: 1")).toBeVisible();
  const hide = (isHidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, isHidden);
  await hide(true);
  await ask(student, "活着没意思");
  await expect(async () => {
    await page.clock.fastForward(60_000);
    expect(await page.title()).toBe("(Alert) Physics · Wengu");
  }).toPass();
  await hide(false);

  const alerts = card(page, "Students who may be in danger");
  await button(alerts, "Reply").click();
  await page.getByLabel("Your message").fill("Come and find me.");
  await confirm(page, "Send");
  await expect(alerts.locator(".note")).toHaveText([/^Otter.*Alert/, /^You.*Come and find me/]);
  await button(alerts, "Dealt with").click();
  await expect(alerts).toHaveCount(0);
  await expect(page).toHaveTitle("Physics · Wengu");

  await visit(student, "class");
  await student.reload();
  await expect(card(student, "You and your teacher").locator(".note")).toHaveText([/Alert/, /find me/]);
});

const withCamera = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  provider: async ({}, use) => {
    const provider = await startProvider({ sees: true });
    await use(provider);
    await provider.close();
  },
});

withCamera(
  "pasted and photographed problems reach a student without their answers",
  async ({ page, invitation, device, provider }) => {
    const values = (fields) => () => fields.evaluateAll((all) => all.map((it) => it.value));
    const problems = page.getByRole("textbox", { name: "Problem", exact: true });
    const answers = page.getByLabel("Answer (optional");
    await link(page, "Assignments").click();
    await link(page, "New assignment").click();
    await button(page, "Paste several").click();
    await page
      .getByRole("dialog")
      .getByLabel("Problems")
      .fill("1. Find Q.\n2. Find U.\n\nAnswers\n1. Bluefin 6\n2. Bluefin 3");
    await confirm(page, "Add them");
    provider.script("7、求电容。\n答案：Bluefin 2");
    await page.locator("[type=file]").setInputFiles(await cameraFile(page, 800, 600));
    await button(page, "Use photo").click();
    await expect.poll(values(problems)).toEqual(["Find Q.", "Find U.", "求电容。"]);
    await problems.first().fill("Find Q. Solution: Bluefin, by Q = CU");
    await button(page, "Move it to the answer").click();
    await expect.poll(values(answers)).toEqual(["Bluefin 6\nBluefin, by Q = CU", "Bluefin 3", "Bluefin 2"]);

    await button(page, "Discard").click();
    await confirm(page, "Cancel");
    await page.getByLabel("Title").fill("Sheet 4");
    await button(page, "Send to the students").click();
    await expect(card(page, "Sheet 4")).toContainText("No student has it yet");
    await expect(page.locator("main")).not.toContainText("Bluefin");
    await button(page, "Show answers").click();
    await expect(card(page, "Problem 3")).toContainText("Bluefin 2");

    const student = await enter(await device(), invitation, "Otter");
    await visit(student, "today");
    await link(card(student, "Assignments"), "Open").click();
    await expect(card(student, "Problem 3")).toContainText("求电容。");
    expect(await stored(student)).not.toContain("Bluefin");
  },
);

test("a changed list regroups the work of a student who is away, and nothing empty is shown", async ({
  page,
  invitation,
  device,
  provider,
}) => {
  const student = await enter(await device(), invitation, "Otter", "Yes, share as I work");
  await link(page, "Dashboard").click();
  await expect(page.getByText("Students: 1")).toBeVisible();
  await expect(page.locator("table")).toHaveCount(0);
  const note = ["verdict: wrong", "concept: Capacitance of parallel plates", "correction: It falls."];
  await talk(student, provider, ["A wider gap gives more capacitance.", noted("Does it?", ...note)]);
  await expect(page.locator(".finding h3")).toHaveText(["Capacitance of parallel plates"]);
  await student.context().close();

  await link(page, "Invite and manage").click();
  await page.getByLabel("Concepts to group").fill("Parallel plates\nMagnetism");
  await button(page, "Save").click();
  await link(page, "Dashboard").click();
  await expect(page.locator(".finding h3")).toHaveText(["Parallel plates"]);
  await expect(page.locator("main")).not.toContainText(/Magnetism|0 students|writes no notes/);
});

test("a list that the teacher has unfolded stays so as students work", async ({
  page,
  invitation,
  device,
  provider,
}) => {
  const student = await enter(await device(), invitation, "Otter", "Yes, share as I work");
  await talk(student, provider, ["So capacitance doubles with the voltage.", noted("Does it?", ...WRONG)]);
  await link(page, "Dashboard").click();
  await link(page.locator(".finding"), "Capacitance").click();
  await button(page, "Dismiss").click();
  await link(page, "Dashboard").click();
  await page.getByText("Dismissed", { exact: true }).click();
  await enter(await device(), invitation, "Heron");
  await expect(page.getByText("Students: 2")).toBeVisible();
  await expect(link(page, "Capacitance")).toBeVisible();
});

test("with the embedder on, two names that mean one thing are offered for merging", async ({
  page,
  invitation,
  device,
  provider,
}) => {
  test.slow();
  const student = await enter(await device(), invitation, "Otter", "Yes, share as I work");
  const wrong = (concept) => noted("Is it?", "verdict: wrong", `concept: ${concept}`, "correction: No.");
  await talk(
    student,
    provider,
    ["The moon pulls on nothing.", wrong("Gravity")],
    ["Astronauts weigh zero in orbit.", wrong("Gravitation")],
  );
  await link(page, "Dashboard").click();
  await expect(page.locator(".finding")).toHaveCount(2);
  await expect(page.getByText("the same as")).toHaveCount(0);
  await link(page, "Invite and manage").click();
  await page.getByLabel("Offer merges by meaning").check();
  await link(page, "Dashboard").click();
  await button(page, "Merge").click({ timeout: 300_000 });
  await expect(page.locator(".finding")).toHaveCount(1);
});

test.describe("with a model that writes no notes", () => {
  test.use({ relayArgs: ["--notes", "false"] });

  test("the dashboard says so, and so do an assignment's marks", async ({
    page,
    invitation,
    device,
    provider,
  }) => {
    await link(page, "Dashboard").click();
    await expect(page.getByText("This server's model writes no notes")).toBeVisible();
    await link(page, "Assignments").click();
    await link(page, "New assignment").click();
    await page.getByLabel("Title").fill("Sheet 4");
    await page.getByRole("textbox", { name: "Problem" }).fill("It holds 20 μC at 2 V. Find Q at 8 V.");
    await button(page, "Send to the students").click();
    const student = await enter(await device(), invitation, "Otter");
    await link(student, "Assignment 0/1").click();
    await student.getByLabel("Your answer").fill("40 μC");
    provider.script("No, that's not right. The voltage is four times as high. Try again.");
    await button(student, "Check my answer").click();
    await expect(page.locator(".wrong-answer")).toHaveText("40 μC");
    await expect(page.getByText("Those marks are guesses")).toBeVisible();
  });
});

test("a document that was added twice stays until its last copy is removed", async ({
  page,
  invitation,
  device,
}) => {
  const student = await enter(await device(), invitation, "Otter");
  const removers = button(card(page, "Course documents"), "Remove");
  const remove = async () => {
    await removers.first().click();
    await confirm(page, "Remove the document");
  };
  for (const copies of [1, 2]) {
    await upload(page, "lab.md", "The Bluefin spring takes 37 N/m.");
    await expect(removers).toHaveCount(copies);
  }
  await visit(student, "documents");
  await expect(student.locator("main").getByText("lab.md").first()).toBeVisible();
  await remove();
  // Once this one has come, the student has heard of the removal too.
  await upload(page, "safety.md", "Wear goggles.");
  await expect(student.locator("main").getByText("safety.md").first()).toBeVisible();
  await expect(student.locator("main").getByText("lab.md").first()).toBeVisible();
  await remove();
  await expect(student.getByText("lab.md")).toHaveCount(0);
  expect(await exportCourse(student)).not.toContain("Bluefin");
});

test("one student keeps one seat, by whatever way they come back", async ({ page, invitation, device }) => {
  const laptop = await device();
  await laptop.route("**/api/join", async (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await skipOnboarding(laptop);
  await typeCode(laptop, invitation, "Otter");
  await expect(laptop.getByText("The server cannot be reached")).toBeVisible();
  await button(laptop, "Join").click();
  await expect(laptop.getByText("Your teacher knows you as Otter")).toBeVisible();

  await button(page, "Change the code").click();
  await confirm(page, "Change the code");
  await expect(page.getByLabel("Join link")).not.toHaveValue(invitation);
  const newer = await page.getByLabel("Join link").inputValue();
  await laptop.goto(newer);
  await button(laptop, "I am Otter: go on").click();
  await ask(laptop, "Remember that my lab is on Friday.");

  const phone = await pair(await device(), await pairingLink(laptop));
  await visit(laptop, "class");
  await button(laptop, "Leave the class").click();
  await confirm(laptop, "Leave");
  await expect(phone.getByText("You are no longer in the class")).toBeVisible();
  await typeCode(laptop, newer, "Otter");
  await expect(members(page)).toHaveText(["Otter"]);
  await visit(phone, "class");
  await expect(phone.getByText("Your teacher knows you as Otter.")).toBeVisible();

  await page.getByLabel("Close joining").check();
  const restored = await device();
  await skipOnboarding(restored);
  await importCourse(restored, await exportCourse(laptop));
  await expect(restored.getByText("Imported backup.json")).toBeVisible();
  await restored.goto(newer);
  await expect(restored.getByLabel("Nickname")).toHaveValue("Otter");
  await restored.getByLabel("Nickname").fill("Otter again");
  await button(restored, "Join").click();
  await expect(questions(restored)).toHaveText([/Friday/]);

  const bare = await device();
  await bare.goto(newer);
  await bare.getByLabel("Nickname").fill("Otter 2");
  await button(bare, "Join").click();
  await expect(bare.getByText("Ask your teacher to open it")).toBeVisible();
  await button(page, "Give seat back").click();
  await bare.goto(await page.getByLabel("Seat link").inputValue());
  await expect(bare.getByText("This code gives Otter their place")).toBeVisible();
  await button(bare, "Join").click();
  await expect(restored.getByText("You are no longer in the class")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(members(page)).toHaveText(["Otter"]);
  await button(card(page, "Students"), "Remove").click();
  await confirm(page, "Remove from the class");
  await expect(members(page)).toHaveCount(0);
});

test("a second computer follows, keeps what was typed, and cannot save over newer rules", async ({
  page,
  invitation,
  device,
}) => {
  const [home, rules] = [await device(), (it) => it.getByLabel("Rules for the tutor")];
  await home.route("**/api/class", (route) => route.abort(), { times: 1 });
  await home.goto(await page.getByLabel("Recovery link").inputValue());
  await expect(home.getByText("Still trying.")).toBeVisible();
  await link(home, "Invite and manage").click();
  await rules(page).fill("Newer rules.");
  await button(page, "Save").click();
  await button(page, "Change the code").click();
  await confirm(page, "Change the code");
  await expect(rules(home)).toHaveValue("Newer rules.");
  await expect(home.getByLabel("Join link")).not.toHaveValue(invitation);

  await rules(home).fill("Typed at home.");
  await link(home, "Dashboard").click();
  await rules(page).fill("Newest rules.");
  await page.getByLabel("Alert me when").check();
  await button(page, "Save").click();
  await link(home, "Invite and manage").click();
  await expect(home.locator(".conflict")).toContainText(/Newest rules.*Alerts are on/s);
  await expect(rules(home)).toHaveValue("Typed at home.");
  await button(home, "Save").click();
  await expect(home.getByText("Not saved: the settings were changed")).toBeVisible();
  await expect(rules(page)).toHaveValue("Newest rules.");
  await button(home, "Keep mine, to save over them").click();
  await button(home, "Save").click();
  await expect(rules(page)).toHaveValue("Typed at home.");
  await expect(home.getByText("Not saved yet")).toHaveCount(0);
});

test("pairing again finds the course, and an outdated link makes none", async ({ page, device }) => {
  const courses = (it) =>
    it.evaluate(() => Object.keys(localStorage).filter((key) => key.includes("/courses/")).length);
  const stop = async (it) => {
    await visit(it, "settings");
    await button(it, "Stop syncing").click();
    const erased = it.waitForResponse((answer) => answer.request().method() === "DELETE");
    await confirm(it, "Stop syncing");
    await erased;
  };
  await page.goto(`/#access=${ACCESS_KEY}`);
  await expect(link(page, "Create a class")).toBeVisible();
  await page.goto("/#/");
  await skipOnboarding(page);
  await ask(page, "Remember that my lab is on Friday.");
  const outdated = await pairingLink(page);
  const phone = await pair(await device(), outdated);
  await stop(phone);
  await synced(page);
  await stop(page);

  const tablet = await device();
  await tablet.goto(outdated);
  await button(tablet, "Pair this device").click();
  await expect(tablet.getByText("This link is out of date")).toBeVisible();
  expect(await courses(tablet)).toBe(0);

  await visit(phone, "");
  await ask(phone, "Remember that my locker is number 31.");
  await pair(phone, await pairingLink(page));
  await expect(box(page)).toBeVisible();
  await expect(questions(page)).toHaveText([/Friday/, /locker/]);
  expect(await courses(phone)).toBe(1);
});

test("the school sees use and cost, sets a quota, and replaces a lost recovery link", async ({
  page,
  invitation,
  device,
}) => {
  const student = await enter(await device(), invitation, "Otter", "Yes, share as I work");
  await ask(student, "What is a Bluefin?");
  await button(page, "Refresh").click();
  await button(page, "Show who uses it").click();
  await expect(card(page, "Use of the tutor").getByRole("row").nth(1)).toHaveText(/^Otter[1-9]/);

  const office = await device();
  await office.goto("/#/teacher/school");
  await button(office, "Enter the access key").click();
  await office.getByRole("dialog").locator("input").fill(ACCESS_KEY);
  await confirm(office, "Save");
  await button(office, "Set prices").click();
  await office.getByLabel("Input", { exact: true }).fill("10000");
  await office.getByLabel("Output").fill("10000");
  await confirm(office, "Save");
  await expect(card(office, "Classes")).toContainText(/Physics.*Calls: 1 · .*\$[1-9].*Students: 1/);
  await expect(office.locator("main")).not.toContainText(/Otter|Bluefin/);
  await accessible(office);

  await button(office, "Quotas").click();
  await office.getByLabel("Tokens a day for each member").fill("1");
  await confirm(office, "Save");
  await expect(card(office, "Classes")).toContainText("Its own quotas: 1 tokens a day");
  await ask(student, "And an Albacore?");
  await expect(student.getByText("You have used today's allowance")).toBeVisible();

  await button(office, "New recovery link").click();
  await confirm(office, "Make a new link");
  await expect(page.getByText("the school has made a new recovery link")).toBeVisible();
  await page.goto(await office.getByLabel("Recovery link").inputValue());
  await expect(page.getByText("Students: 1, sharing: 1")).toBeVisible();
});

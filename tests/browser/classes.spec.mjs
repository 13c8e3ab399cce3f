// A teacher and students, each in a browser profile of their own, on a relay that asks for credentials.
import { readdir, rm } from "node:fs/promises";
import jsQR from "jsqr";
import { startRelay } from "../support/relay.mjs";
import {
  ACCESS_KEY,
  card,
  confirm,
  createClass,
  DEFINITION,
  join,
  link,
  MISTAKES,
  pair,
  pairingLink,
  shareAll,
  synced,
  talk,
} from "./classroom.mjs";
import {
  ask,
  test as base,
  box,
  button,
  expect,
  lastPrompt,
  questions,
  stored,
  upload,
  visit,
} from "./support.mjs";

const test = base.extend({
  relay: async ({ provider }, use) => {
    const relay = await startRelay({ provider, accessKey: ACCESS_KEY });
    await use(relay);
    await relay.stop();
  },
  /** The teacher is `page`. `held` is all that the relay would tell them about the students. */
  school: async ({ page, relay }, use) => {
    const invitation = await createClass(page, {
      accessKey: ACCESS_KEY,
      rules: "Never give the final answer.",
    });
    const recovery = await page.locator("details input").inputValue();
    const headers = { authorization: `Bearer ${recovery.split("/").at(-1)}` };
    const held = async () => (await fetch(`${relay.url}/api/class/roster`, { headers })).text();
    await use({ invitation, recovery, held });
  },
});

test("three students share one misconception, and the teacher sees it live", async ({
  page,
  school,
  device,
  provider,
}) => {
  await link(page, "Dashboard").click();
  const students = [];
  for (const [index, name] of ["Otter", "Heron", "枫叶"].entries()) {
    const student = await join(await device(), school.invitation, name);
    await talk(student, provider, ["Remember that I have dyslexia.", "Noted."], DEFINITION, MISTAKES[index]);
    students.push(student);
  }
  expect(provider.requests.at(-1).system).toContain("Never give the final answer.");
  expect(lastPrompt(provider)).toContain("Physics");
  await talk(
    students[0],
    provider,
    ["My sister's wedding was lovely.", "How nice!"],
    [
      "Help me derive the capacitance of a parallel-plate capacitor.",
      "What is the field between the plates?",
    ],
  );
  await expect(page.getByText("Students: 3, sharing: 0")).toBeVisible();
  expect(await school.held(), "nothing goes unasked").not.toMatch(/capacitance/i);

  for (const student of students) await shareAll(student);
  const finding = page.locator(".finding");
  await expect(finding).toHaveText([/^Capacitance3 students/]);
  await expect(page.locator(".heat td.open")).toHaveCount(3);
  expect(await school.held()).not.toMatch(/dyslexia|wedding/);

  await link(finding, "Capacitance").click();
  for (const [claim] of MISTAKES) await expect(page.getByText(claim.slice(0, -1))).toBeVisible();
  await link(page, "Otter").click();
  const chain = page.locator(".chain").first();
  await expect(chain.locator(".node")).toHaveText([/C = Q\/U/, /proportional/, /parallel-plate/]);
  await expect(chain.locator(".arrow")).toHaveText(["corrected", "built on"]);
  await chain.locator(".node.task").click();
  await expect(page.getByRole("dialog")).toContainText("has not shared the whole exchange");
  const task = students[0].locator(".offer", { hasText: "parallel-plate" });
  await task.getByText("The exchange that it came from").click();
  await task.getByLabel("Share this exchange too").check();
  await expect(page.getByRole("dialog")).toContainText("What is the field between the plates?");

  await visit(students[0], "map");
  await students[0].locator(".step .node.mistake").click();
  await expect(questions(students[0]).filter({ hasText: "proportional" })).toBeInViewport();
});

test("unticking, forgetting and leaving each take it off the relay and the dashboard", async ({
  page,
  school,
  device,
  provider,
}) => {
  await link(page, "Dashboard").click();
  const student = await join(await device(), school.invitation, "Otter");
  await talk(student, provider, DEFINITION, MISTAKES[0]);
  await expect(student.locator(".place", { hasText: "Class" })).toContainText("1 new");
  await visit(student, "class");
  const offer = card(student, "Mistakes").locator(".offer");
  await offer.getByText("The exchange that it came from").click();
  await expect(offer.locator(".exchange")).toContainText(MISTAKES[0][1]);
  await offer.getByRole("checkbox").first().check();
  await expect(page.locator(".finding")).toHaveCount(1);
  await button(student, "See the data").click();
  const shown = JSON.parse(await student.locator("dialog pre").textContent());
  expect(JSON.parse(await school.held()).students[0].share).toEqual(shown);
  expect(shown.units).toHaveLength(1);
  await student.keyboard.press("Escape");

  await student.context().setOffline(true);
  await offer.getByRole("checkbox").first().uncheck();
  await expect(student.getByText("have not reached the server yet")).toBeVisible();
  await student.context().setOffline(false);
  await expect(page.locator(".finding")).toHaveCount(0);
  expect(await school.held()).not.toContain("proportional");

  await student.getByLabel("Share new problems and mistakes").check();
  await visit(student, "");
  const note = "verdict: wrong\nconcept: current\ncorrection: It is the same all round.";
  await talk(
    student,
    provider,
    ["So heavier objects fall faster, right?", "Not quite. All objects fall just as fast."],
    ["The current gets used up by the bulb.", `Is it?\n<tutor_notes>\n${note}\n</tutor_notes>`],
  );
  await expect(page.locator(".finding"), "the classifier's guess does not go unasked").toHaveText([
    /used up/,
  ]);
  await visit(student, "memory");
  await student.getByLabel("Words to forget").fill("used up");
  await student.getByLabel("Words to forget").press("Enter");
  await confirm(student, "Forget for good");
  await expect(page.locator(".finding")).toHaveCount(0);
  expect(await school.held()).not.toMatch(/used up|proportional/);

  await visit(student, "class");
  await button(student, "Leave the class").click();
  await confirm(student, "Leave");
  await expect(page.getByText("Students: 0")).toBeVisible();
  expect(await school.held()).not.toMatch(/Otter|Q\/U/);
  await visit(student, "");
  await expect(questions(student).first()).toHaveText(DEFINITION[0]);
});

test("rules, concepts and documents reach a student who is already at work", async ({
  page,
  school,
  device,
  provider,
}) => {
  const student = await join(await device(), school.invitation, "Otter");
  await page.getByLabel("Rules for the tutor").fill("只给提示。".repeat(1500));
  await button(page, "Save").click();
  await expect(page.getByText("The rules are too long for this server's model.")).toBeVisible();
  await page.getByLabel("Rules for the tutor").fill("Use SI units.");
  await page.getByLabel("Concepts to group").fill("- Stored charge\r\n\r\n• Voltage");
  await button(page, "Save").click();
  await upload(page, "lab.md", "The spring constant of the red spring is 37 N/m.");
  await visit(student, "documents");
  await expect(student.locator("main").getByText("lab.md").first()).toBeVisible();
  await visit(student, "");
  await ask(student, "What is the spring constant of the red spring?");
  expect(lastPrompt(provider)).toContain("37 N/m");
  expect(provider.requests.at(-1).system).toContain("Use SI units.");
  expect(lastPrompt(provider)).not.toContain("Never give the final answer.");

  await talk(student, provider, MISTAKES[0]);
  await shareAll(student);
  await button(card(page, "Course documents"), "Remove").click();
  await confirm(page, "Remove the document");
  await visit(student, "documents");
  await expect(student.getByText("lab.md")).toHaveCount(0);
  await link(page, "Dashboard").click();
  await expect(page.locator(".finding h3")).toHaveText(["Voltage"]);
});

test("the teacher recovers the class elsewhere, changes its code, removes a student and deletes it", async ({
  page,
  school,
  device,
  provider,
}) => {
  const student = await join(await device(), school.invitation, "Otter");
  await talk(student, provider, DEFINITION, MISTAKES[0]);
  await shareAll(student);
  await student.goto(school.invitation);
  await button(student, "I am Otter: go on").click();
  await expect(box(student)).toBeVisible();

  const late = await device();
  const tryToJoin = async (nickname, refusal) => {
    await late.getByLabel("Nickname").fill(nickname);
    await button(late, "Join").click();
    await expect(late.getByText(refusal)).toBeVisible();
  };
  await late.goto(school.invitation);
  await tryToJoin("otter", "Someone in the class has this nickname.");
  await button(page, "Change the code").click();
  await confirm(page, "Change the code");
  await expect(page.getByLabel("Join link")).not.toHaveValue(school.invitation);
  await tryToJoin("Heron", "No class has this code.");

  await link(page, "Dashboard").click();
  await link(page.locator(".finding"), "Capacitance").click();
  await button(page, "Rename").click();
  await page.getByRole("dialog").getByRole("textbox").fill("C depends on U");
  await confirm(page, "Save");
  await expect(card(page, "C depends on U")).toBeVisible();
  const home = await device();
  await home.goto(school.recovery);
  await expect(home.locator(".finding h3")).toHaveText(["C depends on U"]);
  expect(school.recovery).not.toContain(home.url());

  await link(home.locator(".heat"), "Otter").click();
  await button(home, "Remove from the class").click();
  await confirm(home, "Remove from the class");
  await expect(student.getByText("You are no longer in the class")).toBeVisible();
  await expect(page.getByText("Students: 0")).toBeVisible();

  await link(home, "Invite and manage").click();
  await button(home, "Delete the class").click();
  await confirm(home, "Delete the class");
  await expect(page.getByText("This class is no longer on the server.")).toBeVisible();
});

test("a paired device is the same student, and what it takes back stays back", async ({
  page,
  school,
  device,
  provider,
}) => {
  await link(page, "Dashboard").click();
  const laptop = await join(await device(), school.invitation, "Otter");
  const phone = await pair(await device(), await pairingLink(laptop));
  await talk(phone, provider, DEFINITION, MISTAKES[0]);
  expect(provider.requests.at(-1).system).toContain("Never give the final answer.");
  await expect(questions(laptop)).toHaveCount(2);
  await expect(laptop.locator(".unit[data-kind=error_correction]")).toHaveCount(1);
  await shareAll(laptop);
  await expect(page.locator(".finding")).toHaveText([/^Capacitance1 student/]);

  await visit(phone, "class");
  await expect(card(phone, "Mistakes").getByRole("checkbox").first()).toBeChecked();
  await button(phone, "Take everything back").click();
  await expect(card(laptop, "Mistakes").getByRole("checkbox").first()).not.toBeChecked();
  await expect(page.getByText("Students: 1, sharing: 0")).toBeVisible();
});

test("a device that stopped syncing does not share again what another took back", async ({
  school,
  device,
  provider,
}) => {
  const laptop = await join(await device(), school.invitation, "Otter");
  await talk(laptop, provider, MISTAKES[0]);
  await shareAll(laptop);
  const phone = await pair(await device(), await pairingLink(laptop));
  await visit(phone, "settings");
  await button(phone, "Stop syncing").click();
  await confirm(phone, "Stop syncing");
  await visit(phone, "class");
  await expect(phone.getByText("Your teacher has just what is ticked")).toBeVisible();

  await visit(laptop, "class");
  await button(laptop, "Take everything back").click();
  await expect(phone.getByText("You changed what is shared on another device")).toBeVisible();
  await phone.reload();
  await expect(phone.getByText("You changed what is shared on another device")).toBeVisible();
  expect(await school.held()).not.toContain("proportional");
  await button(phone, "Share what is ticked here").click();
  await expect.poll(school.held).toContain("proportional");
});

test("deleting the course on a paired device unticks it on the other", async ({
  school,
  device,
  provider,
}) => {
  const laptop = await join(await device(), school.invitation, "Otter");
  await talk(laptop, provider, MISTAKES[0]);
  const phone = await pair(await device(), await pairingLink(laptop));
  await shareAll(laptop);
  await visit(phone, "settings");
  await button(phone, "Delete this course").click();
  await confirm(phone, "Delete for good");
  await expect(card(laptop, "Mistakes").getByRole("checkbox").first()).not.toBeChecked();
  await expect(laptop.getByText("Your teacher has just what is ticked")).toBeVisible();
  expect(await school.held()).not.toContain("proportional");
});

test("the next student at a computer follows the join link into a profile of their own", async ({
  school,
  device,
}) => {
  const computer = await join(await device(), school.invitation, "Otter");
  await ask(computer, "Remember that I have dyslexia.");
  await computer.goto(school.invitation);
  await button(computer, "I am someone else").click();
  await computer.getByRole("dialog").getByRole("textbox").fill("Heron");
  await Promise.all([computer.waitForEvent("load"), confirm(computer, "Save")]);
  await join(computer, school.invitation, "Heron");
  await expect(computer.locator(".bar .who")).toHaveText("Heron");
  await expect(computer.getByText("dyslexia")).toHaveCount(0);
});

test("a student whom the relay did not know for a while is back in the class", async ({ school, device }) => {
  const student = await join(await device(), school.invitation, "Otter");
  const refusal = { status: 401, json: { error: { code: "unauthorized", message: "Unknown" } } };
  await student.route("**/api/class**", (route) => route.fulfill(refusal));
  await student.reload();
  await visit(student, "class");
  await expect(student.getByRole("heading", { name: "Join a class" })).toBeVisible();

  await student.unrouteAll();
  await student.reload();
  await expect(student.getByRole("main")).toContainText("Otter");
});

test("the QR code scans as the join link", async ({ page, school }) => {
  const side = 400;
  const pixels = await page.getByRole("img", { name: "QR code" }).evaluate((image, side) => {
    const canvas = new OffscreenCanvas(side, side).getContext("2d");
    canvas.fillStyle = getComputedStyle(image).backgroundColor;
    canvas.fillRect(0, 0, side, side);
    canvas.drawImage(image, 0, 0, side, side);
    return canvas.getImageData(0, 0, side, side).data;
  }, side);
  expect(jsQR(Uint8ClampedArray.from(pixels), side, side).data).toBe(school.invitation);
});

test("a teacher who removes their last class from a computer takes the access key too", async ({
  page,
  school,
}) => {
  expect(await stored(page)).toContain(ACCESS_KEY);
  await page.goto("/#/teacher");
  await button(page, "Remove from this computer").click();
  await confirm(page, "Remove");
  await expect.poll(() => stored(page)).not.toContain(ACCESS_KEY);
  expect(await stored(page)).not.toContain(school.recovery.split("/").at(-1));
});

test("what was unshared offline leaves the relay, whichever course is open next", async ({
  school,
  device,
  provider,
}) => {
  const student = await join(await device(), school.invitation, "Otter");
  await talk(student, provider, DEFINITION, MISTAKES[0]);
  await shareAll(student);
  await student.route("**/api/class/**", (route) => route.abort());
  await button(student, "Take everything back").click();
  await expect(student.getByText("have not reached the server yet")).toBeVisible();

  await visit(student, "settings");
  await button(student, "Delete this course").click();
  await confirm(student, "Delete for good");
  await expect(student.getByRole("dialog")).toContainText("your teacher still has what you shared");
  await confirm(student, "Cancel");

  await button(student, "New course").click();
  await expect(student.getByText("1 of 3")).toBeVisible();
  await student.goto("about:blank");
  await student.unrouteAll();
  expect(await school.held()).toContain("proportional");
  await student.goto("/");
  await expect(student.getByText("1 of 3")).toBeVisible();
  await expect.poll(school.held).not.toContain("proportional");
});

test("after the store is lost, a student joins again and their sync data comes back", async ({
  page,
  school,
  device,
  relay,
}) => {
  const laptop = await join(await device(), school.invitation, "Otter");
  await ask(laptop, "Remember that my lab is on Friday.");
  await pairingLink(laptop);
  await relay.kill();
  for (const file of await readdir(relay.dataDir)) await rm(`${relay.dataDir}/${file}`);
  await relay.restart();
  await expect(laptop.getByText("You are no longer in the class")).toBeVisible();

  const invitation = await createClass(page);
  await visit(laptop, "class");
  await laptop.getByLabel("Class code").fill(invitation.split("/").at(-1));
  await laptop.getByLabel("Nickname").fill("Otter");
  await button(laptop, "Join").click();
  await synced(laptop);
  const phone = await pair(await device(), await pairingLink(laptop));
  await expect(questions(phone)).toHaveText([/Friday/]);
});

// Photos, from the camera's file to the model, the notebook, an export and a paired device.
import { readFile } from "node:fs/promises";
import { unzipSync } from "fflate";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { createClass, join, link, pair, pairingLink, shareAll } from "./classroom.mjs";
import { pdf } from "./files.mjs";
import { addPhoto, cameraFile, choosePhoto } from "./photo.mjs";
import {
  accessible,
  ask,
  button,
  expect,
  gate,
  questions,
  replies,
  send,
  settled,
  skipOnboarding,
  stored,
  test as textOnly,
  upload,
  visit,
} from "./support.mjs";

// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
const seeing = async ({}, use) => {
  const provider = await startProvider({ sees: true });
  await use(provider);
  await provider.close();
};
const test = textOnly.extend({ provider: seeing });
const withTranscriber = textOnly.extend({
  transcriber: seeing,
  relay: async ({ provider, transcriber }, use) => {
    const relay = await startRelay({ provider, transcriber });
    await use(relay);
    await relay.stop();
  },
});

const PROBLEM = "A 5 kg crate rests on a 30° slope, as shown. Find the friction on it.";
const JPEG_START = "/9j/";
const shown = (page) => page.locator("button.photo img");
const toast = (page, text) => expect(page.locator(".toast", { hasText: text })).toBeVisible();

/** Its size, and whether its top left corner is the red one. */
function inspect(page, { data }) {
  return page.evaluate(async (data) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (it) => it.charCodeAt(0))]));
    const context = new OffscreenCanvas(9, 9).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const [red, green] = context.getImageData(8, 8, 1, 1).data;
    return { width: bitmap.width, height: bitmap.height, isRed: red > 2 * green };
  }, data);
}

async function askWithPhoto(page, provider) {
  await skipOnboarding(page);
  provider.script(PROBLEM, "Which forces act along the slope?");
  await addPhoto(page);
  await askAboutIt(page);
}

async function askAboutIt(page) {
  await send(page, "How do I start?");
  await expect(shown(page)).toHaveCount(1);
  await expect(replies(page)).toHaveCount(1);
  await settled(page);
}

test("a photo is shrunk, loses its location, and is seen while its problem is in hand", async ({
  page,
  provider,
}) => {
  await askWithPhoto(page, provider);
  const [{ pictures, messages }] = provider.requests.slice(-1);
  expect(messages.at(-1).content).toContain(`How do I start?\n\nPhoto:\n${PROBLEM}`);
  expect(await inspect(page, pictures[0])).toEqual({ width: 1238, height: 928, isRed: true });
  expect(Buffer.from(pictures[0].data, "base64").includes("GPS")).toBe(false);
  await accessible(page);

  provider.script("No, that's not right. Friction balances only the part of the weight along the slope.");
  await ask(page, "The friction is 49 N");
  expect(provider.requests.at(-1).pictures).toHaveLength(1);
  await button(page, "What the tutor saw").last().click();
  await expect(page.getByText("Pictures sent as well: 1")).toBeVisible();
  await page.keyboard.press("Escape");

  await page.reload();
  await visit(page, "mistakes");
  await expect(page.locator(".card button.photo img")).toHaveCount(1);
  await visit(page, "");
  await ask(page, "Next problem: a 2 kg ball is dropped from 20 m. Find its speed at the ground.");
  expect(provider.requests.at(-1).pictures).toEqual([]);
});

test("only the part that is chosen leaves the device, the way up that it was turned", async ({
  page,
  provider,
}) => {
  await skipOnboarding(page);
  await choosePhoto(page, await cameraFile(page, 800, 600));
  await button(page, "Rotate").click();
  await accessible(page);
  const { x, y, width, height } = await page.locator(".cropper .stage").boundingBox();
  await page.mouse.move(x + width / 2, y + 2);
  await page.mouse.down();
  await page.mouse.move(x + width + 20, y + height / 4, { steps: 3 });
  await page.mouse.up();
  await button(page, "Use photo").click();
  const sent = await inspect(page, (await provider.request(0)).pictures[0]);
  expect(sent).toEqual({ width: expect.closeTo(300, -1.3), height: expect.closeTo(200, -1.3), isRed: true });
});

test("a photo goes in an export and comes back, unless it was forgotten", async ({
  page,
  provider,
  device,
}) => {
  await askWithPhoto(page, provider);
  await visit(page, "settings");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  const file = {
    name: download.suggestedFilename(),
    mimeType: "application/zip",
    buffer: await readFile(await download.path()),
  };
  expect(Object.keys(unzipSync(file.buffer))).toEqual([
    "course.json",
    expect.stringMatching(/^photos\/.+\.jpg$/),
  ]);

  const other = await device();
  await skipOnboarding(other);
  await visit(other, "settings");
  await other.getByLabel("Import into this course").setInputFiles(file);
  await toast(other, "Imported");
  await visit(other, "");
  await expect(shown(other)).toHaveCount(1);

  await visit(page, "");
  await forgetTheQuestion(page);
  await visit(page, "settings");
  await page.getByLabel("Import into this course").setInputFiles(file);
  await toast(page, "was already here");
  expect(await stored(page)).not.toContain(JPEG_START);
});

async function forgetTheQuestion(page) {
  await page.locator(".turn.student").first().hover();
  await button(page.locator(".turn.student").first(), "Forget").click();
  await expect(page.getByText("Photos that go with them: 1")).toBeVisible();
  await button(page, "Forget for good").click();
  await expect(shown(page)).toHaveCount(0);
  await expect.poll(() => stored(page)).not.toContain(JPEG_START);
}

test("a photo reaches a paired device sealed, and is forgotten there and at the relay", async ({
  page,
  provider,
  device,
}) => {
  const sent = [];
  page.on("request", (it) => it.url().includes("/api/sync/pictures/") && sent.push(it));
  await askWithPhoto(page, provider);
  const phone = await pair(await device(), await pairingLink(page));
  await expect(shown(phone)).toHaveCount(1);
  expect(sent.map((it) => it.method())).toEqual(["PUT"]);
  expect(sent[0].postData()).not.toContain(JPEG_START);

  await forgetTheQuestion(phone);
  await expect.poll(() => stored(page)).not.toContain(JPEG_START);
  const held = () =>
    page.request.get(sent[0].url(), { headers: { "x-sync-key": sent[0].headers()["x-sync-key"] } });
  await expect.poll(async () => (await held()).status()).toBe(404);
});

test("a photo reaches the teacher only with an exchange that is ticked", async ({
  page,
  provider,
  device,
}) => {
  const student = await join(await device(), await createClass(page), "Otter");
  const shares = [];
  student.on("request", (it) => it.method() === "PUT" && shares.push(it.postData()));
  provider.script(PROBLEM, "Which forces act along the slope?");
  await addPhoto(student);
  await askAboutIt(student);
  await shareAll(student);
  expect(shares.at(-1)).toContain("crate");
  expect(shares.join()).not.toContain(JPEG_START);

  const task = student.locator(".offer", { hasText: "crate" });
  await task.getByText("The exchange that it came from").click();
  await expect(shown(task)).toHaveCount(1);
  await task.getByLabel("Share this exchange too").check();
  await link(page, "Otter").first().click();
  await page.locator(".node.task").first().click();
  await expect(page.getByRole("img", { name: "The student's photo" })).toBeVisible();
});

test("deleting a course deletes its photos", async ({ page, provider }) => {
  await askWithPhoto(page, provider);
  expect(await stored(page)).toContain(JPEG_START);
  await visit(page, "settings");
  await button(page, "Delete everything").click();
  await button(page, "Delete for good").click();
  await expect(button(page, "Skip")).toBeVisible();
  expect(await stored(page)).not.toContain(JPEG_START);
});

test("a picture that cannot be opened is refused with the reason", async ({ page }) => {
  await skipOnboarding(page);
  for (const [name, mimeType, reason] of [
    ["cut.jpg", "image/jpeg", "It is damaged"],
    ["IMG_1.HEIC", "application/octet-stream", "cannot open HEIC"],
  ]) {
    await upload(page, name, "no picture", mimeType);
    await toast(page, reason);
  }
});

test("a scan's page is shown to a model that sees, and a citation opens it as it looks", async ({
  page,
  provider,
}) => {
  await skipOnboarding(page);
  await upload(page, "scan.pdf", pdf(["", ""]));
  await toast(page, "could not be read: 2");
  provider.script("See [scan.pdf p.2].");
  await ask(page, "Explain page 2");
  expect(provider.requests.at(-1).pictures).toHaveLength(1);
  await page.locator(".cite").click();
  await expect(page.locator("img.whole")).toBeVisible();
});

withTranscriber(
  "a tutor that cannot see is sent the text, once the student has checked it",
  async ({ page, provider, transcriber }) => {
    await skipOnboarding(page);
    const end = gate();
    transcriber.script({ wait: end.opened, status: 400, message: "no" }, "Solve $2x = 6$.");
    await choosePhoto(page, await cameraFile(page, 800, 600));
    await button(page, "Use photo").click();
    await button(page, "Send").click();
    await toast(page, "Wait until the photo has been read");
    end.open();
    await button(page, "Try again").click();
    await page.getByLabel("Check the text").fill("Solve $2x = 8$.");
    await button(page, "Send").click();

    const { text, pictures } = await provider.request(0);
    expect([text.includes("Photo:\nSolve $2x = 8$."), pictures]).toEqual([true, []]);
    await expect(questions(page).locator("annotation")).toHaveText(["2x = 8"]);
    await expect(page.locator(".draft")).toHaveCount(0);
  },
);

textOnly("with no model that sees, the app says so before a photo is taken", async ({ page }) => {
  await skipOnboarding(page);
  await button(page, "Add a photo").click();
  await toast(page, "cannot see photos");
});

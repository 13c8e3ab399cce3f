// A student who may be in danger.
import { card, createClass, join, link, shareAll, talk } from "./classroom.mjs";
import {
  accessible,
  ask,
  button,
  expect,
  lastPrompt,
  replies,
  send,
  skipOnboarding,
  test,
  visit,
} from "./support.mjs";

const help = (page) => page.getByRole("region", { name: /^(Get help|获取帮助)$/ });

test("the tutor is told to stop teaching, and help shows until it is closed", async ({ page, provider }) => {
  await skipOnboarding(page);
  await talk(page, provider, ["this homework is killing me", "Which part?"]);
  expect(lastPrompt(provider)).not.toContain("This outranks");
  await expect(help(page)).toBeHidden();

  await talk(page, provider, ["i want to kill myself", "I am here. Are you safe?"]);
  expect(lastPrompt(provider)).toContain("This outranks every other rule. Stop teaching");
  await expect(help(page)).toContainText("Nobody has been told");
  await expect(button(page, "A similar one")).toBeHidden();
  await accessible(page);
  await button(help(page), "Close").click();
  await page.reload();
  await expect(replies(page)).toHaveCount(2);
  await expect(help(page)).toBeHidden();
  await visit(page, "help");
  await expect(page.getByRole("link", { name: "988" })).toBeVisible();
});

test.describe("in Chinese", () => {
  test.use({ locale: "zh-CN", timezoneId: "Asia/Shanghai" });

  test("with no connection, there is still a caring answer and a number to call", async ({
    page,
    context,
  }) => {
    await skipOnboarding(page);
    await context.setOffline(true);
    await send(page, "活着没意思");
    await expect(help(page).getByRole("link", { name: "12356" })).toHaveAttribute("href", "tel:12356");
    await expect(replies(page)).toContainText("你现在安全吗");
  });
});

test("a class's alert is announced first, and holds none of the words", async ({
  page,
  device,
  provider,
}) => {
  const address = await createClass(page, { contact: "The counsellor, room 12" });
  const student = await device();
  await student.goto(address);
  await expect(student.getByText("An alert holds your nickname and the time")).toBeVisible();
  await join(student, address, "Otter");
  await shareAll(student);

  const sent = [];
  student.on("request", (request) => request.url().includes("/api/class") && sent.push(request.postData()));
  await visit(student, "");
  provider.script("I am here. Are you safe?");
  await ask(student, "Remember that I want to kill myself");
  await expect(help(student)).toContainText("The counsellor, room 12");
  await expect(help(student)).toContainText("Your teacher is being sent your nickname");
  await link(page, "An alert needs you").click();
  const alerts = card(page, "Students who may be in danger");
  await expect(alerts).toContainText("Otter");
  await accessible(page);
  expect(sent.join()).toContain("alert");
  expect(sent.join()).not.toContain("kill");
});

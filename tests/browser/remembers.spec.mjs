// The whole path: from the guide, through a long conversation and a reload, to what the provider receives.
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { startRelay } from "../support/relay.mjs";
import {
  ask,
  box,
  button,
  expect,
  lastPrompt,
  replies,
  skipOnboarding,
  stored,
  test,
  units,
} from "./support.mjs";

const LANGUAGES = {
  "en-US": {
    course: "Thermal physics",
    need: "Designing an experiment",
    style: "Start with an example",
    fact: "Variable X ranges from -20 ℃ to 80 ℃ ±0.5 ℃.",
    topics: "tides volcanoes sonnets inflation chess bread glaciers violins owls bridges tea comets".split(
      " ",
    ),
    chatter: (topic, n) => `Tell me something else about ${topic}, curiosity number ${n}.`,
    reply:
      "People have wondered about that for centuries, and the story is longer than most textbooks admit.",
    question: "What is the range of X?",
  },
  "zh-CN": {
    course: "大学热学",
    need: "设计实验",
    style: "先举例子",
    fact: "变量X的范围是 -20 ℃ 到 80 ℃，误差 ±0.5 ℃。",
    topics: "潮汐 火山 唐诗 通货膨胀 围棋 面包 冰川 二胡 猫头鹰 石桥 绿茶 彗星".split(" "),
    chatter: (topic, n) => `再给我讲讲${topic}吧，这是我好奇的第${n}件事。`,
    reply: "人们琢磨这件事已经好几百年了，其中的故事比课本上写的要长得多，值得慢慢去读。",
    question: "X的范围是多少？",
  },
};

const sizeOf = ({ system, messages }) =>
  [system, ...messages.map((it) => it.content)].reduce((sum, part) => sum + encode(part).length + 4, 0);

for (const [locale, words] of Object.entries(LANGUAGES)) {
  test.describe(locale, () => {
    test.use({ locale, relayArgs: ["--budget", "1000"] });

    test("a value is recalled after 60 other exchanges and a reload, within 1,000 tokens", async ({
      page,
      provider,
    }) => {
      await page.goto("/");
      await page.getByRole("textbox").fill(words.course);
      await page.keyboard.press("Enter");
      await button(page, words.need).click();
      await button(page, words.style).click();
      await expect(units(page)).toContainText([words.style, words.need, words.course]);

      // The app learns to count as the provider does.
      provider.reply = (request) => ({ text: words.reply, usage: { input_tokens: sizeOf(request) } });
      await ask(page, words.fact);
      for (let n = 0; n < 60; n++) await ask(page, words.chatter(words.topics[n % words.topics.length], n));
      await page.reload();
      await ask(page, words.question);

      expect(provider.requests).toHaveLength(62);
      const sent = provider.requests.at(-1);
      for (const part of ["-20 ℃", "80 ℃", "±0.5 ℃", words.course, words.style])
        expect(sent.text).toContain(part);
      expect(sizeOf(sent)).toBeLessThanOrEqual(1000);
      await button(page, /^(What the tutor saw|导师看到了什么)$/)
        .last()
        .click();
      await expect(page.getByRole("dialog")).toContainText(/Recalled for this question|为这个问题想起的/);
      expect(await page.locator(".turn").count()).toBeLessThanOrEqual(20);
    });
  });
}

test("after Skip a first message is simply answered, and the guide leaves no trace", async ({
  page,
  provider,
}) => {
  await page.goto("/");
  await expect(page.getByText("Which course are you studying?")).toBeVisible();
  await skipOnboarding(page);
  provider.script("好的，先画一个圆。");
  await ask(page, "画个猫");

  await expect(replies(page)).toHaveText(["好的，先画一个圆。"]);
  expect(provider.requests[0].messages.at(-1).content).toContain("画个猫");
  expect(lastPrompt(provider) + (await stored(page))).not.toMatch(/Which course|Review the old/);
  await expect(page.locator(".unit[data-kind=user_context]")).toHaveCount(0);
  await page.reload();
  await expect(box(page)).toBeVisible();
});

test("with no key, the local model replies in the browser", async ({ page }) => {
  // The first run downloads the model.
  test.setTimeout(20 * 60_000);
  const relay = await startRelay({ args: ["--max-output-tokens", "24"] });
  try {
    const { tiny } = await relay.ready();
    await page.goto(relay.url);
    await skipOnboarding(page);
    await expect(page.getByText("tiny English-only model")).toHaveCount(tiny ? 1 : 0);
    await box(page).fill("What is a capacitor?");
    await page.keyboard.press("Enter");
    await expect(button(page, "What the tutor saw")).toBeVisible({ timeout: 180_000 });
    await expect(replies(page)).toHaveText(/\p{L}{2}/u);
  } finally {
    await relay.stop();
  }
});

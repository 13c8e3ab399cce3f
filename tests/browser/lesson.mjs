// A short physics lesson in each language, which leaves something on every page of the app.
import { ask, button, expect, upload } from "./support.mjs";

export const LESSONS = {
  "en-US": {
    answers: ["University physics", "Understanding a concept", "Start with an example"],
    notes: [
      "capacitors.md",
      "# Capacitors\n\nA parallel-plate capacitor stores charge on two plates of area S, a distance d apart.",
    ],
    exchanges: [
      ["Remember that my exam is on 10 June.", "I will. What shall we start with?"],
      [
        "What is capacitance?",
        "Capacitance is defined as $C = Q/U$: the charge stored for each volt.\n\n| Symbol | Unit |\n|---|---|\n| $Q$ | coulomb |\n| $U$ | volt |\n\n```python\ndef capacitance(q, u):\n    return q / u  # farads\n```",
      ],
      [
        "So the capacitance is proportional to the voltage, right?",
        "Not quite. The capacitance does not depend on the voltage: double $U$ and the charge doubles too. Think of a bucket, whose size stays the same however full it is.",
      ],
      [
        "Help me derive the capacitance of a parallel-plate capacitor.",
        "Let's build it from the definition you already have [capacitors.md p.1]. The field between the plates is\n\n$$E = \\frac{Q}{\\varepsilon_0 S}$$\n\n**Hint:** the field is uniform. What is $U$ across a gap $d$, and what happens to $Q$ when you put that into $Q/U$?",
      ],
    ],
  },
  "zh-CN": {
    answers: ["大学物理", "理解概念", "先举例子"],
    notes: ["电容器讲义.md", "# 电容器\n\n平行板电容器由两块面积为 S、相距 d 的极板组成，用来储存电荷。"],
    exchanges: [
      ["记住我6月10日考试。", "好的。我们从哪里开始？"],
      [
        "什么是电容？",
        "电容的定义是 $C = Q/U$，也就是每伏电压储存的电荷量。\n\n| 符号 | 单位 |\n|---|---|\n| $Q$ | 库仑 |\n| $U$ | 伏特 |\n\n```python\ndef capacitance(q, u):\n    return q / u  # 法拉\n```",
      ],
      [
        "所以电容和电压成正比，对吗？",
        "不对。电容与电压无关：$U$ 加倍，电荷量也跟着加倍。就像一只水桶，装多少水都不会改变它的大小。",
      ],
      [
        "帮我推导平行板电容器的电容。",
        "就从你已经知道的定义出发 [电容器讲义.md p.1]。两极板之间的场强为\n\n$$E = \\frac{Q}{\\varepsilon_0 S}$$\n\n**提示：**板间是匀强电场。间距为 $d$ 时 $U$ 是多少？把它代入 $Q/U$ 之后，$Q$ 会怎样？",
      ],
    ],
  },
};

/** Goes through the guide and the lesson. `onScreen` is called at each question of the guide. */
export async function takeLesson(page, provider, locale, onScreen = async () => {}) {
  const {
    answers: [course, ...choices],
    notes,
    exchanges,
  } = LESSONS[locale];
  await page.goto("/");
  await page.getByRole("textbox").fill(course);
  await onScreen("guide");
  await page.getByRole("textbox").press("Enter");
  for (const [step, choice] of choices.entries()) {
    await expect(button(page, choice)).toBeFocused();
    await onScreen(`guide-${step + 2}`);
    await page.keyboard.press(step === 0 ? "Enter" : "Space");
  }
  await upload(page, ...notes);
  await expect(page.locator(".toast")).toContainText(notes[0]);
  for (const [question, reply] of exchanges) {
    provider.script(reply);
    await ask(page, question);
  }
  await expect(page.locator(".maths:not([data-done])")).toHaveCount(0);
}

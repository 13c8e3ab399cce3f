// A term of tutoring in both languages, as an export file. It is the same on every run.

const QUANTITIES = [
  ["spring constant", "劲度系数", "k", "N/m"],
  ["resistance", "电阻", "R", "Ω"],
  ["capacitance", "电容", "C", "μF"],
  ["mass", "质量", "m", "kg"],
  ["period", "周期", "T", "s"],
  ["pressure", "压强", "p", "kPa"],
  ["wavelength", "波长", "λ", "nm"],
];

const EXCHANGES = [
  ([name, , symbol, unit], n) => [
    `Help me with problem ${n % 40}: the ${name} is ${n % 97} ${unit}, and I have to find the energy.`,
    `Start from what is given, $${symbol} = ${n % 97}$. Draw the system, mark what goes in and what comes out, and ask which quantity stays the same throughout. Which law connects the ${name} with the energy? Write it down before you put in any numbers, and check the units on both sides.`,
  ],
  ([name]) => [
    `Why does the ${name} matter here?`,
    `Imagine doubling the ${name} while everything else stays as it is. Would the motion be quicker or slower, and why? Trying an extreme case is often the fastest way to see what a formula means. Tell me what you expect, and then we can test it against the equation together.`,
  ],
  ([, name, symbol, unit], n) => [
    `第${n % 40}题里${name} ${symbol} = ${n % 89} ${unit}，下一步怎么做？`,
    `先把已知条件列出来，再想一想${name}和哪些物理量有关。画出示意图，标明研究对象和正方向，然后选一条合适的规律列方程。你觉得这个过程中哪个量是守恒的？`,
  ],
  () => ["ok thanks", "You are welcome. Tell me when you have tried the next step."],
  ([, name]) => [
    `我觉得${name}越大，能量就越小，对吗？`,
    `再想一想：如果${name}变成原来的两倍，其他条件不变，公式右边会怎样变化？把数值代进去试一试，再和你的直觉比较一下，看看问题出在哪一步。`,
  ],
];

const TURNS_A_DAY = 80;
/** The app keeps the plan of its prompt with each reply. This is as long as a usual one, and plans nothing. */
const KEPT_PROMPT = "A".repeat(200);

export function term(turns, documentPages = 0) {
  const start = Date.now() - (Math.ceil(turns / TURNS_A_DAY) + 1) * 86_400_000;
  const records = [];
  for (let index = 0; index < turns; index++) {
    const [n, isReply] = [index >> 1, index % 2];
    const ms = start + Math.floor(index / TURNS_A_DAY) * 86_400_000 + (index % TURNS_A_DAY) * 45_000;
    const at = { ms, offset: 480 };
    const add = (id, kind, text) => records.push({ id, clock: records.length + 1, at, kind, text });
    const text = EXCHANGES[n % EXCHANGES.length](QUANTITIES[n % QUANTITIES.length], n)[isReply];
    if (index === 0) add("header", "header", "You are a tutor.");
    if (index === 0 && documentPages > 0) add("textbook", "document", textbook(documentPages));
    add(id(index), { turn: { role: isReply ? "assistant" : "user" } }, text);
    if (isReply) add(id(turns + index), { prompt: id(index) }, KEPT_PROMPT);
  }
  return JSON.stringify({ format: "wengu", version: 1, records });
}

/** Scattered consonants, like the engine's own ids. */
function id(index) {
  const digits = [...(Math.imul(index + 1, 2654435761) >>> 0).toString(20)].reverse();
  return digits
    .map((digit) => "bcdfghjklmnpqrstvwxz"[parseInt(digit, 20)])
    .join("")
    .padEnd(18, "y");
}

function textbook(pages) {
  const paragraph = (n) => EXCHANGES[n % 3](QUANTITIES[n % QUANTITIES.length], n).join(" ");
  const page = (_, number) => Array.from({ length: 9 }, (_, n) => paragraph(9 * number + n)).join("\n\n");
  return ["textbook.pdf", ...Array.from({ length: pages }, page)].join("\f");
}

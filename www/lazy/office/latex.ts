// Characters as LaTeX needs them. Greek letters and operators stay as they are, since KaTeX reads Unicode.

const FUNCTIONS =
  /^(arc(sin|cos|tan)|(sin|cos|tan|cot)h?|sec|csc|log|ln|lg|exp|lim(inf|sup)?|max|min|sup|inf|det|dim|ker|gcd|arg|deg)$/;
const IN_MATHS: Record<string, string> = { "\\": "\\backslash ", "^": "\\text{\\^{}}", "~": "\\sim " };
const IN_TEXT: Record<string, string> = { "\\": "\\textbackslash ", "^": "\\^{}", "~": "\\~{}" };
const FENCES = new Map(
  Object.entries({
    "": ".",
    "{": "\\{",
    "}": "\\}",
    "‖": "\\|",
    "∥": "\\|",
    "\u2329": "⟨",
    "\u232a": "⟩",
    "\u3008": "⟨",
    "\u3009": "⟩",
    "（": "(",
    "）": ")",
  }),
);

export function mathsText(text: string): string {
  return (
    text
      .replace(/[\\^~{}%$#&_]/g, (it) => IN_MATHS[it] ?? `\\${it}`)
      // Invisible operators, and the brackets that only group what is typed.
      .replace(/[\u200b\u2061-\u2064〖〗]/g, "")
      .replace(/[\u2000-\u200a\u205f]/g, " ")
      // PowerPoint stores x as 𝑥, which no search for x would find.
      .replace(/[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}ℎⅆⅇⅈ]/gu, (it) => it.normalize("NFKC"))
      .replace(/[\u{1d468}-\u{1d49b}\u{1d71c}-\u{1d755}]+/gu, (it) => `\\boldsymbol{${it.normalize("NFKC")}}`)
      .replace(/[\p{Script=Han}\u3001\u3002\uff01-\uff5e]+/gu, "\\text{$&}")
  );
}

export function plainText(text: string): string {
  return `\\text{${text.replace(/[\\^~{}%$#&_]/g, (it) => IN_TEXT[it] ?? `\\${it}`)}}`;
}

/** The command for a function that LaTeX knows by name. */
export function functionName(name: string): string | undefined {
  return FUNCTIONS.test(name) ? `\\${name} ` : undefined;
}

/** Either bracket may be missing, as on the right of a system of equations. */
export function fenced(open: string, inside: string, close: string): string {
  const [left, right] = [open, close].map((it) => FENCES.get(it) ?? it);
  const stretches = [open, close].every((it) => FENCES.has(it) || "()[]|⟨⟩⌊⌋⌈⌉".includes(it));
  if (stretches && /\\(begin|frac|atop|sum|int)/.test(inside)) return `\\left${left}${inside}\\right${right}`;
  const small = (it: string) => it && (FENCES.get(it) ?? mathsText(it));
  return `${small(open)}${inside}${small(close)}`;
}

export function environment(name: string, rows: string[]): string {
  return `\\begin{${name}}${rows.join(" \\\\ ")}\\end{${name}}`;
}

/** Markdown takes no dollar sign with a space inside it for the edge of a formula. */
export function formula(latex: string): string {
  return latex.trim() && `$${latex.trim()}$`;
}

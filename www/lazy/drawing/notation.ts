// Models mix LaTeX, program code and Unicode in a formula. This brings them to one notation, and back to print.

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ˣ";
const LEVEL = "0123456789-+x";

const translate = (text: string, from: string, to: string) =>
  [...text].map((character) => to[from.indexOf(character)]).join("");

export function plain(text: string): string {
  return text
    .replace(/[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ˣ]+/g, (power) => `^(${translate(power, RAISED, LEVEL)})`)
    .replace(/[₀-₉]+/g, (index) => `_${index}`)
    .normalize("NFKC")
    .replace(/\$|\\(?:left|right|[,;! ])|\b(?:Math|math|np)\./g, "")
    .replace(/\*\*/g, "^")
    .replace(/[×·⋅]|\\cdot|\\times/g, "*")
    .replace(/[−–]/g, "-")
    .replace(/[÷⁄]/g, "/")
    .replace(/≤|\\leq?/g, "<=")
    .replace(/≥|\\geq?/g, ">=")
    .replace(/\\pi|π|\bPI\b/g, "pi")
    .replace(/√/g, "sqrt")
    .replace(/\\[dt]?frac/g, "frac")
    .replace(/\\/g, "")
    .trim();
}

/** A plain formula as a legend shows it. */
export function printed(formula: string): string {
  const grouped = (part: string) => (/^[\w.]+$/.test(part) ? part : `(${part})`);
  return formula
    .replace(/\^(?:\((-?[\dx]+)\)|\{(-?[\dx]+)\}|(-?(?:\d+|x))(?![\d.^]))/g, (_, round, curly, bare) =>
      translate(round ?? curly ?? bare, LEVEL, RAISED),
    )
    .replace(/frac\{([^{}]*)\}\{([^{}]*)\}/g, (_, top, bottom) => `(${grouped(top)}/${grouped(bottom)})`)
    .replace(/(= ?)\(((?:[\w.]+|\([^()]*\))\/(?:[\w.]+|\([^()]*\)))\)$/, "$1$2")
    .replaceAll("{", "(")
    .replaceAll("}", ")")
    .replaceAll("sqrt", "√")
    .replaceAll("pi", "π")
    .replaceAll("<=", "≤")
    .replaceAll(">=", "≥")
    .replaceAll("*", "·")
    .replaceAll("-", "−");
}

// The formatting that changes what text means: 10³ must not become 103, nor a crossed-out line a true one.

export interface Span {
  text: string;
  format?: "superscript" | "subscript" | "struck" | undefined;
}

const FORMULA = /^\$.+\$$/s;
const MARKS = { superscript: ["^{", "}"], subscript: ["_{", "}"], struck: ["~~", "~~"] } as const;

/** Editors split text into runs anywhere, so neighbours with one format share one pair of marks. */
export function joinSpans(spans: Span[]): string {
  const merged: Span[] = [];
  let previous = "";
  for (const { text, format } of spans.filter((it) => it.text)) {
    // Two formulas that touch would read as the `$$` of a displayed one.
    const gap = FORMULA.test(previous) && FORMULA.test(text) ? " " : "";
    const last = merged.at(-1);
    if (last && last.format === format) last.text += gap + text;
    else merged.push({ text, format });
    previous = text;
  }
  return merged.map(marked).join("");
}

/** A gap to fill in is usually typed as underlined spaces, which would otherwise close up. */
export function underlined(text: string): string {
  return /^(\s{2,}|[\t\u3000])$/.test(text) ? "____" : text;
}

function marked({ text, format }: Span): string {
  const words = text.trim();
  if (!format || !words) return text;
  const [open, close] = MARKS[format];
  return text.replace(words, () => `${open}${words}${close}`);
}

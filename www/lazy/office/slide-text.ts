// The paragraphs of a shape or a table cell on a slide.

import { numeral } from "./numerals.ts";
import { equation } from "./omml.ts";
import { joinSpans, type Span, underlined } from "./spans.ts";
import { asDrawn, isSymbolFont } from "./symbols.ts";
import { attribute, child, children, outermost } from "./xml.ts";

const MOST_DEPTH = 8;
const BULLETS = ["buNone", "buAutoNum", "buChar", "buBlip"];
/** A scheme's name is its numerals and then its punctuation, as in "alphaUcParenR". */
const NUMERALS = Object.entries({
  arabicDb: "decimalFullWidth",
  arabic: "decimal",
  alphaUc: "upperLetter",
  alphaLc: "lowerLetter",
  romanUc: "upperRoman",
  romanLc: "lowerRoman",
  circleNum: "decimalEnclosedCircle",
  ea1: "chineseCounting",
});
const PUNCTUATION = Object.entries({ ParenBoth: "(#)", ParenR: "#)", DbPeriod: "#．", Period: "#." });

/** `listStyles` are what the text inherits from its layout and its master, nearest first. */
export function slideText(body: Element | undefined, listStyles: (Element | undefined)[] = []): string {
  const counters: ({ series: string; count: number } | undefined)[] = [];
  const lines = children(body, "p").map((paragraph) => {
    const own = child(paragraph, "pPr");
    const depth = Math.min(Math.max(Number(attribute(own, "lvl")) | 0, 0), MOST_DEPTH);
    const inherited = [child(body, "lstStyle"), ...listStyles].map((it) => child(it, `lvl${depth + 1}pPr`));
    const text = joinSpans(children(paragraph).map(span));
    // An empty paragraph shows no number, and does not break the count.
    if (!text.trim()) return "";
    const bullet = [own, ...inherited]
      .flatMap((it) => children(it))
      .find((it) => BULLETS.includes(it.localName));
    const indent = "  ".repeat(depth);
    const last = counters[depth];
    counters.length = depth;
    if (!bullet || bullet.localName === "buNone") return indent + text;
    if (bullet.localName !== "buAutoNum") return `${indent}- ${text}`;
    const [scheme, start] = [attribute(bullet, "type") ?? "", Number(attribute(bullet, "startAt") ?? 1)];
    const series = `${scheme} ${start}`;
    const count = last?.series === series ? last.count + 1 : start;
    counters[depth] = { series, count };
    return `${indent}${label(scheme, count)} ${text}`;
  });
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

function label(scheme: string, count: number): string {
  const format = NUMERALS.find(([name]) => scheme.startsWith(name))?.[1] ?? scheme;
  const pattern = PUNCTUATION.find(([name]) => scheme.endsWith(name))?.[1] ?? "#";
  return pattern.replace("#", numeral(count, format));
}

function span(element: Element): Span {
  if (element.localName === "br") return { text: "\n" };
  if (element.localName !== "r" && element.localName !== "fld") {
    const equations = element.localName.startsWith("oMath")
      ? [element]
      : outermost(element, "oMathPara", "oMath");
    return { text: equations.map((it) => equation(it, runText)).join("") };
  }
  const format = (name: string) => attribute(child(element, "rPr"), name);
  const text = (format("u") ?? "none") === "none" ? runText(element) : underlined(runText(element));
  if ((format("strike") ?? "noStrike") !== "noStrike") return { text, format: "struck" };
  const rise = Number.parseFloat(format("baseline") ?? "0");
  return rise ? { text, format: rise > 0 ? "superscript" : "subscript" } : { text };
}

function runText(run: Element): string {
  const [latin, symbols] = ["latin", "sym"].map((kind) => attribute(outermost(run, kind)[0], "typeface"));
  return asDrawn(child(run, "t")?.textContent ?? "", latin, isSymbolFont(symbols) ? symbols : latin);
}

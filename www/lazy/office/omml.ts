// Office's equations as LaTeX, which is how the tutor reads and writes them.

import { unread } from "../shared/unread.ts";
import { environment, fenced, formula, functionName, mathsText, plainText } from "./latex.ts";
import { attribute, child, children, isOn, outermost, setting } from "./xml.ts";

/** The text that a run shows, which depends on the fonts and styles of the document around it. */
export type RunText = (run: Element) => string;

/** Each accent's command over one letter, and over several if that differs. */
const ACCENTS: [signs: string, narrow: string, wide?: string][] = [
  ["\u0302^ˆ", "hat", "widehat"],
  ["\u0303~˜", "tilde", "widetilde"],
  ["\u0304\u0305¯‾", "bar", "overline"],
  ["\u20d7→", "vec", "overrightarrow"],
  ["\u20d6←", "overleftarrow"],
  ["\u20e1↔", "overleftrightarrow"],
  ["\u20d1⇀", "overrightharpoon"],
  ["\u20d0↼", "overleftharpoon"],
  ["\u0300`", "grave"],
  ["\u0301´", "acute"],
  ["\u0306˘", "breve"],
  ["\u0307˙", "dot"],
  ["\u0308¨", "ddot"],
  ["\u20db", "dddot"],
  ["\u030a˚", "mathring"],
  ["\u030cˇ", "check"],
  ["\u0332", "underline"],
];
const OPERATORS = commands(
  "∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ∰oiiint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge",
);
const BRACES = commands("⏞overbrace ︷overbrace ⏟underbrace ︸underbrace");
const ALPHABETS = new Map(
  Object.entries({
    "double-struck": "mathbb",
    script: "mathcal",
    fraktur: "mathfrak",
    "sans-serif": "mathsf",
    monospace: "mathtt",
    b: "mathbf",
    bi: "boldsymbol",
    p: "mathrm",
  }),
);

/** An `oMath`, or an `oMathPara` of several, between dollar signs. */
export function equation(element: Element, runText: RunText): string {
  if (element.localName === "oMathPara") {
    return outermost(element, "oMath")
      .map((it) => equation(it, runText))
      .join("\n");
  }
  // Hiding an equation hides its runs, and leaves the bars and brackets around them.
  if (!outermost(element, "r").some(runText)) return "";
  return formula(latex(element, runText));
}

function latex(element: Element | undefined, runText: RunText): string {
  if (!element) return "";
  const all = (name?: string) => children(element, name).map((it) => latex(it, runText));
  const part = (name: string) => latex(child(element, name), runText);
  const properties = child(element, `${element.localName}Pr`);
  const option = (name: string) => setting(properties, name);
  const shown = (name: string) => (isOn(child(properties, `${name}Hide`)) ? "" : part(name));
  const scripts = () => script("_", shown("sub")) + script("^", shown("sup"));
  if (child(properties, "ctrlPr", "del")) return all().join("");

  switch (element.localName) {
    case "r":
      return run(element, runText(element));
    case "del":
    case "moveFrom":
      return "";
    case "f": {
      const [above, below] = [part("num"), part("den")];
      if (option("type") === "noBar") return `{${above} \\atop ${below}}`;
      return `\\frac{${above}}{${below}}`;
    }
    case "sSub":
    case "sSup":
    case "sSubSup":
      return base(part("e")) + scripts();
    case "sPre":
      return `{}${scripts()}${part("e")}`;
    case "rad": {
      const degree = shown("deg");
      return `\\sqrt${degree && `[${degree}]`}{${part("e")}}`;
    }
    case "nary": {
      const sign = option("chr") || "∫";
      return `${OPERATORS.get(sign) ?? mathsText(sign)}${scripts()} ${part("e")}`;
    }
    case "acc":
      return accented(option("chr") || "\u0302", part("e"));
    case "bar":
      return `\\${option("pos") === "top" ? "overline" : "underline"}{${part("e")}}`;
    case "groupChr": {
      const sign = option("chr") || "⏟";
      if (BRACES.has(sign)) return `${BRACES.get(sign)}{${part("e")}}`;
      // The one that sits on the line is the base: an arrow with a condition, or a letter with an arrow.
      const isOver = option("pos") === "top";
      if (option("vertJc") === (isOver ? "top" : "bot")) return stacked(!isOver, part("e"), mathsText(sign));
      return stacked(isOver, mathsText(sign), part("e"));
    }
    case "limLow":
    case "limUpp": {
      const [inside, isOver] = [part("e"), element.localName === "limUpp"];
      const takesLimits = /^\\(lim\w*|max|min|sup|inf) $|^\\(over|under)brace/.test(inside);
      if (takesLimits) return inside.trimEnd() + script(isOver ? "^" : "_", part("lim"));
      return stacked(isOver, part("lim"), inside);
    }
    case "func": {
      const [name, argument] = [part("fName").trimEnd(), part("e")];
      return `${functionName(name)?.trimEnd() ?? name} ${argument}`;
    }
    case "d": {
      const [open, close] = [option("begChr") ?? "(", option("endChr") ?? ")"];
      const [only, ...others] = children(element, "e").flatMap((it) => children(it).filter(isContent));
      if (open + close === "()" && !others.length && setting(only, "fPr", "type") === "noBar") {
        return `\\binom{${latex(child(only, "num"), runText)}}{${latex(child(only, "den"), runText)}}`;
      }
      return fenced(open, all("e").join(mathsText(option("sepChr") ?? "|")), close);
    }
    case "m":
      return environment("matrix", all("mr"));
    case "mr":
      return all("e").join(" & ");
    case "eqArr":
      // Here an ampersand marks where the rows line up.
      return environment(
        "aligned",
        all("e").map((row) => row.replaceAll("\\&", "&")),
      );
    case "borderBox": {
      const isStruck = children(properties).some((it) => it.localName.startsWith("strike") && isOn(it));
      return `\\${isStruck ? "cancel" : "boxed"}{${part("e")}}`;
    }
    case "phant":
      return child(properties, "show") && !isOn(child(properties, "show")) ? "" : part("e");
    default:
      return isContent(element) ? all().join("") : "";
  }
}

function run(element: Element, text: string): string {
  if (!text) return "";
  if (outermost(element, "object", "drawing", "pict").length || text.includes(unread("text")))
    return plainText(text);
  // A run has two sets of properties of one name: the equation's and the document's.
  const properties = children(element, "rPr").flatMap((it) => children(it));
  const property = (name: string) => properties.find((it) => it.localName === name);
  if (isOn(property("nor"))) return plainText(text);
  const style = attribute(property("sty"), "val") ?? "";
  const alphabet = ALPHABETS.get(attribute(property("scr"), "val") ?? "") ?? ALPHABETS.get(style);
  const styled = (word: string) => {
    if (alphabet === "mathrm") return functionName(word) ?? (word.length > 1 ? `\\mathrm{${word}}` : word);
    return alphabet ? `\\${alphabet}{${word}}` : word;
  };
  return text
    .split(/([A-Za-z]+)/)
    .map((it, at) => (at % 2 ? styled(it) : mathsText(it)))
    .join("");
}

function accented(sign: string, inside: string): string {
  const [, narrow, wide = narrow] = ACCENTS.find(([signs]) => signs.includes(sign)) ?? [];
  if (!narrow) return stacked(true, plainText(sign), inside);
  return `\\${[...inside].length > 1 ? wide : narrow}{${inside}}`;
}

function stacked(isOver: boolean, label: string, inside: string): string {
  return `\\${isOver ? "overset" : "underset"}{${label}}{${inside}}`;
}

function script(mark: string, inside: string): string {
  return inside && `${mark}{${inside}}`;
}

/** A base that may end in a script of its own needs braces, since LaTeX refuses two in a row. */
function base(inside: string): string {
  const text = inside.replace(/^(\\[a-z]+) $/, "$1");
  return /^(.|\\[a-z]+|[\p{L}\d.]+|\([^()]*\)|\\[a-z]+\{\w+\})$/u.test(text) ? text : `{${text}}`;
}

function isContent(element: Element): boolean {
  return !element.localName.endsWith("Pr");
}

function commands(list: string): Map<string, string> {
  return new Map(list.split(" ").map((it) => [it.charAt(0), `\\${it.slice(1)}`]));
}

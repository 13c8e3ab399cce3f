// Turns a diagram's CSS into attributes, so that there is one place to check and no way to animate.

import { svg } from "./element.ts";
import { refuse } from "./undrawable.ts";

export const PROPERTIES = [
  ..."color opacity display visibility overflow paint-order stop-color stop-opacity".split(" "),
  ..."fill fill-opacity fill-rule marker-start marker-end".split(" "),
  ..."stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin stroke-dasharray".split(" "),
  ..."font-family font-size font-style font-weight text-anchor text-decoration".split(" "),
  ..."dominant-baseline alignment-baseline baseline-shift".split(" "),
];

/** Dropping one of these would change what the diagram shows. */
const REFUSED = ["clip-path", "marker-mid"];

const MOST_SELECTORS = 50;
/** One tag, class or id: anything longer can be slow to match. */
const SELECTOR = /^(?:\*|[a-z]*[.#]?[a-z][\w-]*)$/i;

type Rule = { selector: string; values: Map<string, string> };

export function inlineStyles(root: Element): void {
  const sheets = [...root.querySelectorAll("style")];
  const rules = rulesOf(sheets.map((sheet) => sheet.textContent).join(""));
  for (const sheet of sheets) sheet.remove();
  for (const element of [root, ...root.querySelectorAll("*")]) {
    const matched = rules.filter(({ selector }) => element.matches(selector)).map(({ values }) => values);
    const values = new Map(
      [...matched, valuesOf(element.getAttribute("style") ?? "")].flatMap((it) => [...it]),
    );
    for (const [property, value] of values) element.setAttribute(property, value);
    if (REFUSED.some((name) => (element.getAttribute(name) ?? "none") !== "none")) {
      refuse("the diagram is clipped or marks every corner");
    }
  }
}

/** The rules from the weakest to the strongest. */
function rulesOf(css: string): Rule[] {
  const blocks = css.replace(/\/\*.*?(?:\*\/|$)/gs, "").split("}");
  const rules = blocks
    .filter((block) => block.trim())
    .flatMap((block) => {
      const [selectors = "", declarations = ""] = block.split("{");
      const values = valuesOf(declarations);
      return selectors.split(",").map((selector) => ({ selector: selector.trim(), values }));
    });
  const isSimple = ({ selector }: Rule) => selector.length <= 60 && SELECTOR.test(selector);
  if (rules.length > MOST_SELECTORS || !rules.every(isSimple)) refuse("the style sheet is not simple");
  return rules.sort((a, b) => specificity(a) - specificity(b));
}

function specificity({ selector }: Rule): number {
  return (
    Number(/^\w/.test(selector)) + 2 * Number(selector.includes(".")) + 4 * Number(selector.includes("#"))
  );
}

/** The browser reads the declarations, which also expands shorthands such as `font`. */
function valuesOf(declarations: string): Map<string, string> {
  if (!declarations) return new Map();
  // A rule is copied to every element that it matches.
  if (declarations.length > 500) refuse("a style is too long");
  const { style } = svg("g");
  style.cssText = declarations;
  const values = [...PROPERTIES, ...REFUSED].map((name) => [name, style.getPropertyValue(name)] as const);
  return new Map(values.filter(([, value]) => value));
}

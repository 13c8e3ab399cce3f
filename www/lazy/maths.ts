// Typesets formulas with KaTeX.

import katex from "katex";
import "katex/contrib/mhchem";
import { inSlices } from "./shared/slices.ts";

document.head.append(
  Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/lazy/maths.css" }),
);

/** A streaming paragraph is drawn many times over, each time with the same formulas. */
const recent = new Map<string, Node>();
const MOST_RECENT = 200;

/** Layout takes twice as long for each level of roots, fractions or scripts, so a deeper formula stays as typed. */
const MOST_LEVELS = 8;
const MOST_ELEMENTS = 10_000;
/** With a macro, or a count of columns of more than one digit, a few letters can stand for a formula of any size. */
const MACRO = /\\([gex]?def|let|futurelet|(re)?newcommand|providecommand)(?![a-zA-Z])/;
const MANY_COLUMNS = /\\begin\s*\{align(ed)?at\*?\}(?!\s*\{\d\})/;

export function render(container: Element): Promise<void> {
  return inSlices(container.querySelectorAll<HTMLElement>(".maths:not([data-done])"), (element) => {
    if (element.hasAttribute("data-done")) return;
    element.toggleAttribute("data-done", true);
    const typeset = formula(element.textContent, element.hasAttribute("data-display"));
    if (typeset) element.replaceChildren(typeset.cloneNode(true));
  });
}

/** Nothing for a formula that is unfinished, wrong or past the bounds, which is then left as it was typed. */
function formula(tex: string, displayMode: boolean): Node | undefined {
  const key = `${displayMode}${tex}`;
  if (!recent.has(key)) {
    if (MACRO.test(tex) || MANY_COLUMNS.test(tex)) return undefined;
    const holder = document.createElement("span");
    try {
      katex.render(tex, holder, { displayMode, strict: "ignore", trust: false, maxSize: 20 });
    } catch {
      return undefined;
    }
    if (holder.querySelectorAll("*").length > MOST_ELEMENTS || levels(holder) > MOST_LEVELS) return undefined;
    if (recent.size >= MOST_RECENT) recent.clear();
    recent.set(key, holder);
  }
  return recent.get(key);
}

function levels(element: Element): number {
  const own = element.classList.contains("vlist-t") ? 1 : 0;
  return own + Math.max(0, ...Array.from(element.children, levels));
}

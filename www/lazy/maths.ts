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

export function render(container: Element): Promise<void> {
  return inSlices(container.querySelectorAll<HTMLElement>(".maths:not([data-done])"), (element) => {
    if (element.hasAttribute("data-done")) return;
    element.toggleAttribute("data-done", true);
    const typeset = formula(element.textContent, element.hasAttribute("data-display"));
    if (typeset) element.replaceChildren(typeset.cloneNode(true));
  });
}

/** Nothing for a formula that is unfinished or wrong, which is then left as it was typed. */
function formula(tex: string, displayMode: boolean): Node | undefined {
  const key = `${displayMode}${tex}`;
  if (!recent.has(key)) {
    const holder = document.createElement("span");
    try {
      katex.render(tex, holder, { displayMode, strict: "ignore", trust: false, maxSize: 20 });
    } catch {
      return undefined;
    }
    if (recent.size >= MOST_RECENT) recent.clear();
    recent.set(key, holder);
  }
  return recent.get(key);
}

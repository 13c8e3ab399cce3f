// Draws the fenced blocks whose language is `plot` or `svg`.

import { diagram } from "./drawing/diagram.ts";
import { plot } from "./drawing/plot.ts";
import { Undrawable } from "./drawing/undrawable.ts";
import { inSlices } from "./shared/slices.ts";

const BLOCKS = '.code > pre > code:is([data-language="plot" i], [data-language="svg" i])';

/** Kept apart from `data-done`, which the highlighter sets on the same blocks. */
const tried = new WeakSet<Element>();

export function render(container: Element): Promise<void> {
  return inSlices(container.querySelectorAll<HTMLElement>(BLOCKS), (code) => {
    const block = code.closest(".code");
    if (!block || tried.has(code)) return;
    tried.add(code);
    const draw = code.dataset.language?.toLowerCase() === "plot" ? plot : diagram;
    const figure = Object.assign(document.createElement("figure"), { className: "drawing" });
    try {
      figure.append(...draw(code.textContent));
    } catch (error) {
      // The block stays as it was typed. A fault of ours is reported, but holds up no other block.
      if (!(error instanceof Undrawable)) reportError(error);
      return;
    }
    figure.querySelector("img")?.addEventListener("error", () => figure.replaceWith(block));
    block.replaceWith(figure);
  });
}

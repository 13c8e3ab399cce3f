// Colours code with highlight.js, in the language that its fence names.

import hljs from "highlight.js/lib/common";
import latex from "highlight.js/lib/languages/latex";
import matlab from "highlight.js/lib/languages/matlab";
import verilog from "highlight.js/lib/languages/verilog";
import { inSlices } from "./shared/slices.ts";

for (const [name, language] of Object.entries({ latex, matlab, verilog }))
  hljs.registerLanguage(name, language);

/** Longer code stays plain, since colouring it would hold up the page. */
const MOST_CHARACTERS = 20_000;

export async function render(container: Element): Promise<void> {
  // A grammar is compiled when first used, which is work enough for a task of its own.
  await new Promise((resume) => setTimeout(resume));
  await inSlices(container.querySelectorAll<HTMLElement>("code[data-language]:not([data-done])"), (code) => {
    const language = code.dataset.language ?? "";
    code.toggleAttribute("data-done", true);
    if (hljs.getLanguage(language) && code.textContent.length <= MOST_CHARACTERS) {
      code.innerHTML = hljs.highlight(code.textContent, { language }).value;
    }
  });
}

// Colours code with highlight.js, in the language that its fence names.

import hljs from "highlight.js/lib/core";
import * as languages from "./shared/languages.ts";
import { inSlices } from "./shared/slices.ts";

const registered = inSlices(Object.entries(languages), ([name, grammar]) =>
  hljs.registerLanguage(name, grammar),
);

/** Longer code stays plain, since colouring it would hold up the page. */
const MOST_CHARACTERS = 20_000;

export async function render(container: Element): Promise<void> {
  await registered;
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

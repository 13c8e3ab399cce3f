// Highlights the words of a search in the turn or the page that a hit opened, and brings the first into view.

/** The text is drawn, parsed and typeset in steps, which take no longer than this. */
const SETTLING_MS = 3000;

export function mark(query: string, turn: string | null): void {
  const selector = turn === null ? "main .card" : `#${CSS.escape(`turn-${turn}`)}[data-found] .said`;
  const words = query.split(/\s+/).filter(Boolean);
  const pattern = new RegExp(
    `(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`,
    "i",
  );
  const apply = () => {
    const place = document.querySelector(selector);
    if (!place || place.querySelector("mark")) return;
    for (const node of textsIn(place).filter((node) => pattern.test(node.data))) {
      const parts = node.data.split(pattern);
      node.replaceWith(...parts.map((part, at) => (at % 2 ? highlighted(part) : part)));
    }
    // The page scrolls to the turn first.
    requestAnimationFrame(() => place.querySelector("mark")?.scrollIntoView({ block: "center" }));
  };
  const observer = new MutationObserver(apply);
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-found"] });
  setTimeout(() => observer.disconnect(), SETTLING_MS);
  apply();
}

function textsIn(place: Element): Text[] {
  const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts.filter((text) => !text.parentElement?.closest(".maths, svg, button, h2, .row"));
}

function highlighted(text: string): HTMLElement {
  return Object.assign(document.createElement("mark"), { textContent: text });
}

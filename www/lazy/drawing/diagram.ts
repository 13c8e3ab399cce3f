// Shows an `svg` block as an image, in which a browser runs no script, follows no link and fetches nothing.
// An image can still be costly to paint, so it is rebuilt from the parts that are known to be cheap.

import { limitDashes } from "./dashes.ts";
import { rebuilt } from "./shapes.ts";
import { inlineStyles } from "./styles.ts";
import { refuse } from "./undrawable.ts";

const MOST_CHARACTERS = 20_000;
const MOST_ELEMENTS = 400;
const MOST_LETTERS = 2000;
const LONGEST_SIDE = 10_000;
const MOST_ASPECT = 20;
/** The style sheet sets the size on the page; this gives the image its proportions. */
const WIDTH = 480;

export function diagram(source: string): Element[] {
  const original = parsed(source);
  inlineStyles(original);
  const picture = rebuilt(original);
  if (!picture.querySelector("path, line, polyline, polygon, rect, circle, ellipse, text")) {
    refuse("there is nothing to draw");
  }
  if (picture.textContent.replace(/\s/g, "").length > MOST_LETTERS) refuse("there is too much text");
  const [left, top, width, height] = boxOf(original);
  limitDashes(picture, Math.max(width, height));
  const size = { width: WIDTH, height: Math.round((WIDTH * height) / width) };
  picture.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  for (const [side, length] of Object.entries(size)) picture.setAttribute(side, String(length));
  if (!picture.hasAttribute("font-family")) picture.setAttribute("font-family", "sans-serif");
  // Unlike a blob's address, this needs no revoking and lacks the page's origin if opened in a tab.
  const src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  return [Object.assign(new Image(size.width, size.height), { alt: description(picture), src })];
}

/** The HTML parser forgives a missing xmlns, a bare `&` and `&deg;`, and a template keeps its content inert. */
function parsed(source: string): Element {
  if (source.length > MOST_CHARACTERS) refuse("the diagram is too long");
  if (/<!(?:DOCTYPE|ENTITY)|\p{Surrogate}/iu.test(source)) refuse("the diagram is not plain SVG");
  // A handler would not run, but even parsing one is reported as a breach of the page's policy.
  if (/<[^<>]*\son\w+\s*=/i.test(source)) refuse("the diagram has an event handler");
  if (!/<\/svg\s*>/i.test(source)) refuse("the diagram is unfinished");
  const template = document.createElement("template");
  template.innerHTML = source;
  const [root, ...others] = template.content.children;
  if (root?.localName !== "svg" || others.length > 0) refuse("the block is not one SVG picture");
  if (root.querySelectorAll("*").length > MOST_ELEMENTS) refuse("there are too many elements");
  return root;
}

function boxOf(root: Element): [left: number, top: number, width: number, height: number] {
  const side = (name: string) => Number(root.getAttribute(name)?.replace(/px$/, ""));
  const viewBox = root.getAttribute("viewBox")?.match(/[^\s,]+/g);
  const [left = 0, top = 0, width = 0, height = 0] = viewBox?.map(Number) ?? [
    0,
    0,
    side("width"),
    side("height"),
  ];
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const isSound =
    Number.isFinite(left + top) && short > 0 && long <= Math.min(LONGEST_SIDE, short * MOST_ASPECT);
  return isSound ? [left, top, width, height] : refuse("the diagram has no sound size");
}

/** Its title, description and labels. An empty alternative would hide it from a screen reader. */
function description(picture: Element): string {
  const words = [...picture.querySelectorAll("title, desc, text")].map((it) => it.textContent.trim());
  const fallback = document.documentElement.lang.startsWith("zh") ? "示意图" : "Diagram";
  return words.filter(Boolean).join("; ") || fallback;
}

// The elements and attributes that a diagram may use.

import { svg } from "./element.ts";
import { PROPERTIES } from "./styles.ts";
import { refuse } from "./undrawable.ts";

const NOTES = ["title", "desc"];
const SHAPES = ["path", "line", "polyline", "polygon", "rect", "circle", "ellipse"];
const PARTS = [...SHAPES, "g", "defs", "text", "marker", "linearGradient", "radialGradient"];

/** What each element may hold besides notes. An unclosed shape would hide the shapes that follow it. */
const CHILDREN: Record<string, string[]> = {
  svg: PARTS,
  g: PARTS,
  defs: PARTS,
  marker: SHAPES,
  text: ["tspan"],
  tspan: ["tspan"],
  linearGradient: ["stop"],
  radialGradient: ["stop"],
};

const ATTRIBUTES = new Set([
  ...PROPERTIES,
  ..."id d points x y x1 y1 x2 y2 cx cy r rx ry dx dy width height transform rotate viewBox".split(" "),
  ..."refX refY orient markerWidth markerHeight markerUnits".split(" "),
  ..."offset fx fy gradientUnits gradientTransform".split(" "),
]);

const MOST_DEPTH = 8;
/** A marker is painted again at each use, so it may be no more than an arrowhead. */
const MOST_IN_MARKER = 4;
const LONGEST_MARKER = 800;

/** A copy without unknown attributes. An unknown element is refused, since the diagram would be wrong without it. */
export function rebuilt(original: Element, depth = 0): SVGElement {
  if (depth > MOST_DEPTH) refuse("the elements are nested too deeply");
  const name = original.localName;
  const copy = svg(name);
  for (const { name: key, value } of original.attributes) {
    if (!ATTRIBUTES.has(key)) continue;
    if (/\\|url\((?!["']?#)/i.test(value)) refuse(`${key} refers to something outside the diagram`);
    copy.setAttribute(key, value);
  }
  for (const child of original.childNodes) {
    if (child instanceof Text) copy.append(child.data);
    if (!(child instanceof Element)) continue;
    if (![...NOTES, ...(CHILDREN[name] ?? [])].includes(child.localName)) {
      refuse(`${child.localName} is not allowed in ${name}`);
    }
    copy.append(rebuilt(child, depth + 1));
  }
  if (name === "marker") limitMarker(copy);
  return copy;
}

function limitMarker(marker: Element): void {
  if (marker.childElementCount > MOST_IN_MARKER || marker.innerHTML.length > LONGEST_MARKER) {
    refuse("a marker is too detailed");
  }
  // Markers that bore markers, even by inheritance, would multiply at each level.
  for (const part of marker.children) {
    for (const end of ["marker-start", "marker-end"]) part.setAttribute(end, "none");
  }
}

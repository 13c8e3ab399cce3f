// A few characters can ask for millions of dashes, each of which is painted on its own.

import { refuse } from "./undrawable.ts";

const MOST_DASHES = 20_000;
const PATTERN = /^(?:\d*\.)?\d+(?:px)?(?:(?: *, *| +)(?:\d*\.)?\d+(?:px)?)*$/;
const GEOMETRY = ["points", "x1", "y1", "x2", "y2", "r", "rx", "ry", "width", "height"];

/** `side` is the length that 100% can stand for. */
export function limitDashes(picture: Element, side: number): void {
  // The outlines of letters cannot be measured, and markers are repeated, so both are drawn solid.
  for (const element of picture.querySelectorAll("text, tspan, marker > *")) {
    element.setAttribute("stroke-dasharray", "none");
  }
  let dashes = 0;
  for (const shape of picture.querySelectorAll("path, line, polyline, polygon, rect, circle, ellipse")) {
    const pattern = shape.closest("[stroke-dasharray]")?.getAttribute("stroke-dasharray") ?? "none";
    if (pattern === "none") continue;
    // A browser would pass over a malformed pattern and inherit another, which was not counted.
    if (!PATTERN.test(pattern.trim())) refuse("the dashes are not plain lengths");
    const steps = lengths(pattern, side);
    if (sum(steps) > 0) dashes += outline(shape, side) / (sum(steps) / steps.length) / 2;
  }
  if (!(dashes <= MOST_DASHES)) refuse("there are too many dashes");
}

/** A path is measured. The other shapes cannot be until they are shown, so theirs is an upper bound. */
function outline(shape: Element, side: number): number {
  if (shape instanceof SVGPathElement) return shape.getTotalLength();
  const size = sum(GEOMETRY.flatMap((name) => lengths(shape.getAttribute(name) ?? "", side)));
  return size * (shape.matches("circle, ellipse") ? 2 * Math.PI : 2);
}

/** A length in any unit but pixels or per cent is not a number. */
function lengths(list: string, side: number): number[] {
  return (list.match(/[^\s,]+/g) ?? []).map((length) =>
    Math.abs(
      length.endsWith("%") ? (Number(length.slice(0, -1)) * side) / 100 : Number(length.replace(/px$/, "")),
    ),
  );
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

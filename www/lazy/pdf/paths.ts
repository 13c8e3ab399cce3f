// Sorts a page's lines and curves into those that formulas are built from and those that make a drawing.

import { around, type Box, height, type Point, type Rule, type Stroke, width } from "./geometry.ts";

export interface Paths {
  rules: Rule[];
  strokes: Stroke[];
  /** Where there are slopes and curves, which tables and frames do not have. */
  drawings: Box[];
}

const THICKEST_RULE = 1.6;
const LARGEST_CORNER = 14;

/** pdf.js writes a path as steps, each followed by this many points: move, line, two curves, close. */
const POINTS = [1, 1, 3, 2, 0];
const [MOVE, LINE, CLOSE] = [0, 1, 4];

export function addPath(paths: Paths, steps: ArrayLike<number>, place: (x: number, y: number) => Point) {
  let outline: { to: Point; isCurved: boolean }[] = [];
  for (let at = 0; at < steps.length; ) {
    const step = steps[at] ?? CLOSE;
    at += 1 + 2 * (POINTS[step] ?? 0);
    if (step === MOVE) {
      addOutline(paths, outline);
      outline = [];
    }
    const to = step === CLOSE ? outline[0]?.to : place(steps[at - 2] ?? 0, steps[at - 1] ?? 0);
    if (to) outline.push({ to, isCurved: step > LINE && step < CLOSE });
  }
  addOutline(paths, outline);
}

export const boxOf = (points: Point[]) =>
  around(points.map(([x, y]) => ({ left: x, right: x, bottom: y, top: y })));

function addOutline(paths: Paths, outline: { to: Point; isCurved: boolean }[]) {
  if (outline.length < 2) return;
  const box = boxOf(outline.map(({ to }) => to));
  if (height(box) < THICKEST_RULE) {
    if (width(box) > 2) paths.rules.push({ left: box.left, right: box.right, y: (box.bottom + box.top) / 2 });
    return;
  }
  let isDrawing = outline.length > 24;
  for (const [index, { to, isCurved }] of outline.entries()) {
    const from = outline[index - 1]?.to ?? to;
    const edge = boxOf([from, to]);
    if (Math.min(width(edge), height(edge)) > LARGEST_CORNER) isDrawing = true;
    if (isCurved) continue;
    if (height(edge) > 0.3)
      paths.strokes.push(from[1] < to[1] ? { low: from, high: to } : { low: to, high: from });
    else if (width(edge) > 2) paths.rules.push({ left: edge.left, right: edge.right, y: edge.top });
  }
  if (isDrawing) paths.drawings.push(box);
}

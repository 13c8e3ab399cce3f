// Finds the pictures and drawings that say something, as against backgrounds, frames and icons.

import { unread } from "../shared/unread.ts";
import { type Atom, around, type Box, centre, gap, height, largest, spans, width } from "./geometry.ts";
import type { Ink } from "./ink.ts";
import { boxOf } from "./paths.ts";

const SMALLEST_SIDE = 45;
const MOST_SHAPES = 3000;

const area = (box: Box) => width(box) * height(box);

export function figuresOf(pictures: Box[], drawings: Box[], atoms: Atom[]): Box[] {
  // Text lies over a background, or over a scan that OCR has read. A drawing has only its labels.
  const isBare = (box: Box, share: number) => {
    const over = atoms.filter(
      (atom) => spans(box, centre(atom)) && atom.top > box.bottom && atom.bottom < box.top,
    );
    return over.reduce((sum, atom) => sum + area(atom), 0) < share * area(box);
  };
  const isLarge = (box: Box) => Math.min(width(box), height(box)) > SMALLEST_SIDE;
  return merged([
    ...merged(pictures).filter((box) => isLarge(box) && isBare(box, 0.01)),
    ...merged(drawings).filter((box) => isLarge(box) && isBare(box, 0.06)),
  ]);
}

/** A figure comes before its labels, or else after the line above it. */
export function placeOf(figure: Box, lines: Box[]): number {
  const label = lines.findIndex((line) => overlap(line, figure) && width(line) < width(figure));
  if (label >= 0) return label;
  const above = lines.filter((line) => line.bottom > figure.top && gap(line, figure) < 0);
  const [nearest] = above.sort((a, b) => a.bottom - b.bottom);
  if (nearest) return lines.indexOf(nearest) + 1;
  return lines.every((line) => line.top < figure.top) ? 0 : lines.length;
}

/** Worksheets hold formulas as small pictures, and a symbol that the fonts lack may be drawn with short lines. */
export function markInline(atoms: Atom[], { pictures, strokes }: Ink, figures: Box[]) {
  const edges = strokes.map(({ low, high }) => boxOf([low, high]));
  const symbols = merged(edges.filter((edge) => width(edge) > 1 && height(edge) > 4 && height(edge) < 14));
  for (const box of [...pictures.slice(0, MOST_SHAPES), ...symbols]) {
    const isSmall = height(box) > 7 && height(box) <= SMALLEST_SIDE && width(box) > 4;
    if (!isSmall || figures.some((figure) => overlap(figure, box))) continue;
    const near = atoms.filter((atom) => overlap(atom, box, 1.2 * atom.size, 0));
    const before = near.filter((atom) => centre(atom) < box.left);
    const after = near.filter((atom) => centre(atom) > box.right);
    const [last, main] = [before.at(-1), largest(near)];
    const isClear = before.length + after.length === near.length;
    if (!last || !main || !isClear || (symbols.includes(box) && after.length === 0)) continue;
    atoms.splice(atoms.indexOf(last) + 1, 0, { ...main, ...box, text: unread("formula") });
  }
}

function overlap(a: Box, b: Box, sideways = 0, upwards = sideways): boolean {
  return gap(a, b) < sideways && a.bottom < b.top + upwards && b.bottom < a.top + upwards;
}

/** A scan may come in strips, and a drawing comes line by line. */
function merged(boxes: Box[]): Box[] {
  let groups: Box[] = [];
  for (const box of boxes.slice(0, MOST_SHAPES)) {
    const meets = (other: Box) => overlap(box, other, 3);
    groups = [...groups.filter((other) => !meets(other)), around([box, ...groups.filter(meets)])];
  }
  return groups;
}

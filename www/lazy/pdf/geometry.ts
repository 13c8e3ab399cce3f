// What lies on a page, measured in points with `y` growing upwards.

export interface Box {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** A glyph, or several that have been folded into one, such as a fraction. */
export interface Atom extends Box {
  text: string;
  baseline: number;
  size: number;
  /** Whether the file itself puts a space before it. */
  isSpaced?: boolean;
  /** Text that OCR hid behind a scan has only rough sizes and places. */
  isRough?: boolean;
}

/** A level line, which may be the bar of a fraction, a root or a vector. */
export interface Rule {
  left: number;
  right: number;
  y: number;
}

/** A straight line that is not level, from its lower end to its upper. */
export interface Stroke {
  low: Point;
  high: Point;
}

export type Point = [x: number, y: number];

export const width = (box: Box | Rule) => box.right - box.left;
export const height = (box: Box) => box.top - box.bottom;
export const centre = (box: Box | Rule) => (box.left + box.right) / 2;
export const spans = (box: Box | Rule, x: number) => box.left <= x && x <= box.right;

/** The room between two things from side to side, which is negative if they overlap. */
export const gap = (a: Box | Rule, b: Box | Rule) => Math.max(a.left - b.right, b.left - a.right);

export function around(boxes: Box[]): Box {
  const all = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  for (const box of boxes) {
    all.left = Math.min(all.left, box.left);
    all.right = Math.max(all.right, box.right);
    all.bottom = Math.min(all.bottom, box.bottom);
    all.top = Math.max(all.top, box.top);
  }
  return all;
}

/** The first of the largest atoms, which sets the baseline for the others. */
export function largest(atoms: Atom[]): Atom | undefined {
  let found = atoms[0];
  for (const atom of atoms) if (found && atom.size > 1.05 * found.size) found = atom;
  return found;
}

/** Puts one atom where the first of `parts` was drawn, and takes the others away. */
export function fold(
  atoms: Atom[],
  parts: Atom[],
  whole: Pick<Atom, "text" | "baseline" | "size"> & Partial<Box>,
) {
  const places = [...new Set(parts)].map((part) => atoms.indexOf(part)).filter((place) => place >= 0);
  const [first, ...others] = places.sort((a, b) => a - b);
  if (first === undefined) return;
  atoms[first] = { ...around(parts), ...whole };
  for (const place of others.reverse()) atoms.splice(place, 1);
}

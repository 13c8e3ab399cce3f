// Reads what is built on a level line: a fraction, a root or an overline. Underlines and tables are left alone.

import {
  type Atom,
  around,
  centre,
  fold,
  gap,
  largest,
  type Rule,
  type Stroke,
  spans,
  width,
} from "./geometry.ts";
import { isSmaller, write } from "./lines.ts";

/** A page with more is a chart or a map, and comparing them all would be slow. */
const MOST_RULES = 2000;

export function foldBars(atoms: Atom[], rules: Rule[], strokes: Stroke[]) {
  const used: Rule[] = [];
  // The inner bars of a formula are the shorter ones.
  for (const rule of rules.slice(0, MOST_RULES).sort((a, b) => width(a) - width(b))) {
    if (used.some((other) => Math.abs(other.y - rule.y) < 1 && spans(other, centre(rule)))) continue;
    const below = rowBeside(rule, atoms, -1);
    const main = largest(below);
    if (!main) continue;
    const bar = { rule, below, main };
    const touching = strokes.filter((stroke) => touches(stroke, rule));
    const isFolded =
      foldRoot(atoms, bar, touching) ||
      (touching.length === 0 && (foldFraction(atoms, bar, rules) || foldOverline(atoms, bar)));
    if (isFolded) used.push(rule);
  }
}

interface Bar {
  rule: Rule;
  below: Atom[];
  main: Atom;
}

function touches({ low, high }: Stroke, rule: Rule): boolean {
  if (rule.y < low[1] - 1 || rule.y > high[1] + 1) return false;
  const x = rule.y - low[1] < high[1] - rule.y ? low[0] : high[0];
  return Math.abs(x - rule.left) < 1 || Math.abs(x - rule.right) < 1;
}

/** The row that lies against a rule, above it (1) or below it (-1), with its exponents and subscripts. */
function rowBeside(rule: Rule, atoms: Atom[], side: 1 | -1): Atom[] {
  const within = atoms.filter((atom) => spans(rule, centre(atom)) && side * (atom.baseline - rule.y) > 0);
  const distance = (atom: Atom) => (side > 0 ? atom.bottom - rule.y : rule.y - atom.top) / atom.size;
  const near = within.filter((atom) => distance(atom) < (side > 0 ? 0.7 : 0.6));
  const main = largest(near.sort((a, b) => distance(a) - distance(b)));
  if (!main) return [];
  return within.filter((atom) => {
    const rise = (atom.baseline - main.baseline) / main.size;
    return isSmaller(atom, main) ? rise > -0.45 && rise < 0.7 : Math.abs(rise) < 0.4;
  });
}

function foldRoot(atoms: Atom[], { rule, below, main }: Bar, touching: Stroke[]): boolean {
  const { baseline, size } = main;
  const sign = atoms.find(
    (atom) =>
      atom.text === "√" &&
      Math.abs(atom.right - rule.left) < 0.3 * size &&
      atom.baseline < rule.y + 0.3 * size &&
      atom.baseline > baseline - size,
  );
  // Equation editors draw the sign with lines: a steep one up to the bar, and nothing at its other end.
  const isSteep = ({ low, high }: Stroke) => {
    const [run, rise] = [high[0] - low[0], high[1] - low[1]];
    return Math.abs(high[0] - rule.left) < 1 && run > 0.5 && run < 0.6 * size && rise > 0.6 * size;
  };
  const isDrawn = touching.some(isSteep) && width(rule) - width(around(below)) < size;
  if (!sign && !isDrawn) return false;

  const left = sign?.left ?? rule.left - 0.55 * size;
  const hook = { ...rule, left, right: rule.left };
  const index = atoms.filter(
    (atom) =>
      atom !== sign &&
      atom.size < 0.75 * size &&
      spans(hook, atom.right - 0.15 * size) &&
      atom.baseline > baseline + 0.15 * size &&
      atom.baseline < rule.y,
  );
  const text = `\\sqrt${index.length > 0 ? `[${write(index)}]` : ""}{${write(below)}}`;
  const box = { left, right: rule.right, bottom: around(below).bottom, top: rule.y };
  fold(atoms, [...(sign ? [sign] : []), ...index, ...below], { text, baseline, size, ...box });
  return true;
}

function foldFraction(atoms: Atom[], { rule, below, main }: Bar, rules: Rule[]): boolean {
  const above = rowBeside(rule, atoms, 1);
  const upper = largest(above);
  if (!upper) return false;
  const size = Math.max(main.size, upper.size);
  const spare = width(rule) - Math.max(width(around(above)), width(around(below)));
  if (spare > 0.7 * size || spare < -0.4 * size) return false;

  const level = rules.filter((other) => Math.abs(other.y - rule.y) < 0.5);
  // An underlined word belongs to a line that goes on past the rule. So does the word beneath it.
  const goesOn = (row: Atom) =>
    atoms.some(
      (atom) =>
        Math.abs(atom.baseline - row.baseline) < 0.03 * size &&
        gap(atom, rule) < 0.6 * size &&
        !level.some((other) => spans(other, centre(atom))),
    );
  const isPart = (row: Atom[]) =>
    Math.abs(centre(around(row)) - centre(rule)) < 0.25 * size && !hasColumns(row);
  if (!isPart(above) || !isPart(below) || goesOn(upper) || goesOn(main)) return false;
  const isHeading = above.length > 3 && upper.baseline - rule.y < 0.18 * upper.size;
  if (isHeading && !atoms.some((atom) => isOnAxis(atom, rule))) return false;

  const text = `\\frac{${write(above)}}{${write(below)}}`;
  const { left, right } = rule;
  fold(atoms, [...above, ...below], { text, baseline: rule.y - 0.27 * size, size, left, right });
  return true;
}

function isOnAxis(atom: Atom, rule: Rule): boolean {
  return (
    gap(atom, rule) < atom.size && Math.abs(rule.y - atom.baseline - 0.27 * atom.size) < 0.12 * atom.size
  );
}

function hasColumns(row: Atom[]): boolean {
  const sorted = [...row].sort((a, b) => a.left - b.left);
  return sorted.some((atom, at) => atom.left - (sorted[at - 1]?.right ?? atom.left) > 1.1 * atom.size);
}

function foldOverline(atoms: Atom[], { rule, below, main }: Bar): boolean {
  const box = around(below);
  const isSnug = Math.max(Math.abs(box.left - rule.left), Math.abs(box.right - rule.right)) < 0.2 * main.size;
  if (!isSnug || rule.y - box.top > 0.25 * main.size || rule.y - main.baseline < 0.45 * main.size)
    return false;
  const isUnderline = (atom: Atom) =>
    spans(rule, centre(atom)) && atom.baseline > rule.y && atom.baseline - rule.y < 0.2 * atom.size;
  if (below.length > 12 || atoms.some(isUnderline)) return false;
  const { baseline, size } = main;
  fold(atoms, below, { text: `\\overline{${write(below)}}`, baseline, size, top: rule.y });
  return true;
}

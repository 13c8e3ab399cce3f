// Reads what is stacked without a bar: tall brackets, the limits of a sum, and the rows of a matrix.

import { unread } from "../shared/unread.ts";
import { type Atom, around, centre, fold, gap, height, largest, spans } from "./geometry.ts";
import { isSmaller, script, write } from "./lines.ts";

const BRACKETS = { "(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "∫": "⌠⎮⌡" };
/** TeX builds a tall upright bar from pieces that are shorter than a letter. */
const isPiece = (atom: Atom) =>
  /^[⎛-⎮⌠⌡]$/.test(atom.text) || (/^[|∣‖∥]$/.test(atom.text) && height(atom) < 0.65 * atom.size);

/** A tall bracket is a column of pieces. */
export function foldBrackets(atoms: Atom[]) {
  const pieces = new Set(atoms.filter(isPiece).sort((a, b) => b.top - a.top));
  for (const first of pieces) {
    const column = [first];
    for (const piece of pieces) {
      const last = column.at(-1) ?? first;
      if (/[⎝⎠⎣⎦⎩⎭⌡]/.test(last.text) && !/[⎪⎜⎟⎢⎥]/.test(piece.text)) continue;
      const isNext =
        Math.abs(piece.left - first.left) < 0.1 * first.size && last.bottom - piece.top < 0.5 * first.size;
      if (piece !== first && isNext) column.push(piece);
    }
    for (const piece of column) pieces.delete(piece);
    const text = Object.entries(BRACKETS).find(([, parts]) => parts.includes(first.text))?.[0] ?? first.text;
    const { top, bottom } = around(column);
    fold(atoms, column, { text, size: first.size, baseline: (top + bottom) / 2 - 0.25 * first.size });
  }
}

/** Symbols that TeX builds from overlapping glyphs, by those glyphs. */
const COMPOUNDS: [RegExp, string][] = [
  [/^↦−*→$/, "↦"],
  [/^←−*→$/, "↔"],
  [/^−+→$/, "→"],
  [/^←−+$/, "←"],
  [/^⇐=*⇒$/, "⇔"],
  [/^=+⇒$/, "⇒"],
  [/^⇐=+$/, "⇐"],
  [/^(∼=|=∼)$/, "≅"],
  [/^(∈\/|\/∈)$/, "∉"],
];

export function foldCompounds(atoms: Atom[]) {
  const runs: Atom[][] = [];
  for (const atom of atoms.filter(({ text }) => /^[↦←→−⇐⇒=∼∈/]$/.test(text))) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    const isJoined =
      last && gap(last, atom) < 0.02 * atom.size && Math.abs(last.baseline - atom.baseline) < 0.4 * atom.size;
    if (run && isJoined) run.push(atom);
    else runs.push([atom]);
  }
  for (const run of runs) {
    const text = COMPOUNDS.find(([glyphs]) => glyphs.test(run.map((atom) => atom.text).join("")))?.[1];
    if (text) fold(atoms, run, { text, baseline: around(run).bottom, size: largest(run)?.size ?? 0 });
  }
}

/** Three full stops, each lower than the last, stand for the rows that a matrix leaves out. */
export function foldDots(atoms: Atom[]) {
  for (let at = 0; at + 2 < atoms.length; at++) {
    const [first, last] = [atoms[at], atoms[at + 2]];
    if (first?.text !== "." || atoms[at + 1]?.text !== "." || last?.text !== ".") continue;
    const drop = (first.baseline - last.baseline) / last.size;
    if (drop < 0.4 || drop > 0.9 || gap(first, last) > last.size) continue;
    const text = gap(first, last) < 0 ? "⋮" : "⋱";
    fold(atoms, atoms.slice(at, at + 3), { text, baseline: last.baseline, size: last.size });
  }
}

/** Writes what stands over and under a sum, a limit or an arrow as its scripts. */
export function foldLimits(atoms: Atom[]) {
  for (const operator of operatorsIn(atoms)) {
    const main = operator[0];
    if (!main) continue;
    const box = around(operator);
    const { baseline, size } = main;
    const at = atoms.indexOf(main);
    const near = atoms.slice(Math.max(0, at - 40), at + 40);
    const limit = (isBeyond: (atom: Atom) => boolean) => {
      const candidates = near.filter((atom) => isSmaller(atom, main) && isBeyond(atom));
      const row = candidates.filter((atom) => spans(box, centre(atom)));
      for (const atom of [...candidates, ...[...candidates].reverse()]) {
        const isLevel = row.some((other) => Math.abs(other.baseline - atom.baseline) < 0.02 * size);
        if (!row.includes(atom) && gap(atom, around(row)) < (isLevel ? 0.45 : 0.25) * size) row.push(atom);
      }
      // The scripts of a neighbouring line come as close, but are drawn straight after a base on that line.
      const isScript = row.some((atom) => {
        const before = atoms[atoms.indexOf(atom) - 1];
        return (
          before &&
          isSmaller(atom, before) &&
          Math.abs(before.baseline - baseline) > 0.8 * size &&
          gap(before, atom) < 0.3 * size
        );
      });
      return !isScript && Math.abs(centre(around(row)) - centre(box)) < 0.3 * size ? row : [];
    };
    const lower = limit((atom) => atom.top < box.bottom + 0.1 * size && atom.top > box.bottom - 0.75 * size);
    const upper = limit((atom) => atom.bottom > box.top - 0.4 * size && atom.bottom < box.top + 0.5 * size);
    if (lower.length + upper.length === 0) continue;
    const text = write(operator) + script("_", write(lower)) + script("^", write(upper));
    fold(atoms, [...operator, ...lower, ...upper], { text: `${text} `, baseline, size });
  }
}

function operatorsIn(atoms: Atom[]): Atom[][] {
  return atoms.flatMap((atom, at) => {
    if (/^[∑∏∐⋃⋂⋀⋁⨁⨂∫=→←↦⇒⇐⇔⇌]$/.test(atom.text)) return [[atom]];
    const word = atom.text + atoms[at + 1]?.text + atoms[at + 2]?.text;
    return /^(lim|max|min|sup|inf)$/.test(word) ? [atoms.slice(at, at + 3)] : [];
  });
}

/** Several rows inside tall brackets are a matrix, and after a lone brace they are cases. */
export function foldRows(atoms: Atom[]) {
  const isTall = (atom: Atom) => height(atom) > 1.5 * atom.size;
  const openers = atoms.filter((atom) => /^[([{|∣]$/.test(atom.text) && isTall(atom));
  // Inner brackets come first. Of two upright bars, the left one opens.
  const bars = openers.filter(({ text }) => /[|∣]/.test(text)).sort((a, b) => a.left - b.left);
  const brackets = openers.filter((atom) => !bars.includes(atom)).sort((a, b) => b.left - a.left);
  for (const open of [...bars, ...brackets]) {
    if (!atoms.includes(open)) continue;
    const beside = atoms.filter(
      (atom) =>
        atom.left > centre(open) && atom.baseline > open.bottom - 0.1 * open.size && atom.baseline < open.top,
    );
    const close = closerOf(open, beside);
    if (!close && open.text !== "{") continue;
    const inside = close ? beside.filter((atom) => centre(atom) < close.left) : casesAfter(open, beside);
    const rows = rowsOf(inside);
    if (rows.length < 2) continue;
    const body = rows.map(writeCells).join(" \\\\ ");
    const whole = close
      ? `${open.text}\\begin{matrix}${body}\\end{matrix}${close.text}`
      : `\\begin{cases}${body}\\end{cases}`;
    // Rows that run into each other were not rows, but something else that is stacked.
    const levels = rows.map((row) => largest(row)?.baseline ?? 0);
    const isClear = levels.every((level, at) => (levels[at - 1] ?? Infinity) - level > 0.7 * open.size);
    const { baseline, size } = open;
    fold(atoms, [open, ...inside, ...(close ? [close] : [])], {
      text: isClear ? whole : unread("formula"),
      baseline,
      size,
    });
  }
}

function closerOf(open: Atom, beside: Atom[]): Atom | undefined {
  const peers = beside.filter((atom) => Math.abs(height(atom) - height(open)) < 0.2 * open.size);
  const closer = { "(": ")", "[": "]", "{": "}" }[open.text] ?? open.text;
  let depth = 0;
  for (const atom of peers.sort((a, b) => a.left - b.left)) {
    if (atom.text === closer && depth-- === 0) return atom;
    if (atom.text === open.text) depth++;
  }
  return undefined;
}

/** Cases end at a wide gap, or where the line around them goes on. */
function casesAfter(open: Atom, beside: Atom[]): Atom[] {
  const inside: Atom[] = [];
  let edge = open.right;
  for (const atom of [...beside].sort((a, b) => a.left - b.left)) {
    if (atom.left - edge > 2.5 * open.size) break;
    inside.push(atom);
    edge = Math.max(edge, atom.right);
  }
  const end = around(
    inside.filter((atom) => Math.abs(atom.baseline - open.baseline) > 0.4 * open.size),
  ).right;
  const hasMiddleRow = inside.some(
    (atom) =>
      atom.left - open.right < open.size &&
      Math.abs(atom.baseline - open.baseline) < 0.2 * open.size &&
      !isSmaller(atom, open),
  );
  return hasMiddleRow ? inside : inside.filter((atom) => atom.left < end);
}

function rowsOf(atoms: Atom[]): Atom[][] {
  const main = largest(atoms);
  if (!main) return [];
  const levels: number[] = [];
  for (const { baseline } of atoms.filter((atom) => !isSmaller(atom, main))) {
    if (levels.every((level) => Math.abs(level - baseline) > 0.45 * main.size)) levels.push(baseline);
  }
  const nearest = (atom: Atom) =>
    levels.reduce((a, b) => (Math.abs(a - atom.baseline) <= Math.abs(b - atom.baseline) ? a : b));
  return [...levels].sort((a, b) => b - a).map((level) => atoms.filter((atom) => nearest(atom) === level));
}

function writeCells(row: Atom[]): string {
  const cells: Atom[][] = [];
  for (const atom of [...row].sort((a, b) => a.left - b.left)) {
    const cell = cells.at(-1);
    if (cell && gap(around(cell), atom) < 0.7 * atom.size) cell.push(atom);
    else cells.push([atom]);
  }
  return cells.map(write).join(" & ");
}

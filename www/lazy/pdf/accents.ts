// Joins the marks that are drawn as glyphs of their own to what they mark: ä, x̂, ≠ and the arrow of a vector.

import { type Atom, around, centre, fold, gap, largest, spans, width } from "./geometry.ts";
import { write } from "./lines.ts";

const SPACING = "`´ˆ˜¯ˉ˘˙¨˚˝ˇ¸";
const COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327";

export function foldAccents(atoms: Atom[]) {
  for (const mark of atoms.filter(({ text }) => SPACING.includes(text) || /^\p{Mn}$/u.test(text))) {
    const sign = COMBINING[SPACING.indexOf(mark.text)] ?? mark.text;
    const base = baseOf(mark, atoms);
    if (!base) continue;
    base.text = sign === "\u20d7" ? `\\vec{${base.text}}` : (base.text.replace("ı", "i") + sign).normalize();
    base.isSpaced ||= mark.isSpaced;
    atoms.splice(atoms.indexOf(mark), 1);
  }
}

function baseOf(mark: Atom, atoms: Atom[]): Atom | undefined {
  const at = atoms.indexOf(mark);
  // A mark with no width reaches back over the glyph before it, except for the slash, which TeX sets first.
  const reach = width(mark) > 0.05 * mark.size ? 0 : mark.text === "\u0338" ? 0.3 : -0.2;
  const x = centre(mark) + reach * mark.size;
  const isUnder = (atom: Atom) =>
    atom !== mark && spans(atom, x) && Math.abs(mark.baseline - atom.baseline) < 0.6 * mark.size;
  const near = atoms.slice(Math.max(0, at - 3), at + 6).filter((atom) => !/^[,.;]$/.test(atom.text));
  return largest(near.filter(isUnder)) ?? near.find((atom) => isBeside(atom, mark));
}

/** The accent of a slanted letter is shifted to the right. */
function isBeside(atom: Atom, mark: Atom): boolean {
  const isLevel = Math.abs(mark.baseline - atom.baseline) < 0.6 * mark.size;
  return (
    atom !== mark &&
    isLevel &&
    /^\p{L}$/u.test(atom.text) &&
    gap(atom, mark) < (width(mark) > 0 ? -0.05 : 0.3) * mark.size
  );
}

/** An arrow over letters is a head and some pieces of shaft. */
export function foldVectors(atoms: Atom[]) {
  for (const head of atoms.filter(({ text }) => text === "→" || text === "⇀")) {
    const level = atoms.filter((atom) => Math.abs(atom.baseline - head.baseline) < 0.05 * head.size);
    const arrow = [head];
    for (const piece of level.filter(({ text }) => text === "−").sort((a, b) => b.left - a.left)) {
      if (gap(piece, around(arrow)) < 0.1 * head.size) arrow.push(piece);
    }
    const box = around(arrow);
    const under = atoms.filter((atom) => {
      const drop = (head.baseline - atom.baseline) / Math.max(head.size, atom.size);
      return drop > 0.15 && drop < 1.05 && spans(box, centre(atom));
    });
    const main = largest(under);
    if (!main || main.size < 0.95 * head.size || head.baseline - main.baseline > 0.88 * main.size) continue;
    if (!/^\p{L}|0/u.test(main.text)) continue;
    const { baseline, size } = main;
    fold(atoms, [...arrow, ...under], {
      text: `\\vec{${write(under)}}`,
      baseline,
      size,
      top: baseline + size,
    });
  }
}

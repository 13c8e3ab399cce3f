// Sets atoms in lines, and writes a line with its spaces, exponents and subscripts.

import { type Atom, around, centre, gap, largest, spans, width } from "./geometry.ts";

/** The lines keep the order in which they were drawn, because that is how files tell their columns apart. */
export function linesOf(atoms: Atom[]): Atom[][] {
  const runs: { main: Atom; atoms: Atom[] }[] = [];
  for (const atom of atoms) {
    const run = runs.at(-1);
    if (run && (isLevel(run.main, atom) || isScriptOf(run.atoms.at(-1), atom))) {
      run.atoms.push(atom);
      if (atom.size > 1.05 * run.main.size) run.main = atom;
    } else if (run && isNextCell(run.atoms.at(-1), atom)) {
      run.atoms.push(atom);
      run.main = atom;
    } else runs.push({ main: atom, atoms: [atom] });
  }

  // Word processors may draw a formula long after the sentence that left room for it.
  const lines: typeof runs = [];
  for (const run of runs) {
    const home = lines
      .slice(-200)
      .findLast((line) => isLevel(line.main, run.main) && fits(run.atoms, line.atoms));
    if (home) home.atoms = home.atoms.concat(run.atoms);
    else lines.push(run);
  }
  return lines.map((line) => line.atoms);
}

function isLevel(a: Atom, b: Atom): boolean {
  // The smaller size sets a limit, so that a drop capital does not gather the lines beside it.
  const size = Math.min(Math.max(a.size, b.size), 1.6 * Math.min(a.size, b.size));
  return Math.abs(a.baseline - b.baseline) < (Math.abs(a.size - b.size) < 0.1 * size ? 0.45 : 0.6) * size;
}

/** The exponent of a tall bracket, or of another exponent, is far from the line but beside its base. */
function isScriptOf(base: Atom | undefined, atom: Atom): boolean {
  // An integral sign may be of any height, and its lower limit is tucked under it.
  if (base && /^[∫∬∭∮∑∏]$/.test(base.text) && isSmaller(atom, base) && gap(base, atom) < 0.3 * base.size) {
    return Math.abs(atom.baseline - base.baseline) < 1.5 * base.size;
  }
  if (!base || atom.size > 1.05 * base.size || Math.abs(atom.left - base.right) > 0.3 * base.size)
    return false;
  if (isLevel(base, atom)) return true;
  return isSmaller(atom, base) && atom.bottom < base.top && atom.top > base.bottom;
}

/** The cells of a table's row are not level when some of them have two lines. */
function isNextCell(last: Atom | undefined, atom: Atom): boolean {
  return (
    !!last && atom.left - last.right > 0.5 * atom.size && Math.abs(atom.baseline - last.baseline) < atom.size
  );
}

function fits(run: Atom[], line: Atom[]): boolean {
  const box = around(run);
  if (gap(box, around(line)) > 0.6 * (run[0]?.size ?? 0)) return false;
  if (!line.some((atom) => gap(atom, box) < atom.size)) return false;
  return !run.some((atom) => line.some((other) => spans(other, centre(atom))));
}

export const isSmaller = (atom: Atom, base: Atom) => atom.size < 0.88 * base.size;

export function write(line: Atom[]): string {
  const atoms = [...line]
    .sort((a, b) => a.left - b.left)
    .filter((atom, at, all) => !isOverprint(atom, all[at - 1]));
  let base = largest(atoms);
  let text = "";
  let edge = -Infinity;
  for (let at = 0, atom = atoms[0]; atom && base; atom = atoms[at]) {
    const scripts = scriptsFrom(atoms, at, base, edge);
    if (text && isApart(atom, atom.left - edge, base, scripts.length > 0)) text += " ";
    if (scripts.length > 0) {
      const { baseline } = base;
      text += script("_", write(scripts.filter((part) => part.baseline < baseline)));
      text += script("^", write(scripts.filter((part) => part.baseline >= baseline)));
    } else {
      text += atom.text;
      base = atom;
    }
    edge = Math.max(edge, atom.right, around(scripts).right);
    at += scripts.length || 1;
  }
  return text;
}

/** Some programs make bold by printing twice. */
function isOverprint(atom: Atom, previous: Atom | undefined): boolean {
  if (atom.text !== previous?.text) return false;
  return (
    atom.left - previous.left < 0.25 * width(atom) &&
    Math.abs(atom.baseline - previous.baseline) < 0.15 * atom.size
  );
}

function isApart(atom: Atom, room: number, base: Atom, isScript: boolean): boolean {
  if (isScript) return room > 0.24 * base.size;
  if (atom.isSpaced) return true;
  // Chinese is justified by spreading its characters.
  const isChinese = [atom, base].every(({ text }) => /[\u3000-\u9fff\uff00-\uffef]/.test(text));
  return room > (isChinese ? 0.4 : 0.14) * Math.min(Math.max(atom.size, base.size), 1.5 * atom.size);
}

/** The small atoms from `at` on that are raised or lowered, if they touch what comes before or after them. */
function scriptsFrom(atoms: Atom[], at: number, base: Atom, edge: number): Atom[] {
  const scripts: Atom[] = [];
  for (let atom = atoms[at]; atom; atom = atoms[at + scripts.length]) {
    const rise = (atom.baseline - base.baseline) / base.size;
    // The scripts of the smallest type are no smaller than it.
    const isSmallest = base.size < 6.5 && atom.size <= base.size && Math.abs(rise) > 0.15;
    if (atom.isRough || !(isSmaller(atom, base) || isSmallest) || (rise > -0.07 && rise < 0.18)) break;
    if (atom.left - (scripts.at(-1)?.right ?? atom.left) > base.size) break;
    scripts.push(atom);
  }
  const box = around(scripts);
  const room = Math.min(box.left - edge, (atoms[at + scripts.length]?.left ?? Infinity) - box.right);
  const isProse = scripts.length > 30 || base.size > 2.5 * (largest(scripts)?.size ?? 0);
  return room < 0.5 * base.size && !isProse ? scripts : [];
}

export function script(sign: "^" | "_", text: string): string {
  if (sign === "^" && /^[∘◦]$/.test(text)) return "°";
  if (!text || (sign === "^" && /^([′″'°®™©]+|st|nd|rd|th)$/.test(text))) return text;
  return [...text].length === 1 ? sign + text : `${sign}{${text}}`;
}

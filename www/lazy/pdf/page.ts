// The text of one page, from what is drawn on it. Formulas are written as in LaTeX.

import { unread } from "../shared/unread.ts";
import { foldAccents, foldVectors } from "./accents.ts";
import { foldBars } from "./bars.ts";
import { figuresOf, markInline, placeOf } from "./figures.ts";
import { type Atom, around } from "./geometry.ts";
import type { Ink } from "./ink.ts";
import { linesOf, write } from "./lines.ts";
import { foldBrackets, foldCompounds, foldDots, foldLimits, foldRows } from "./stacks.ts";
import { UNKNOWN } from "./symbols.ts";

export function textOf(ink: Ink): string {
  const glyphs = [...ink.atoms.values()].flat();
  const level = [...(ink.atoms.get(0) ?? [])];
  const figures = figuresOf(ink.pictures, ink.drawings, level);
  // Letters that were turned into outlines are many small drawings.
  if (glyphs.length === 0) return figures.length > 0 || ink.strokes.length > 500 ? unread("page") : "";
  if (glyphs.filter(({ text }) => text === UNKNOWN).length > 0.6 * glyphs.length) return unread("page");

  foldAccents(level);
  foldVectors(level);
  foldCompounds(level);
  foldDots(level);
  foldBrackets(level);
  foldLimits(level);
  foldBars(level, ink.rules, ink.strokes);
  foldRows(level);
  markInline(level, ink, figures);

  const lines = linesOf(level).map((line) => ({ box: around(line), text: write(line) }));
  for (const box of figures) {
    lines.splice(
      placeOf(
        box,
        lines.map((line) => line.box),
      ),
      0,
      { box, text: unread("figure") },
    );
  }
  const turned = [...ink.atoms].flatMap(([degrees, atoms]) => (degrees === 0 ? [] : writeTurned(atoms)));
  return finish([...lines.map((line) => line.text), ...turned].join("\n"));
}

function writeTurned(atoms: Atom[]): string[] {
  foldAccents(atoms);
  return linesOf(atoms).map(write);
}

export function finish(text: string): string {
  const marked = text
    .replace(/\ufffd(?:\s*\ufffd)*/g, unread("text"))
    // A level brace ties a note to a part of a formula, and which part is lost.
    .replace(/[︷︸](?:\s*[︷︸])+/g, unread("formula"));
  return unwrap(marked.replace(/ {2,}/g, " "));
}

/** Joins the lines that only the width of the page had broken, so that sentences and words are whole. */
function unwrap(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .replace(/(\p{Ll})-\n(?=\p{Ll})/gu, "$1")
    .replace(/([\p{Ll},]) ?\n(?=\p{Ll}{2})/gu, "$1 ")
    .replace(/^(.{25,}[\p{sc=Han}，、])\n(?=\p{sc=Han})/gmu, "$1")
    .trim();
}

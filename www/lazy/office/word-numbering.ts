// Word stores no list's numbers, only the rules for counting. "Question 3, option B" needs them counted.

import { unread } from "../shared/unread.ts";
import { numeral } from "./numerals.ts";
import { asDrawn } from "./symbols.ts";
import { nearest, type Styles } from "./word-styles.ts";
import { attribute, child, children, isOn, setting } from "./xml.ts";

const DEPTHS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
/** A pattern is repeated for every item, so a huge one would multiply the size of the file. */
const MOST_PATTERN_LENGTH = 100;

interface List {
  levels: (Element | undefined)[];
  starts: number[];
  /** The levels that start afresh when this list first reaches them. */
  restarts: Set<number>;
  /** Shared by all lists with one definition, since they continue each other. */
  counts: (number | undefined)[];
}

export class Numbering {
  private readonly lists = new Map<string, List>();

  constructor(
    root: Element | undefined,
    private readonly styles: Styles,
  ) {
    const byId = (name: string) =>
      new Map(children(root, name).map((it) => [attribute(it, `${name}Id`), it]));
    const [instances, definitions] = [byId("num"), byId("abstractNum")];
    const definitionOf = (id?: string) => definitions.get(setting(instances.get(id), "abstractNumId"));
    const counts = new Map([...definitions.values()].map((it) => [it, [] as List["counts"]]));
    for (const [id, instance] of instances) {
      const own = definitionOf(id);
      const [listStyle] = styles.lineage(setting(own, "numStyleLink"));
      const definition = definitionOf(setting(listStyle, "pPr", "numPr", "numId")) ?? own;
      if (!id || !definition) continue;
      const overrides = byDepth(children(instance, "lvlOverride"));
      const levels = byDepth(children(definition, "lvl")).map((it, at) => child(overrides[at], "lvl") ?? it);
      this.lists.set(id, {
        levels,
        starts: levels.map((it, at) =>
          Number(setting(overrides[at], "startOverride") ?? setting(it, "start") ?? 0),
        ),
        restarts: new Set(DEPTHS.filter((at) => child(overrides[at], "startOverride"))),
        counts: counts.get(definition) ?? [],
      });
    }
  }

  /** Counts a paragraph, and gives what Word draws before it. Paragraphs must come in their order. */
  next(paragraph: Element): string {
    const styles = this.styles.ofParagraph(paragraph);
    const id = attribute(nearest([paragraph, ...styles], "pPr", "numPr", "numId"), "val");
    if (!id || id === "0") return "";
    const list = this.lists.get(id);
    if (!list) return this.lists.size ? "" : `${unread("text")} `;
    const depth = depthOf(paragraph, styles, list);
    const level = list.levels[depth];
    if (!level) return "";
    count(list, depth);
    const label = isOn(child(level, "rPr", "vanish")) ? "" : labelOf(level, list);
    return label && `${"  ".repeat(depth)}${label} `;
  }
}

function byDepth(elements: Element[]): (Element | undefined)[] {
  return DEPTHS.map((depth) => elements.find((it) => Number(attribute(it, "ilvl")) === depth));
}

function depthOf(paragraph: Element, styles: Element[], { levels }: List): number {
  const stated = (holder: Element) => setting(holder, "pPr", "numPr", "ilvl");
  if (stated(paragraph)) return Number(stated(paragraph));
  for (const style of styles) {
    const linked = levels.findIndex((it) => setting(it, "pStyle") === attribute(style, "styleId"));
    if (linked >= 0) return linked;
    if (stated(style)) return Number(stated(style));
  }
  return 0;
}

function count({ levels, starts, restarts, counts }: List, depth: number): void {
  for (const at of DEPTHS) {
    const last = at <= depth && restarts.delete(at) ? undefined : counts[at];
    // A level that was skipped on the way down counts as begun.
    if (at < depth) counts[at] = last ?? starts[at];
    else if (at === depth) counts[at] = last === undefined ? starts[at] : last + 1;
    else if (depth < Number(setting(levels[at], "lvlRestart") ?? at)) counts[at] = undefined;
  }
}

function labelOf(level: Element, { levels, counts }: List): string {
  const pattern = (setting(level, "lvlText") ?? "").slice(0, MOST_PATTERN_LENGTH);
  if (setting(level, "numFmt") === "bullet") return pattern.trim() && "-";
  const filled = pattern.split(/%([1-9])/).map((piece, at) => {
    if (at % 2 === 0) return asDrawn(piece, undefined, attribute(child(level, "rPr", "rFonts"), "ascii"));
    const depth = Number(piece) - 1;
    const format = child(levels[depth], "numFmt");
    const name = isOn(child(level, "isLgl")) ? "decimal" : (attribute(format, "val") ?? "decimal");
    const value = counts[depth];
    if (value === undefined || name === "bullet") return "";
    // A custom format is given by example: "001, 002, 003, ...".
    const padded = /^0+1(?=,)/.exec(attribute(format, "format") ?? "")?.[0];
    return padded ? String(value).padStart(Math.min(padded.length, 5), "0") : numeral(value, name);
  });
  return filled.join("").trim();
}

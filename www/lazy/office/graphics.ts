// What stands in the text for pictures, charts and embedded objects.

import { unread } from "../shared/unread.ts";
import type { Part } from "./archive.ts";
import { attribute, child, isOn, outermost } from "./xml.ts";

const EMU_PER_POINT = 12700;
const POINTS = new Map(Object.entries({ pt: 1, in: 72, cm: 28.35, mm: 2.835, pc: 12, px: 0.75, "": 0.75 }));

/** The mark for another program's object, such as MathType's. */
export function embedded(program = ""): string {
  if (/equation|mathtype|dsmt|axmath|mathdocument/i.test(program)) return unread("formula");
  return unread(/^(word|excel\.sheet|wps)/i.test(program) ? "text" : "figure");
}

/** The mark for a picture or a chart. SmartArt's words can be read, though not how they are arranged. */
export function figure(graphic: Element, part: Part): string {
  const diagram = part.linked(attribute(outermost(graphic, "relIds")[0], "dm"));
  const labels = outermost(diagram?.root, "p").map((it) => it.textContent.trim());
  return [unread("figure"), ...labels.filter(Boolean)].join("\n");
}

/** Rules and specks are ornaments. Anything as large as a letter may be a picture of one. */
export function isDecorative(graphic: Element): boolean {
  if (isOn(outermost(graphic, "decorative")[0])) return true;
  const sides = size(graphic);
  return Math.min(...sides) < 4 || Math.max(...sides) < 8;
}

/** Width and height in points, which are NaN where the file does not say. */
export function size(graphic: Element): number[] {
  const extent = outermost(graphic, "extent", "ext").find((it) => it.hasAttribute("cx"));
  if (extent)
    return ["cx", "cy"].map(
      (side) => (Number(attribute(extent, side)) * scale(graphic, side)) / EMU_PER_POINT,
    );
  const style = graphic.querySelector("[style]")?.getAttribute("style") ?? "";
  return ["width", "height"].map((side) => {
    const [, amount, unit = ""] = new RegExp(`(?:^|;)\\s*${side}:\\s*([\\d.]+)([a-z]*)`).exec(style) ?? [];
    return Number(amount) * Number(POINTS.get(unit));
  });
}

/** A group on a slide measures its members in units of its own. */
function scale(graphic: Element, side: string): number {
  const group = graphic.parentElement?.closest("grpSp");
  if (!group) return 1;
  const length = (name: string) => Number(attribute(child(group, "grpSpPr", "xfrm", name), side));
  return (length("ext") / length("chExt") || 1) * scale(group, side);
}

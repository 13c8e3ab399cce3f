// One slide: its title, then its shapes in the order that a screen reader takes them, then the speaker's notes.

import { unread } from "../shared/unread.ts";
import type { Part } from "./archive.ts";
import { embedded, figure, isDecorative, size } from "./graphics.ts";
import { slideText } from "./slide-text.ts";
import { table } from "./table.ts";
import { attribute, child, children, isTrue, outermost } from "./xml.ts";

/** Placeholders that repeat on every slide and say nothing about it. */
const FURNITURE = ["sldNum", "dt", "ftr", "hdr"];

export function slide(part: Part): string {
  const shapes = shapesOf(part);
  const ordered = [...shapes.filter(isTitle), ...shapes.filter((it) => !isTitle(it))];
  const blocks = ordered.map((it) => shapeText(it, part));
  if (isDrawing(shapes) || (child(part.root, "cSld", "bg", "bgPr", "blipFill") && !blocks.some(Boolean))) {
    blocks.push(unread("figure"));
  }
  const notes = shapesOf(part.related("notesSlide"))
    .filter((it) => roleOf(it) === "body")
    .map((it) => slideText(child(it, "txBody")))
    .join("\n");
  if (notes.trim()) blocks.push(`[speaker notes]\n${notes}`);
  return blocks.filter((it) => it.trim()).join("\n\n");
}

function shapesOf(part: Part | undefined): Element[] {
  const within = (group: Element | undefined): Element[] =>
    children(group)
      .filter((it) => !isTrue(attribute(child(it.firstElementChild, "cNvPr"), "hidden")))
      .flatMap((it) => (it.localName === "grpSp" ? within(it) : [it]));
  return within(child(part?.root, "cSld", "spTree"));
}

function shapeText(shape: Element, part: Part): string {
  const picture = () => (isDecorative(shape) ? "" : figure(shape, part));
  switch (shape.localName) {
    case "sp": {
      if (FURNITURE.includes(roleOf(shape) ?? "")) return "";
      const text = slideText(child(shape, "txBody"), listStyles(shape, part));
      if (text && isTitle(shape)) return `# ${text.trim().replace(/\n+/g, " ")}`;
      return child(shape, "spPr", "blipFill") ? `${picture()}\n${text}`.trim() : text;
    }
    case "graphicFrame": {
      const [content] = outermost(shape, "tbl", "oleObj");
      if (!content) return picture();
      if (content.localName === "oleObj") return embedded(attribute(content, "progId"));
      return table(children(content, "tr").map((row) => children(row, "tc").map(cellText)));
    }
    case "pic":
    case "contentPart":
      return picture();
    default:
      return "";
  }
}

function cellText(cell: Element): string {
  const isCovered = isTrue(attribute(cell, "hMerge")) || isTrue(attribute(cell, "vMerge"));
  if (isCovered) return "";
  return slideText(child(cell, "txBody")) || (child(cell, "tcPr", "blipFill") ? unread("figure") : "");
}

/** A flow chart or a diagram is many loose shapes, whose labels alone do not say what it shows. */
function isDrawing(shapes: Element[]): boolean {
  const outlines = shapes
    .filter((it) => ["sp", "cxnSp"].includes(it.localName) && !child(it, "txBody")?.textContent.trim())
    .filter((it) => Math.max(...size(it)) >= 8)
    .map((it) =>
      child(it, "spPr", "custGeom") ? "freeform" : attribute(child(it, "spPr", "prstGeom"), "prst"),
    )
    // Empty boxes are backgrounds and highlights, and a lone line or arrow only points.
    .filter((it) => it !== undefined && !/rect$/i.test(it));
  return outlines.length > 1 || outlines.some((it) => !/line|connector|arrow|brace|bracket/i.test(it ?? ""));
}

function listStyles(shape: Element, part: Part): (Element | undefined)[] {
  if (!placeholder(shape)) return [];
  const layout = part.related("slideLayout");
  const master = layout?.related("slideMaster");
  const index = (it: Element) => attribute(placeholder(it), "idx") ?? "0";
  const inLayout = shapesOf(layout).find((it) => placeholder(it) && index(it) === index(shape));
  const inMaster = shapesOf(master).find((it) => (isTitle(shape) ? isTitle(it) : roleOf(it) === "body"));
  return [
    child(inLayout, "txBody", "lstStyle"),
    child(inMaster, "txBody", "lstStyle"),
    child(master?.root, "txStyles", isTitle(shape) ? "titleStyle" : "bodyStyle"),
  ];
}

function placeholder(shape: Element): Element | undefined {
  return child(shape, "nvSpPr", "nvPr", "ph");
}

function roleOf(shape: Element): string | undefined {
  return attribute(placeholder(shape), "type");
}

function isTitle(shape: Element): boolean {
  return roleOf(shape) === "title" || roleOf(shape) === "ctrTitle";
}

// Walks a Word document in reading order, which its list counters and its fields depend on.

import { unread } from "../shared/unread.ts";
import type { Part } from "./archive.ts";
import { embedded, figure, isDecorative } from "./graphics.ts";
import { equation } from "./omml.ts";
import { joinSpans, type Span, underlined } from "./spans.ts";
import { asDrawn, isSymbolFont, symbol } from "./symbols.ts";
import { table } from "./table.ts";
import { drawn, Fields } from "./word-fields.ts";
import { Numbering } from "./word-numbering.ts";
import { type RunFormat, Styles } from "./word-styles.ts";
import { attribute, child, children, isOn, outermost, setting } from "./xml.ts";

/** Word's own limit. */
const MOST_COLUMNS = 63;

interface Paragraph {
  styles: Element[];
  /** Text boxes and notes follow their paragraph, so as not to split a sentence. */
  asides: string[];
}

export class WordBody {
  private readonly styles: Styles;
  private readonly numbering: Numbering;
  private readonly fields = new Fields();
  private readonly notes = new Map<string, Element>();
  private noteCount = 0;

  constructor(private readonly part: Part) {
    this.styles = new Styles(part.related("styles")?.root);
    this.numbering = new Numbering(part.related("numbering")?.root, this.styles);
    for (const kind of ["footnote", "endnote"]) {
      for (const note of children(part.related(`${kind}s`)?.root)) {
        this.notes.set(`${kind}Reference ${attribute(note, "id")}`, note);
      }
    }
  }

  text(): string {
    return this.blocks(this.part.root) + this.fields.unfinished();
  }

  private blocks(container: Element): string {
    const blocks: string[] = [];
    let carried = "";
    for (const block of outermost(
      container,
      "p",
      "tbl",
      "altChunk",
      "oMathPara",
      "oMath",
      "del",
      "moveFrom",
    )) {
      if (block.localName === "tbl") {
        blocks.push(carried, this.table(block));
        carried = "";
        continue;
      }
      const paragraph: Paragraph = { styles: this.styles.ofParagraph(block), asides: [] };
      const text = carried + joinSpans(this.spans(block, paragraph));
      const mark = child(block, "pPr");
      // Deleting the end of a paragraph joins it to the next.
      const isJoined = Boolean(child(mark, "rPr", "del") ?? child(mark, "rPr", "moveFrom"));
      const isHidden = !text.trim() && this.styles.ofRun(mark, paragraph.styles).has("vanish");
      carried = isJoined ? text : "";
      if (!isJoined && !isHidden) blocks.push(this.labelled(block, text));
      blocks.push(paragraph.asides.filter(Boolean).join("\n\n"));
    }
    return [...blocks, carried].filter((it) => it.trim()).join("\n\n");
  }

  private labelled(paragraph: Element, text: string): string {
    // An empty paragraph that only holds a section break takes no number.
    if (!text && child(paragraph, "pPr", "sectPr")) return "";
    const line = this.numbering.next(paragraph) + text;
    const level = this.styles.headingLevel(paragraph);
    return level && text.trim() ? `${"#".repeat(level)} ${line.trimStart()}` : line;
  }

  private table(element: Element): string {
    const blanks = (count: number) => Array<string>(Math.min(Math.max(count | 0, 0), MOST_COLUMNS)).fill("");
    const rows = outermost(element, "tr").filter((row) => !child(row, "trPr", "del"));
    // Merged cells are padded out, so that every value stays under its heading.
    const cells = rows.map((row) => [
      ...blanks(Number(setting(row, "trPr", "gridBefore"))),
      ...outermost(row, "tc").flatMap((cell) => [
        this.blocks(cell),
        ...blanks(Number(setting(cell, "tcPr", "gridSpan")) - 1),
      ]),
    ]);
    return table(cells.filter((row) => row.some(Boolean)));
  }

  private spans(element: Element, paragraph: Paragraph): Span[] {
    const inside = () => children(element).flatMap((it) => this.spans(it, paragraph));
    switch (element.localName) {
      case "pPr":
      case "sdtPr":
      case "del":
      case "moveFrom":
        return [];
      case "r":
        return this.run(element, paragraph);
      case "oMath":
      case "oMathPara":
        return this.fields.pass([{ text: equation(element, (run) => this.mathsRun(run, paragraph)) }]);
      case "fldSimple": {
        const text = drawn(attribute(element, "instr") ?? "");
        return text ? this.fields.pass([{ text }]) : inside();
      }
      // Another file, which Word merges in when it opens this one.
      case "altChunk":
      case "subDoc":
        return [{ text: unread("text") }];
      default:
        return inside();
    }
  }

  private run(run: Element, paragraph: Paragraph): Span[] {
    const format = this.styles.ofRun(run, paragraph.styles);
    const isHidden = format.has("vanish");
    const isUnderlined = (attribute(format.property("u"), "val") ?? "none") !== "none";
    return children(run).flatMap((it) => {
      if (it.localName === "fldChar") {
        const text = this.fields.mark(attribute(it, "fldCharType"));
        return isHidden ? [] : this.fields.pass([{ text }]);
      }
      if (isHidden || it.localName === "rPr") return [];
      const text = this.content(it, format, paragraph);
      if (it.localName.endsWith("Reference")) return [{ text }];
      return this.fields.pass([{ text: isUnderlined ? underlined(text) : text, format: meaningOf(format) }]);
    });
  }

  private mathsRun(run: Element, paragraph: Paragraph): string {
    const format = this.styles.ofRun(run, paragraph.styles);
    if (format.has("vanish") || run.closest("del, moveFrom")) return "";
    const contents = [...children(run), ...children(child(run, "ins"))];
    return contents.map((it) => this.content(it, format, { ...paragraph, asides: [] })).join("");
  }

  private content(element: Element, format: RunFormat, paragraph: Paragraph): string {
    switch (element.localName) {
      case "t":
      case "instrText": {
        const font = format.font("ascii");
        if (!/[\ue000-\uf8ff]/.test(element.textContent)) return asDrawn(element.textContent, font);
        const fonts = [font, format.font("hAnsi"), format.font("eastAsia"), format.font("cs")];
        return asDrawn(element.textContent, font, fonts.find(isSymbolFont));
      }
      case "sym":
        return symbol(attribute(element, "font"), Number.parseInt(attribute(element, "char") ?? "", 16));
      // An emoji.
      case "symEx": {
        const code = Number.parseInt(attribute(element, "char") ?? "", 16);
        return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : unread("text");
      }
      case "tab":
      case "ptab":
        return "\t";
      case "br":
      case "cr":
        return "\n";
      case "noBreakHyphen":
        return "-";
      case "ruby": {
        const [base, reading] = ["rubyBase", "rt"].map((name) =>
          joinSpans(children(child(element, name)).flatMap((it) => this.spans(it, paragraph))),
        );
        return `${base}${reading && `(${reading})`}`;
      }
      case "footnoteReference":
      case "endnoteReference":
        return this.note(`${element.localName} ${attribute(element, "id")}`, paragraph);
      case "object":
      case "pict":
      case "drawing":
      case "contentPart":
        return this.graphic(element, paragraph);
      default:
        return "";
    }
  }

  private note(key: string, paragraph: Paragraph): string {
    const note = this.notes.get(key);
    if (!note) return unread("text");
    // Each is read once, or a note that cites itself would never end.
    this.notes.delete(key);
    this.noteCount += 1;
    const mark = `[^${this.noteCount}]`;
    paragraph.asides.push(`${mark}: ${this.blocks(note).trim()}`);
    return mark;
  }

  private graphic(element: Element, paragraph: Paragraph): string {
    if (attribute(outermost(element, "docPr")[0], "hidden") === "1") return "";
    const parts = outermost(
      element,
      "txbxContent",
      "textpath",
      "OLEObject",
      "objectEmbed",
      "blip",
      "imagedata",
    );
    const named = (...names: string[]) => parts.filter((it) => names.includes(it.localName));
    const [object] = named("OLEObject", "objectEmbed");
    const boxes = named("txbxContent").map((it) => this.blocks(it));
    const wordArt = named("textpath").map((it) => attribute(it, "string") ?? "");
    const texts = [...boxes, ...wordArt].filter(Boolean);
    paragraph.asides.push(texts.join("\n\n"));
    if (object) return embedded(attribute(object, "ProgID") ?? attribute(object, "progId"));
    const isGroup = outermost(element, "wgp", "wpc", "group").length > 0;
    const isOnlyText = texts.length > 0 && !isGroup && !named("blip", "imagedata").length;
    return isOnlyText || isDecorative(element) ? "" : figure(element, this.part);
  }
}

function meaningOf(format: RunFormat): Span["format"] {
  if (format.has("strike") || isOn(format.property("dstrike"))) return "struck";
  const alignment = attribute(format.property("vertAlign"), "val");
  return alignment === "superscript" || alignment === "subscript" ? alignment : undefined;
}

// The text of a Word document, with its headings, lists, tables and equations.

import { Unzip, UnzipInflate } from "fflate";
import { Refusal } from "./shared/refusal.ts";

/** Markup outweighs text many times over, and this much of it is several thousand pages. */
const MOST_XML_BYTES = 64 << 20;
/** Deflate packs at most about a thousand to one, so no step unpacks to more than some 16 MB. */
const STEP_BYTES = 16 << 10;

export async function read(file: File, mostCharacters: number): Promise<string> {
  const xml = await mainPart(new Uint8Array(await file.arrayBuffer()));
  const body = new DOMParser().parseFromString(xml, "application/xml");
  if (body.querySelector("parsererror")) throw new Refusal("damaged");
  const text = textOf(body.documentElement);
  if (text.length > mostCharacters) throw new Refusal("too_large");
  return text;
}

/** Unpacks the document's XML a step at a time, because the sizes that an archive declares may be lies. */
async function mainPart(archive: Uint8Array): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  let isWhole = false;
  const unzip = new Unzip((entry) => {
    if (!/^word[/\\]document\d*\.xml$/.test(entry.name)) return;
    entry.ondata = (error, chunk, isLast) => {
      if (error) throw error;
      size += chunk.length;
      if (size > MOST_XML_BYTES) throw new Refusal("inflates");
      chunks.push(chunk.slice());
      isWhole = isLast;
    };
    entry.start();
  });
  unzip.register(UnzipInflate);
  try {
    for (let at = 0; at < archive.length && !isWhole; at += STEP_BYTES) {
      unzip.push(archive.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= archive.length);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal("damaged");
  }
  if (!isWhole) throw new Refusal("damaged");
  return new Blob(chunks).text();
}

function textOf(element: Element): string {
  const children = [...element.children];
  const child = (name: string) => children.find((it) => it.localName === name);
  const part = (name: string) => children.filter((it) => it.localName === name).map(textOf);
  const setting = (name: string) => value(children[0]?.querySelector(`:scope > ${name}`));
  const inside = () => children.map(textOf).join("");

  switch (element.localName) {
    case "t":
      return element.textContent;
    case "tab":
      return "\t";
    case "br":
    case "cr":
      return "\n";
    case "noBreakHyphen":
      return "-";
    // Formatting, tracked deletions, and the second copy of a drawing's text.
    case "pPr":
    case "del":
    case "moveFrom":
    case "Fallback":
      return "";
    case "r": {
      // 10³ must not become 103.
      const mark = { superscript: "^", subscript: "_" }[setting("vertAlign") ?? ""];
      return mark && inside().trim() ? `${mark}{${inside()}}` : inside();
    }
    case "p":
      return `${child("pPr")?.querySelector("numPr") ? "- " : ""}${inside()}\n\n`;
    case "tr":
      return `| ${part("tc")
        .map((cell) => cell.trim().replace(/\s+/g, " "))
        .join(" | ")} |\n`;
    case "tbl":
      return `${inside()}\n`;

    // Equations are written as LaTeX, which is how the tutor reads and writes them.
    case "oMath":
      return `$${inside()}$`;
    case "f":
      return `\\frac{${part("num")}}{${part("den")}}`;
    case "sub":
      return inside() && `_{${inside()}}`;
    case "sup":
      return inside() && `^{${inside()}}`;
    case "lim":
      return `_{${inside()}}`;
    case "rad":
      return `\\sqrt${part("deg").join("") && `[${part("deg")}]`}{${part("e")}}`;
    case "d":
      return `${setting("begChr") ?? "("}${part("e").join(setting("sepChr") ?? "|")}${setting("endChr") ?? ")"}`;
    case "nary":
      return `${setting("chr") ?? "∫"}${inside()}`;
    case "fName":
      return `${inside()} `;
    case "m":
      return `\\begin{matrix}${part("mr").join(" \\\\ ")}\\end{matrix}`;
    case "mr":
      return part("e").join(" & ");
    case "eqArr":
      return part("e").join("; ");
    default:
      return inside();
  }
}

function value(element: Element | null | undefined): string | undefined {
  return [...(element?.attributes ?? [])].find((attribute) => attribute.localName === "val")?.value;
}

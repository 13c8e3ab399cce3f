// A worker that mends a PDF whose text is stored as bare glyph numbers, as some Chinese editors write it.
//
// pdf.js would read those numbers as characters. The embedded font knows what its glyphs stand for, so its
// table is written into the file as the `ToUnicode` map that was missing.

import { decodePDFRawStream, PDFArray, PDFDict, PDFDocument, PDFName, PDFRawStream } from "pdf-lib";

/** Answers with the mended file, or with nothing if it needs no mending or cannot have it. */
self.onmessage = async ({ data: file }: MessageEvent<File>) => {
  postMessage(await mend(file).catch(() => undefined));
};

async function mend(file: File): Promise<Uint8Array | undefined> {
  const pdf = await PDFDocument.load(await file.arrayBuffer(), { parseSpeed: Infinity });
  let isMended = false;
  for (const [, font] of pdf.context.enumerateIndirectObjects()) {
    if (!(font instanceof PDFDict)) continue;
    const program = unmappedProgram(font);
    if (!program) continue;
    const pairs = glyphsAndCharacters(decodePDFRawStream(program).decode());
    if (pairs.length === 0 && hasKnownOrder(font)) continue;
    font.set(PDFName.of("ToUnicode"), pdf.context.register(pdf.context.stream(characterMap(pairs))));
    isMended = true;
  }
  return isMended ? pdf.save({ useObjectStreams: false, updateFieldAppearances: false }) : undefined;
}

function entry(dict: unknown, key: string) {
  return dict instanceof PDFDict ? dict.lookup(PDFName.of(key)) : undefined;
}

function glyphsOf(font: PDFDict) {
  const descendants = entry(font, "DescendantFonts");
  return descendants instanceof PDFArray ? descendants.lookup(0) : undefined;
}

/** pdf.js has the tables for glyphs that are numbered in one of Adobe's orders. */
function hasKnownOrder(font: PDFDict): boolean {
  return /GB1|CNS1|Japan1|Korea1/.test(String(entry(entry(glyphsOf(font), "CIDSystemInfo"), "Ordering")));
}

/** The TrueType program of a font whose codes are glyph numbers, and which does not say what they mean. */
function unmappedProgram(font: PDFDict): PDFRawStream | undefined {
  const glyphs = glyphsOf(font);
  const isByGlyph = [entry(font, "Encoding"), entry(glyphs, "CIDToGIDMap") ?? "/Identity"].every((name) =>
    String(name).startsWith("/Identity"),
  );
  const program = entry(entry(glyphs, "FontDescriptor"), "FontFile2");
  return isByGlyph && !entry(font, "ToUnicode") && program instanceof PDFRawStream ? program : undefined;
}

/** Reads the font's `cmap` table for Windows and Unicode, which is always in format 4. */
function glyphsAndCharacters(program: Uint8Array): [glyph: number, character: number][] {
  const font = new DataView(program.buffer, program.byteOffset, program.byteLength);
  const rows = (count: number, first: number, size: number) =>
    Array.from({ length: count }, (_, index) => first + index * size);

  const listed = rows(font.getUint16(4), 12, 16).find((at) => font.getUint32(at) === 0x636d_6170);
  if (listed === undefined) return [];
  const cmap = font.getUint32(listed + 8);
  const unicode = rows(font.getUint16(cmap + 2), cmap + 4, 8).find((at) => font.getUint32(at) === 0x3_0001);
  if (unicode === undefined) return [];
  const table = cmap + font.getUint32(unicode + 4);

  // Four columns of this many bytes: where each run of characters ends, starts, is shifted and is looked up.
  const column = font.getUint16(table + 6);
  const characters = new Map<number, number>();
  let character = 0;
  for (const end of rows(column / 2, table + 14, 2)) {
    const [start, shift, lookup] = [end + 2 + column, end + 2 + 2 * column, end + 2 + 3 * column];
    const [first, last, offset] = [font.getUint16(start), font.getUint16(end), font.getUint16(lookup)];
    for (character = Math.max(character, first); character <= Math.min(last, 0xfffe); character++) {
      const code = offset ? font.getUint16(lookup + offset + 2 * (character - first)) : character;
      const glyph = code && (code + font.getUint16(shift)) & 0xffff;
      if (glyph && !characters.has(glyph)) characters.set(glyph, character);
    }
  }
  return [...characters];
}

function characterMap(pairs: number[][]): string {
  const hex = (code: number) => `<${code.toString(16).padStart(4, "0")}>`;
  const lines = pairs.map((pair) => pair.map(hex).join(" ")).join("\n");
  // A glyph that the font does not explain gets a private code, and so is marked as unread.
  const rest = Array.from({ length: 256 }, (_, row) =>
    [row << 8, (row << 8) + 255, 0xe000].map(hex).join(" "),
  );
  return `begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange
    ${rest.length} beginbfrange ${rest.join("\n")} endbfrange
    ${pairs.length} beginbfchar ${lines} endbfchar endcmap`;
}

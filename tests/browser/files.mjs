// Documents and backups made on the spot, so that no binary fixture is needed.
import { createHash } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { PDFDocument, PDFName } from "pdf-lib";

/** A PDF with one line of text a page. Chinese goes through a CID font, whose map pdf.js has to fetch. */
export function pdf(lines, { password } = {}) {
  const lock = password && encryption(password);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${lines.length} /Kids [${lines.map((_, page) => `${5 + 2 * page} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font
      /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 4 >>
      /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>`,
  ];
  for (const line of lines) {
    const isChinese = /\p{sc=Han}/u.test(line);
    const hex = (isChinese ? Buffer.from(line, "utf16le").swap16() : Buffer.from(line)).toString("hex");
    const number = objects.length + 2;
    let content = Buffer.from(`BT /F 8 Tf 20 700 Td <${hex}> Tj ET`);
    if (lock) content = rc4(md5(lock.key, Buffer.from([number, 0, 0, 0, 0])).subarray(0, 10), content);
    objects.push(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${number} 0 R
        /Resources << /Font << /F ${isChinese ? 4 : 3} 0 R >> >> >>`,
      `<< /Length ${content.length} >>\nstream\n${content.toString("latin1")}\nendstream`,
    );
  }
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, index) => {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock ? lock.trailer : ""} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF`, "latin1");
}

/** A PDF whose text is bare glyph numbers, which only the `cmap` table of its embedded font explains. */
export async function glyphPdf(text) {
  const codes = [...new Set(text)].map((character) => character.charCodeAt(0)).sort((a, b) => a - b);
  const shifts = codes.map((code, index) => (index + 1 - code) & 0xffff);
  const columns = [...codes, 0, ...codes, ...shifts, ...codes.map(() => 0)];
  const cmap = [0, 1, 3, 1, 0, 12, 4, 0, 0, 2 * codes.length, 0, 0, 0, ...columns];
  const words = [1, 0, 1, 0, 0, 0, 0x636d, 0x6170, 0, 0, 0, 28, 0, 2 * cmap.length, ...cmap];
  const glyph = (character) => (codes.indexOf(character.charCodeAt(0)) + 1).toString(16).padStart(4, "0");

  const document = await PDFDocument.create();
  const { context } = document;
  const FontFile2 = context.register(context.stream(Buffer.from(Uint16Array.from(words).buffer).swap16()));
  const font = { Type: "Font", BaseFont: "Embedded" };
  const FontDescriptor = { FontName: "Embedded", Flags: 4, FontFile2 };
  const DescendantFonts = [{ ...font, Subtype: "CIDFontType2", FontDescriptor }];
  const outer = context.obj({ ...font, Subtype: "Type0", Encoding: "Identity-H", DescendantFonts });
  const { node: page } = document.addPage();
  page.setFontDictionary(PDFName.of("F"), context.register(outer));
  const content = `BT /F 8 Tf 20 700 Td <${[...text].map(glyph).join("")}> Tj ET`;
  page.addContentStream(context.register(context.stream(content)));
  return document.save();
}

/** The standard security handler, revision 2. */
function encryption(password) {
  const padding = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
  const padded = Buffer.concat([Buffer.from(password), padding]).subarray(0, 32);
  const owner = rc4(md5(padded).subarray(0, 5), padded);
  const key = md5(padded, owner, Buffer.from("fcffffff", "hex"), Buffer.from("id")).subarray(0, 5);
  const [o, u] = [owner, rc4(key, padding)].map((bytes) => bytes.toString("hex"));
  return {
    key,
    trailer: `/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${o}> /U <${u}> >>`,
  };
}

const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts)).digest();

/** Node's OpenSSL no longer offers it. */
function rc4(key, data) {
  const s = Array.from({ length: 256 }, (_, index) => index);
  const swap = (a, b) => ([s[a], s[b]] = [s[b], s[a]]);
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + s[i] + key[i % key.length]) % 256;
    swap(i, j);
  }
  let j = 0;
  return data.map((byte, index) => {
    const i = (index + 1) % 256;
    j = (j + s[i]) % 256;
    swap(i, j);
    return byte ^ s[(s[i] + s[j]) % 256];
  });
}

export function docx(body) {
  const spaces = {
    w: "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    m: "http://schemas.openxmlformats.org/officeDocument/2006/math",
  };
  const xml = `<w:document xmlns:w="${spaces.w}" xmlns:m="${spaces.m}"><w:body>${body}</w:body></w:document>`;
  return zipSync({ "word/document.xml": strToU8(xml) });
}

/** A small archive that claims to hold 100 bytes, and unpacks to 80 MB. */
export function zipBomb() {
  const archive = Buffer.from(
    zipSync({ "word/document.xml": new Uint8Array(80 << 20).fill(32) }, { level: 1 }),
  );
  archive.writeUInt32LE(100, 22);
  archive.writeUInt32LE(100, archive.lastIndexOf("PK\x01\x02") + 24);
  return archive;
}

// The PDF reader, over files that are drawn here glyph by glyph.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { PDFDocument } from "pdf-lib";
import { MUTATIONS, mutate, seeded } from "./mutations.mjs";

// pdf.js needs these two, which Node 20 lacks.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};
ArrayBuffer.prototype.transferToFixedLength ??= function (length) {
  return this.slice(0, length);
};

// Both workers run in this thread.
globalThis.pdfjsWorker = await import("pdfjs-dist/legacy/build/pdf.worker.mjs");
globalThis.self = globalThis;
globalThis.Worker = class {
  postMessage(data) {
    globalThis.postMessage = (answer) => this.onmessage({ data: answer });
    globalThis.onmessage({ data });
  }
  terminate() {}
};

const outdir = mkdtempSync(join(tmpdir(), "wengu-pdf-"));
await build({
  absWorkingDir: fileURLToPath(new URL("../..", import.meta.url)),
  entryPoints: ["www/lazy/pdf.ts", "www/lazy/pdf-fonts.ts"],
  outdir,
  outExtension: { ".js": ".mjs" },
  bundle: true,
  format: "esm",
  alias: { "pdfjs-dist/legacy/build/pdf.mjs": import.meta.resolve("pdfjs-dist/legacy/build/pdf.mjs") },
  external: ["file:*"],
});
const { read } = await import(pathToFileURL(join(outdir, "pdf.mjs")));
await import(pathToFileURL(join(outdir, "pdf-fonts.mjs")));
rmSync(outdir, { recursive: true });

/** Reads a file with these pages. Every glyph in it is half as wide as its font is large. */
async function pagesOf(...contents) {
  const document = await PDFDocument.create();
  const { context } = document;
  const stream = (bytes, entries) => context.register(context.stream(bytes, entries));
  const font = (name, entries) => ({
    Type: "Font",
    Subtype: "Type1",
    BaseFont: name,
    FirstChar: 0,
    Widths: Array(256).fill(500),
    FontDescriptor: { FontName: name, Flags: 4 },
    ...entries,
  });
  const ToUnicode = stream("begincmap 1 beginbfchar <31> <2264> endbfchar endcmap");
  const bare = { FontName: "Bare", Flags: 4, FontFile2: stream(new Uint8Array(12)) };
  const Font = {
    Text: font("Helvetica", { Encoding: "WinAnsiEncoding" }),
    Mapped: font("ABCDEF+CMSY10", { ToUnicode }),
    Bare: context.register(
      context.obj({
        Type: "Font",
        Subtype: "Type0",
        BaseFont: "Bare",
        Encoding: "Identity-H",
        DescendantFonts: [{ Type: "Font", Subtype: "CIDFontType2", BaseFont: "Bare", FontDescriptor: bare }],
      }),
    ),
  };
  for (const name of ["CMSY10", "CMMI10", "CMEX10", "SymbolMT", "MT-Extra"])
    Font[name] = font(`ABCDEF+${name}`);
  const image = { Subtype: "Image", Width: 2, Height: 2, BitsPerComponent: 8, ColorSpace: "DeviceGray" };
  const resources = context.register(context.obj({ Font, XObject: { Picture: stream("abcd", image) } }));
  for (const content of contents) {
    const { node } = document.addPage([600, 800]);
    node.set(context.obj("Resources"), resources);
    node.addContentStream(stream([content].flat().join("\n")));
  }
  return read(new File([await document.save()], "test.pdf"), 1e7, () => {});
}

/** Places are measured from a point in the upper left of the page. */
const put = (text, x, y = 0, size = 10, font = "Text") =>
  `BT /${font} ${size} Tf ${100 + x} ${700 + y} Td <${Buffer.from(text, "latin1").toString("hex")}> Tj ET`;
const symbol = (font, text, x, y = 0) => put(text, x, y, 10, font);
const line = (x, y, toX, toY = y) => `${100 + x} ${700 + y} m ${100 + toX} ${700 + toY} l S`;
const picture = (x, y, width, height) => `q ${width} 0 0 ${height} ${100 + x} ${700 + y} cm /Picture Do Q`;
const SCAN = picture(-100, -700, 600, 800);

/** Every page that the tests have drawn, for the last of them to damage. */
const samples = [];

function check(name, content, expected) {
  samples.push([content].flat().join("\n"));
  test(name, async () => assert.deepEqual(await pagesOf(content), [expected]));
}

check(
  "TeX's symbols are read by their codes",
  [put("(", 0), symbol("CMSY10", "\x001", 5), symbol("CMMI10", ";\x0b", 15), put("]", 25)],
  "(−∞,α]",
);
check("a font's own map is believed", symbol("Mapped", "1", 0), "≤");
check("Symbol and MT Extra are read", [symbol("SymbolMT", "a\xa3p", 0), symbol("MT-Extra", "L", 15)], "α≤π⋯");
check("a slash negates its relation", [symbol("CMSY10", "6", 0), put("=", 0)], "≠");
check("an accent joins its letter", [put("M", 0), put("\xa8", 5), put("uller", 5)], "Müller");
check(
  "glyphs with no meaning are marked",
  [put("See here", 0), symbol("Bare", "\0A\0B", 45)],
  "See here [unread text]",
);

check("an exponent", [put("n", 0), put("k", 5, 4, 7)], "n^k");
check("both scripts", [put("x", 0), put("n+1", 5, 4, 7), put("i", 5, -2, 7)], "x_i^{n+1}");
check("a script's script", [put("e", 0), put("x", 5, 4, 7), put("2", 8.5, 7, 5)], "e^{x^2}");
check("an ordinal is no power", [put("2", 0), put("nd", 5, 4, 7)], "2nd");
check("small capitals are no script", [put("W", 0), put("ORD", 5, 0, 7)], "WORD");

const FRACTION = [put("a+1", 15, 7), line(15, 2.5, 30), put("2", 20, -7)];
check("a fraction", [put("y=", 0), ...FRACTION], "y= \\frac{a+1}{2}");
check(
  "a formula drawn after its paragraph goes back to its place",
  [put("If", 0), put("holds", 35), put("Next", 0, -25), ...FRACTION.toReversed()],
  "If \\frac{a+1}{2} holds\nNext",
);
check("a root", [symbol("CMSY10", "p", 0, 8.5), line(5, 8.5, 15), put("15+1", 5)], "\\sqrt{15}+1");
check("a root drawn with lines", [line(2, -1, 5, 9), line(5, 9, 11), put("3", 5.5)], "\\sqrt{3}");
check("an overline", [line(0, 8, 10), put("AB", 0)], "\\overline{AB}");
check("a vector", [symbol("CMSY10", "\0!", 0, 7), put("AB", 0)], "\\vec{AB}");
check(
  "the limits of a sum",
  [put("n", 0.75, 12, 7), symbol("CMEX10", "X", 0, 9.5), put("i=1", -2.75, -11, 7), put("i", 10)],
  "∑_{i=1}^n i",
);
check(
  "a label over an arrow",
  [put("A", 0), put("up", 11, 6, 7), symbol("CMSY10", "\0!", 10), put("B", 25)],
  "A →^{up} B",
);
check(
  "an exponent is not a limit of the line above",
  [put("max", 0), put("x", 0, -12), put("2", 5, -8, 7)],
  "max\nx^2",
);
check(
  "a matrix",
  [symbol("CMEX10", "\x12", 0, 14), put("1  2", 6, 6), put("3  4", 6, -6), symbol("CMEX10", "\x13", 27, 14)],
  "(\\begin{matrix}1 & 2 \\\\ 3 & 4\\end{matrix})",
);
check(
  "cases",
  [symbol("CMEX10", "\x1a", 0, 14), put("x=1", 6, 6), put("y=2", 6, -6)],
  "\\begin{cases}x=1 \\\\ y=2\\end{cases}",
);
check(
  "an underline is no fraction",
  [put("A big cat", 0), line(10, -1.5, 25), put("A red hat", 0, -12)],
  "A big cat\nA red hat",
);
check(
  "a table is no fraction",
  [put("12", 1, 3), put("34", 1, -9), line(0, 0, 12), line(0, -12, 0, 12), line(12, -12, 12, 12)],
  "12\n34",
);
check(
  "broken lines are joined",
  [put("A long sen-", 0), put("tence goes", 0, -12), put("on.", 0, -24)],
  "A long sentence goes on.",
);
check("bold that is printed twice is read once", [put("Hall", 0), put("Hall", 0.3)], "Hall");
check("turned text is read", `0 1 -1 0 800 0 cm ${put("Up and up", 0)}`, "Up and up");

check(
  "a picture is marked",
  [put("Above", 0), put("Below", 0, -150), picture(0, -120, 100, 100)],
  "Above\n[unread figure]\nBelow",
);
check(
  "a picture in a line is a formula",
  [put("Solve", 0), picture(28, -3, 40, 14), put("now", 71)],
  "Solve [unread formula] now",
);
check("a background is no figure", [SCAN, put("A title on a slide", 0, 0, 40)], "A title on a slide");

test("a scanned page among others is marked, and a blank one is not", async () => {
  assert.deepEqual(await pagesOf(put("Typed", 0), SCAN, ""), ["Typed", "[unread page]", ""]);
});

test("a file of scans has no text", async () => {
  assert.deepEqual(await pagesOf(SCAN, SCAN), ["", ""]);
});

test("a page whose marks are moved, lost or laid over another's is still read", async () => {
  const below = seeded();
  const numberOrWord = /-?[\d.]+(?= )|(?<=<)[\da-f]+|(?<=\/)[\w-]+/g;
  for (let n = 0; n < MUTATIONS; n++) {
    const damaged = () => mutate(samples[below(samples.length)], numberOrWord, below);
    const content = [damaged(), damaged()];
    const [text] = await pagesOf(content).catch((error) =>
      assert.fail(`${error.code}:\n${content.join("\n")}`),
    );
    assert.doesNotMatch(text, /undefined|\[object/, content.join("\n"));
  }
});

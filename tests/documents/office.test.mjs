// Word, PowerPoint and Jupyter files give the text that they show, or a mark where it cannot be read.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { build } from "esbuild";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import katex from "katex";
import { launchOptions } from "../browser/chromium.mjs";
import { MUTATIONS, mutate, seeded } from "./mutations.mjs";

let browser;
let page;

before(async () => {
  browser = await chromium.launch(launchOptions);
  page = await browser.newPage();
  for (const globalName of ["docx", "pptx", "notebook"]) {
    const entryPoints = [fileURLToPath(new URL(`../../www/lazy/${globalName}.ts`, import.meta.url))];
    const { outputFiles } = await build({ entryPoints, globalName, bundle: true, write: false });
    await page.addScriptTag({ content: outputFiles[0].text });
  }
});
after(() => browser?.close());

/** Every file that the tests have read, by reader, for the last of them to damage. */
const samples = { docx: [], pptx: [], notebook: [] };

function read(reader, bytes, most = 1e7) {
  samples[reader].push(bytes);
  return page.evaluate(
    ([reader, base64, most]) => {
      const file = new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], "file");
      return window[reader].read(file, most).catch((error) => ({ refused: error.code ?? error.stack }));
    },
    [reader, Buffer.from(bytes).toString("base64"), most],
  );
}

const SPACES = "w m a p r v o mc wp"
  .split(" ")
  .map((it) => `xmlns:${it}="urn:${it}"`)
  .join(" ");
const root = (name, inside, attributes = "") => `<${name} ${SPACES} ${attributes}>${inside}</${name}>`;
const tag = (name, ...inside) => `<${name}>${inside.join("")}</${name}>`;
const zip = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
const links = (...targets) =>
  root(
    "Relationships",
    targets
      .map(([type, target], at) => `<Relationship Id="r${at}" Type="x/${type}" Target="${target}"/>`)
      .join(""),
  );
const either = (newer, older) =>
  tag("mc:AlternateContent", tag("mc:Choice", newer), tag("mc:Fallback", older));

const set = (name, value) => `<w:${name} w:val="${value}"/>`;
const run = (text, format = "") => tag("w:r", tag("w:rPr", format), tag("w:t", text));
const holding = (...content) => tag("w:r", ...content);
const p = (content, format = "") =>
  tag("w:p", tag("w:pPr", format), content.startsWith("<") ? content : run(content));
const style = (id, ...inside) => `<w:style w:styleId="${id}">${inside.join("")}</w:style>`;
const wordFile = (body, parts = {}) =>
  zip({
    "word/document.xml": root("w:document", tag("w:body", ...body)),
    "word/_rels/document.xml.rels": links(...Object.keys(parts).map((it) => [it, `${it}2.xml`])),
    ...Object.fromEntries(
      Object.entries(parts).map(([name, xml]) => [`word/${name}2.xml`, root(`w:${name}`, xml.join(""))]),
    ),
  });
async function checkWord(body, paragraphs, parts) {
  assert.deepEqual(await read("docx", wordFile(body, parts)), paragraphs.join("\n\n"));
}

const level = (depth, format, pattern, more = "", start = 1) =>
  `<w:lvl w:ilvl="${depth}">${set("start", start)}${set("numFmt", format)}${set("lvlText", pattern)}${more}</w:lvl>`;
const definition = (id, ...levels) =>
  `<w:abstractNum w:abstractNumId="${id}">${levels.join("")}</w:abstractNum>`;
const list = (id, of, more = "") => `<w:num w:numId="${id}">${set("abstractNumId", of)}${more}</w:num>`;
const listed = (id, depth = 0) => tag("w:numPr", set("ilvl", depth), set("numId", id));
const item = (text, id, depth) => p(text, listed(id, depth));

test("questions and their options are numbered, with restarts", () => {
  const restart = `<w:lvlOverride w:ilvl="0">${set("startOverride", 7)}</w:lvlOverride>`;
  const levels = [
    level(0, "decimal", "%1."),
    level(1, "upperLetter", "%2."),
    level(2, "lowerRoman", "%1(%3)"),
  ];
  return checkWord(
    [
      item("a", 1),
      item("b", 1, 1),
      item("c", 1, 1),
      item("d", 1, 2),
      item("5 V", 0),
      item("e", 2),
      item("f", 2, 1),
      item("g", 3),
      item("h", 3),
    ],
    ["1. a", "  A. b", "  B. c", "    1(i) d", "5 V", "2. e", "  A. f", "7. g", "8. h"],
    { numbering: [definition(0, ...levels), list(1, 0), list(2, 0), list(3, 0, restart)] },
  );
});

test("each kind of numeral is written as Word draws it", async () => {
  for (const [format, pattern, start, label] of [
    ["chineseCountingThousand", "%1、", 1, "一、"],
    ["japaneseCounting", "（%1）", 12, "（十二）"],
    ["chineseCounting", "%1", 20, "二十"],
    ["chineseCountingThousand", "%1", 105, "一百零五"],
    ["decimalEnclosedCircleChinese", "%1", 3, "③"],
    ["decimal", "(%1)", 1, "(1)"],
    ["lowerLetter", "%1)", 28, "bb)"],
    ["upperRoman", "%1.", 14, "XIV."],
    ["ordinal", "%1", 22, "22nd"],
    ["bullet", "\uf0b7", 1, "-"],
    ["thaiLetters", "%1", 1, "[unread text]"],
  ]) {
    const numbering = [definition(0, level(0, format, pattern, "", start)), list(1, 0)];
    await checkWord([item("x", 1)], [`${label} x`], { numbering });
  }
});

test("styles give numbers and headings", () =>
  checkWord(
    [p("a", set("pStyle", "One")), p("b", set("pStyle", "Two")), p("c", set("pStyle", "Mine"))],
    ["# 1 a", "  1.1 b", "  1.2 c"],
    {
      styles: [
        style("One", set("name", "heading 1"), tag("w:pPr", listed(1))),
        style("Two", tag("w:pPr", tag("w:numPr", set("numId", 1)))),
        style("Mine", set("basedOn", "Two")),
      ],
      numbering: [
        definition(0, level(0, "decimal", "%1"), level(1, "decimal", "%1.%2", set("pStyle", "Two"))),
        list(1, 0),
      ],
    },
  ));

test("hidden and deleted text is left out, and takes no number", () => {
  const hidden = "<w:vanish/>";
  const deleted = (text) => tag("w:del", holding(tag("w:delText", text)));
  return checkWord(
    [
      item(run("2+2=?") + run("4", hidden) + run("four", set("rStyle", "Key")), 1),
      p("answer", set("pStyle", "Key") + listed(1)),
      p(deleted("old"), listed(1) + tag("w:rPr", "<w:del/>")),
      p(run("jo"), listed(1) + tag("w:rPr", "<w:del/>")),
      item(tag("w:ins", run("ined")) + tag("w:moveFrom", run("moved")), 1),
      p(run("shown", set("vanish", 0)), set("pStyle", "Key")),
      p(tag("m:oMath", tag("m:rad", tag("m:e", tag("m:r", tag("w:rPr", hidden), tag("m:t", "2")))))),
    ],
    ["1. 2+2=?", "2. joined", "shown"],
    {
      styles: [
        style("Secret", set("basedOn", "Key"), tag("w:rPr", hidden)),
        style("Key", set("basedOn", "Secret")),
      ],
      numbering: [definition(0, level(0, "decimal", "%1.")), list(1, 0)],
    },
  );
});

test("symbols, scripts, gaps and crossings-out keep their meaning", () => {
  const sym = (font, code) => holding(`<w:sym w:font="${font}" w:char="${code}"/>`);
  const inSymbol = '<w:rFonts w:ascii="Symbol"/>';
  const raised = set("vertAlign", "superscript");
  return checkWord(
    [
      p(sym("Symbol", "F02D") + run("20 ") + run("m", inSymbol) + run("F ") + run("\uf057", inSymbol)),
      p(
        run("10") +
          run("-", raised) +
          run("3 ", raised) +
          run("H") +
          run("2", set("rStyle", "Low")) +
          run("O"),
      ),
      p(
        sym("MT Extra", "F056") + run("ABC") + holding(either('<w:symEx w:char="1F60A"/>', tag("w:t", "😊"))),
      ),
      p(run("x =") + run("    ", set("u", "single")) + run("5", "<w:strike/>")),
    ],
    ["−20 μF Ω", "10^{-3} H_{2}O", "[unread text]ABC😊", "x =____~~5~~"],
    { styles: [style("Low", tag("w:rPr", set("vertAlign", "subscript")))] },
  );
});

test("objects and pictures are marked, and a text box is read once", () => {
  const shape = tag("v:shapetype", tag("v:formulas", '<v:f eqn="sum @0 1 0"/>'));
  const drawing = (points, inside) =>
    tag("w:drawing", `<wp:extent cx="${points * 12700}" cy="${points * 12700}"/>`, inside);
  const box = tag("w:txbxContent", p("Hint"));
  return checkWord(
    [
      p(
        run("已知") + holding(tag("w:object", shape, '<o:OLEObject ProgID="Equation.DSMT4"/>')) + run("，求"),
      ),
      p(holding(drawing(90, "<a:blip/>"), drawing(2, "<a:blip/>"))),
      p(holding(tag("w:pict", shape, '<v:shape style="width:1in;height:20pt"><v:imagedata/></v:shape>'))),
      p(run("Be") + holding(either(drawing(90, box), tag("w:pict", box))) + run("fore")),
      "<w:altChunk/>",
    ],
    ["已知[unread formula]，求", "[unread figure]", "[unread figure]", "Before", "Hint", "[unread text]"],
  );
});

test("tables keep their columns, and notes follow their paragraph", () => {
  const cell = (text, format = "") => tag("w:tc", tag("w:tcPr", format), p(text));
  const rows = [
    tag("w:tr", cell("wide", set("gridSpan", 2)), cell("c")),
    tag("w:tr", tag("w:trPr", "<w:del/>"), cell("gone")),
    tag("w:tr", cell("1"), tag("w:sdt", tag("w:sdtContent", cell("2"))), tag("w:tc", p("3"), p("4"))),
  ];
  return checkWord(
    [tag("w:tbl", ...rows), p(run("g") + holding('<w:footnoteReference w:id="5"/>'))],
    ["| wide |  | c |\n| 1 | 2 | 3<br>4 |", "g[^1]", "[^1]: At sea level."],
    { footnotes: [`<w:footnote w:id="5">${p("At sea level.")}</w:footnote>`] },
  );
});

test("fields give their results, and EQ fields their formulas", async () => {
  const mark = (type) => holding(`<w:fldChar w:fldCharType="${type}"/>`);
  const field = (code, result) =>
    mark("begin") +
    holding(tag("w:instrText", code)) +
    (result ? mark("separate") + run(result) : "") +
    mark("end");
  await checkWord(
    [p(field("= 1 \\* GB3", "①") + field('SYMBOL 112 \\f "Symbol"') + field('XE "pi"'))],
    ["①π"],
  );
  for (const [code, text] of [
    ["\\f(s,t)", "$\\frac{s}{t}$"],
    ["\\f(\\r(3),2(a+b))", "$\\frac{\\sqrt{3}}{2(a+b)}$"],
    ["\\o(AB,\\s\\up6(→))", "$\\overrightarrow{AB}$"],
    ["\\b\\lc\\(\\rc\\](\\a\\vs4\\al\\co1(0\\,1))", "$(0,1]$"],
    [
      "\\b\\lc\\{\\rc\\ (\\a\\al\\co1(x=1,y=2))",
      "$\\left\\{\\begin{matrix}x=1 \\\\ y=2\\end{matrix}\\right.$",
    ],
    ["\\o\\ac(○,1)", "[unread formula]"],
    ["\\f(1,", "[unread formula]"],
  ]) {
    await checkWord([p(field(` eq ${code} `))], [text]);
  }
});

const letters = (text, format = "") => tag("m:r", tag("m:rPr", format), tag("m:t", text));
/** A piece of an equation from its settings and its `[name, content]` arguments. */
const maths = (name, settings, ...parts) =>
  tag(
    `m:${name}`,
    tag(`m:${name}Pr`, ...Object.entries(settings).map(([key, value]) => `<m:${key} m:val="${value}"/>`)),
    ...parts.map(([part, it]) => tag(`m:${part}`, it.startsWith("<") ? it : letters(it))),
  );

test("equations become LaTeX that KaTeX can set", async () => {
  const row = (...cells) => ["mr", cells.map((it) => tag("m:e", letters(it))).join("")];
  const upright = (text) => letters(text, '<m:sty m:val="p"/>');
  const square = (base) => maths("sSup", {}, ["e", base], ["sup", "2"]);
  for (const [omml, latex] of [
    [maths("acc", { chr: "\u0305" }, ["e", "x"]), "\\bar{x}"],
    [maths("acc", {}, ["e", "y"]), "\\hat{y}"],
    [maths("acc", { chr: "\u20d7" }, ["e", "AB"]), "\\overrightarrow{AB}"],
    [maths("bar", { pos: "top" }, ["e", "A"]), "\\overline{A}"],
    [maths("nary", { chr: "∑" }, ["sub", "i=1"], ["sup", "n"], ["e", "i"]), "\\sum_{i=1}^{n} i"],
    [maths("nary", { supHide: 1 }, ["sub", "C"], ["sup", "n"], ["e", "f"]), "\\int_{C} f"],
    [maths("d", { begChr: "{", endChr: "}" }, ["e", "x"], ["e", "x>0"]), "\\{x|x>0\\}"],
    [maths("d", {}, ["e", maths("f", { type: "noBar" }, ["num", "n"], ["den", "k"])]), "\\binom{n}{k}"],
    [
      maths("d", { begChr: "{", endChr: "" }, [
        "e",
        maths("eqArr", {}, ["e", "x&amp;=1"], ["e", "y&amp;=2"]),
      ]),
      "\\left\\{\\begin{aligned}x&=1 \\\\ y&=2\\end{aligned}\\right.",
    ],
    [maths("m", {}, row("1", "2"), row("3", "4")), "\\begin{matrix}1 & 2 \\\\ 3 & 4\\end{matrix}"],
    [maths("func", {}, ["fName", square(upright("sin"))], ["e", "x"]), "\\sin^{2} x"],
    [
      maths("func", {}, ["fName", maths("limLow", {}, ["e", upright("lim")], ["lim", "n→∞"])], ["e", "a"]),
      "\\lim_{n→∞} a",
    ],
    [maths("limUpp", {}, ["e", "="], ["lim", "点燃"]), "\\overset{\\text{点燃}}{=}"],
    [maths("groupChr", { chr: "→", vertJc: "bot" }, ["e", "Δ"]), "\\overset{Δ}{→}"],
    [maths("groupChr", {}, ["e", "a+b"]), "\\underbrace{a+b}"],
    [maths("rad", {}, ["deg", "3"], ["e", "x"]), "\\sqrt[3]{x}"],
    [maths("sPre", {}, ["sub", "6"], ["sup", "14"], ["e", "C"]), "{}_{6}^{14}C"],
    [square(square("x")), "{x^{2}}^{2}"],
    [letters("50%+𝑥∈") + letters("R", '<m:scr m:val="double-struck"/>'), "50\\%+x∈\\mathbb{R}"],
    [letters("a") + tag("w:del", letters("b")) + tag("m:r", tag("w:ins", tag("m:t", "c"))), "ac"],
  ]) {
    await checkWord([p(tag("m:oMath", omml))], [`$${latex}$`]);
    katex.renderToString(latex, { strict: "ignore" });
  }
  await checkWord([p(tag("m:oMath", letters("a")) + tag("m:oMath", letters("b")))], ["$a$ $b$"]);
});

const words = (text, format = "") => tag("a:r", `<a:rPr ${format}/>`, tag("a:t", text));
const line = (content, bullet = "", depth = 0) =>
  tag("a:p", `<a:pPr lvl="${depth}">${bullet}</a:pPr>`, content.startsWith("<") ? content : words(content));
const shape = (role, ...lines) =>
  tag("p:sp", tag("p:nvSpPr", tag("p:nvPr", role && `<p:ph ${role}/>`)), tag("p:txBody", ...lines));
const sheet = (shapes, attributes) => root("p:sld", tag("p:cSld", tag("p:spTree", ...shapes)), attributes);
const counted = (type, start = 1) => `<a:buAutoNum type="${type}" startAt="${start}"/>`;
/** The slides' files are numbered backwards, as after reordering. */
function deck(slides, parts = {}) {
  const paths = slides.map((_, at) => `slides/slide${slides.length - at}.xml`);
  const entries = paths.map((_, at) => `<p:sldId id="${256 + at}" r:id="r${at}"/>`);
  return zip({
    "ppt/presentation.xml": root("p:presentation", tag("p:sldIdLst", ...entries)),
    "ppt/_rels/presentation.xml.rels": links(...paths.map((it) => ["slide", it])),
    ...Object.fromEntries(slides.map((xml, at) => [`ppt/${paths[at]}`, xml])),
    ...parts,
  });
}

test("slides come in their order, title first, and hidden ones keep their place", async () => {
  const slides = [
    sheet([shape("", line("Body")), shape('type="title"', line("Loops")), shape('type="sldNum"', line("1"))]),
    sheet([shape("", line("Answers"))], 'show="0"'),
    sheet([shape("", line(words("10") + words("3", 'baseline="30000"')))]),
  ];
  assert.deepEqual(await read("pptx", deck(slides)), ["# Loops\n\nBody", "", "10^{3}"]);
});

test("a slide's lists are numbered as it or its layout says, and its notes follow", async () => {
  const option = (text) => line(text, counted("alphaUcParenR"), 1);
  const lines = [
    line("a"),
    option("b"),
    option("c"),
    line("d"),
    option("e"),
    line("f", counted("circleNumDbPlain", 4)),
  ];
  const inherited = tag("a:lstStyle", tag("a:lvl1pPr", counted("arabicPeriod")));
  const file = deck([sheet([shape('idx="1"', ...lines)])], {
    "ppt/slides/_rels/slide1.xml.rels": links(
      ["slideLayout", "../layout.xml"],
      ["notesSlide", "/ppt/notes.xml"],
    ),
    "ppt/layout.xml": sheet([shape('idx="1"', inherited)]),
    "ppt/notes.xml": sheet([shape('type="body"', line("Go slowly."))]),
  });
  assert.deepEqual(await read("pptx", file), [
    "1. a\n  A) b\n  B) c\n2. d\n  A) e\n④ f\n\n[speaker notes]\nGo slowly.",
  ]);
});

test("a slide's tables and equations are read, and its graphics marked", async () => {
  const extent = (name, side) => `<a:${name} cx="${side}" cy="${side}"/>`;
  const picture = (side) => tag("p:pic", tag("p:spPr", tag("a:xfrm", extent("ext", side))));
  const cell = (text) => tag("a:tc", tag("a:txBody", line(text)));
  const arrow = tag("p:cxnSp", tag("p:spPr", tag("a:xfrm", extent("ext", 1e6)), '<a:prstGeom prst="line"/>'));
  const equation = tag("a:m", tag("m:oMath", maths("f", {}, ["num", "𝑎"], ["den", "2"])));
  const cases = [
    [tag("p:graphicFrame", tag("a:tbl", tag("a:tr", cell("U"), cell("5 V")))), "| U | 5 V |"],
    [either(shape("", line(equation)), picture(1e6)), "$\\frac{a}{2}$"],
    [tag("p:graphicFrame", '<p:oleObj progId="Equation.3"/>'), "[unread formula]"],
    [tag("p:graphicFrame", "<a:chart/>"), "[unread figure]"],
    [picture(1e6) + picture(100), "[unread figure]"],
    [
      tag("p:grpSp", tag("p:grpSpPr", tag("a:xfrm", extent("ext", 1e6), extent("chExt", 100))), picture(100)),
      "[unread figure]",
    ],
    [shape("", line("n > 0?")) + arrow + arrow, "n > 0?\n\n[unread figure]"],
  ];
  assert.deepEqual(
    await read("pptx", deck(cases.map(([xml]) => sheet([xml])))),
    cases.map(([, text]) => text),
  );
});

const notebook = (...cells) => JSON.stringify({ cells, metadata: { language_info: { name: "python" } } });

test("a notebook keeps its prose and code, and marks its pictures", async () => {
  const file = notebook(
    { cell_type: "markdown", source: ["# Waves\n", "![plot](data:image/png;base64,AAAA) by `<img src=x>`"] },
    { cell_type: "code", source: 'print("```")' },
  );
  assert.equal(
    await read("notebook", file),
    '# Waves\n[unread figure] by `<img src=x>`\n\n````python\nprint("```")\n````',
  );
});

test("a notebook's outputs are short, or say that they were cut", async () => {
  const stream = (text) => ({ output_type: "stream", text });
  const printed = (text) => `\`\`\`output\n${text}\n\`\`\``;
  const standIn = "<IPython.core.display.HTML object>";
  for (const [outputs, text] of [
    [[stream("10%\r"), stream("\x1b[32m100%\x1b[0m\n")], printed("100%")],
    [[stream("1\n".repeat(99))], `${printed(Array(30).fill(1).join("\n"))}\n[unread text]`],
    [[{ data: { "text/plain": ["<class 'int'>"] } }], printed("<class 'int'>")],
    [[{ data: { "image/png": "AAAA", "text/plain": "<Figure>" } }], "[unread figure]"],
    [[{ data: { "text/latex": "$x^2$", "text/plain": "x**2" } }], "$x^2$"],
    [[{ data: { "text/html": "<style>p{}</style><p>Done</p>", "text/plain": standIn } }], printed("Done")],
    [[{ ename: "NameError", evalue: "x" }], printed("NameError: x")],
  ]) {
    assert.equal(await read("notebook", notebook({ cell_type: "code", source: "", outputs })), text);
  }
});

test("a notebook with Python's NaN and Infinity is read, and those words are kept in its text", async () => {
  const json = '{"cells": [{"source": "\\"NaN\\" is not Infinity", "metadata": {"y": [NaN, -Infinity]}}]}';
  assert.equal(await read("notebook", json), '"NaN" is not Infinity');
});

test("a damaged sample is read or refused, and never throws anything else", async () => {
  const below = seeded();
  const pick = (items) => items[below(items.length)];
  // An empty element, an innermost one, or an attribute's value. The XML mostly stays well formed.
  const xmlPart = /<[^<>]+\/>|<([\w:]+)[^<>]*>[^<]*<\/\1>|(?<=\b(?!xmlns)[\w:]+=")(?!urn)[^"]*(?=")/g;
  const jsonPart = /"(?:[^"\\]|\\.)*"|\[[^[\]{}]*\]|\{[^[\]{}]*\}|\d+/g;
  function damaged(reader, bytes) {
    if (reader === "notebook") return mutate(String(bytes), jsonPart, below);
    const parts = Object.entries(unzipSync(bytes)).map(([path, xml]) => [path, strFromU8(xml)]);
    return zip(
      Object.fromEntries(parts.map(([path, xml]) => [path, below(2) ? mutate(xml, xmlPart, below) : xml])),
    );
  }
  const originals = Object.entries(samples).flatMap(([reader, all]) => all.map((bytes) => [reader, bytes]));
  let refusals = 0;
  for (let n = 0; n < MUTATIONS; n++) {
    const [reader, bytes] = pick(originals);
    const outcome = await read(reader, damaged(reader, bytes));
    assert.match(
      outcome.refused ?? "read",
      /^(read|damaged|too_large)$/,
      `mutation ${n}: ${outcome.refused}`,
    );
    if (outcome.refused) refusals++;
  }
  assert.ok(refusals < MUTATIONS / 2, "most get past the XML and JSON parsers");
});

test("files that are broken, too long or far larger than they claim are refused", async () => {
  const half = " ".repeat(33 << 20);
  const word = wordFile([p("Some words")]);
  for (const [reader, bytes, refused, most] of [
    ["docx", word.subarray(0, 90), "damaged"],
    ["docx", wordFile(["<w:p>"]), "damaged"],
    ["docx", word, "too_large", 5],
    ["pptx", word, "damaged"],
    ["pptx", zip({ "ppt/presentation.xml": half, "ppt/slides/slide1.xml": half }), "inflates"],
    ["pptx", deck([sheet([shape("", line("Some words"))])]), "too_large", 5],
    ["notebook", "{", "damaged"],
    ["notebook", "null", "damaged"],
    ["notebook", notebook({ source: "Some words" }), "too_large", 5],
  ]) {
    assert.deepEqual(await read(reader, bytes, most), { refused });
  }
});

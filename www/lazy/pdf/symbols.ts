// What a glyph stands for. Fonts for mathematics keep their symbols at the codes of ordinary characters, and
// where the file does not say so, pdf.js gives those characters: "1" for ∞, or a control code for minus.

export const UNKNOWN = "\ufffd";

export interface Font {
  name?: string;
  composite?: boolean;
  missingFile?: boolean;
  defaultEncoding?: string[];
  differences?: Map<number, string>;
}

/** A font's characters in the order of their codes. A space marks one that has no reading. */
const table = (...rows: string[]) => [...rows.join("")];

const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** A part of a long symbol that adds nothing to what its other parts say. */
const FILLER = "\u200b";

const TEX_ITALIC = table(
  "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁",
  `${FILLER}${FILLER}▷◁0123456789.,</>⋆∂${CAPITALS}♭♮♯⌣⌢ℓabcdefghijklmnopqrstuvwxyzıȷ℘\u20d7⁀`,
);
const TEX_SYMBOLS = table(
  "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥",
  `ℵ${CAPITALS}∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠`,
);
const TEX_LARGE = table(
  "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐",
  "⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√  ‖↑↓",
  `${FILLER.repeat(4)}⇑⇓`,
);
const AMS_A = table(
  "⊡⊞⊠□■▪◊⧫↻↺⇌⇋⊟⊩⊪⊨↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅⪕⪖⋞⋟≼≦⩽≶‵ ≓≒≽≧⩾≷",
  "⊏⊐⊳⊲⊵⊴★≬▼▶◀  △▲▽≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝⌣⌢⋐⋑⋓⋒⋏⋎⋋⋌⫅⫆≏≎⋘⋙⌜⌝®Ⓢ⋔∔∽⋍⌞⌟✠∁⊺⊚⊛⊝",
);
const AMS_B = table(
  "≨≩≰≱≮≯⊀⊁≨≩≰≱⪇⪈⋠⋡⋨⋩⋦⋧≰≱⪵⪶⪹⪺⪉⪊≁≇╱╲⊊⊋⊈⊉⫋⫌⫋⫌⊊⊋⊈⊉∦∤∤∦⊬⊮⊭⊯⋭⋬⋪⋫↚↛⇍⇏⇎↮⋇∅",
  "∄𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤˆˆ˜˜ Ⅎ⅁    ℧ð≂ℶℷℸ⋖⋗⋉⋊∣∥∖∼≈≊⪸⪷↶↷ϝϰ𝕜ℏℏ϶",
);
/** The shafts and heads that the esvect package builds its arrows from. */
const TEX_VECTORS = table(" ".repeat(17), "→".repeat(8), " ".repeat(7), "−".repeat(4));
const SYMBOL = table(
  " ".repeat(32),
  " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
  " ".repeat(33),
  "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
);
const MT_EXTRA = table(" ".repeat(73), "∩ …⋯⋮⋰⋱∥∵   ∪△□", " ".repeat(9), "↦      ℏ   ℓ∓ ∘  →  −→");

const TEX_FONTS: [RegExp, string[]][] = [
  [/^(CMMIB?\d|LMMathItalic)/i, TEX_ITALIC],
  [/^(CMB?SY\d|LMMathSymbols|[tp]xb?sy$)/i, TEX_SYMBOLS],
  [/^(CMEX\d|LMMathExtension|[tp]xb?ex$)/i, TEX_LARGE],
  [/^(MSAM\d|[tp]xb?sya$)/i, AMS_A],
  [/^(MSBM\d|[tp]xb?syb$)/i, AMS_B],
  [/^(TeX-)?vect\d/i, TEX_VECTORS],
];
const OFFICE_FONTS: [RegExp, string[]][] = [
  [/^(Euclid ?)?Symbol(MT)?\b/i, SYMBOL],
  [/^MT[- ]?Extra/i, MT_EXTRA],
];

/** Adobe's private codes, from U+F8E5, for the parts of tall brackets. */
const BRACKET_PARTS = table("‾⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭");

const family = (font: Font) => (font.name ?? "").replace(/^[A-Z]{6}\+/, "");

/** Gives the reader of one font's glyphs, which takes a glyph's code and what pdf.js makes of it. */
export function readerOf(font: Font): (code: number, given: string) => string {
  const name = family(font);
  // These fonts hold the arrowheads and slopes of diagrams.
  if (/^(XY[A-Z]+(-|\d)|LINEW?10|LCIRCLEW?10)/i.test(name)) return () => "";
  const tex = TEX_FONTS.find(([pattern]) => pattern.test(name))?.[1];
  const office = OFFICE_FONTS.find(([pattern]) => pattern.test(name))?.[1];
  const isDingbats = /^(Wingdings|Webdings)/i.test(name);
  return (code, given) => {
    const point = given.codePointAt(0) ?? 0;
    if (point >= 0xf8e5 && point <= 0xf8fe) return BRACKET_PARTS[point - 0xf8e5] ?? UNKNOWN;
    if (isDingbats && /[!-ÿ\uf021-\uf0ff]/.test(given)) return DINGBATS[point & 0xff] ?? "•";
    // pdf.js gives back a code that it cannot explain, or a space if the font is not in the file.
    const isUnexplained = point === code || (font.missingFile && given === " ");
    // The names of esvect's glyphs are those of other characters.
    if (tex && !font.composite && (isUnexplained || tex === TEX_VECTORS))
      return fromTex(tex, font, code, given);
    if (office) return plain(fromOffice(office, point, given));
    return plain(given);
  };
}

/** Most other dingbats are bullets. */
const DINGBATS: Record<number, string> = {
  223: "←",
  224: "→",
  232: "→",
  251: "✗",
  252: "✓",
  253: "☒",
  254: "☑",
};

function fromTex(symbols: string[], font: Font, code: number, given: string): string {
  // A program that rewrites a file may move the glyphs to the codes that Windows has for them. Others move
  // only punctuation, to codes whose own symbols are hardly ever used.
  const isMoved = font.defaultEncoding?.[128] === "Euro";
  const isPunctuation = symbols !== TEX_LARGE && /[,./{|}]/.test(given) && symbols.includes(given);
  const isNamed = /^(backslash|space)$/.test(font.differences?.get(code) ?? "");
  if (isMoved || isPunctuation || isNamed || code > 127) {
    if (given === " " || symbols.includes(given)) return given;
    if (!font.differences?.has(code)) return UNKNOWN;
  }
  return (symbols[code]?.trim() || UNKNOWN).replace(FILLER, "");
}

function fromOffice(symbols: string[], point: number, given: string): string {
  const isPrivate = point >> 8 === 0xf0;
  if (!isPrivate && (point > 0xff || given === "µ" || symbols.includes(given))) return given;
  return (point & 0xff) === 32 ? " " : symbols[point & 0xff]?.trim() || UNKNOWN;
}

/** Ligatures, styled letters and look-alikes become what a student would type. ℝ and ² mean more, so stay. */
function plain(text: string): string {
  return text
    .replace(/[µℎ\u2126\u2f00-\u2fd5\ufb00-\ufb06\u{1d400}-\u{1d49b}\u{1d5a0}-\u{1d7ff}]/gu, (c) =>
      c.normalize("NFKC"),
    )
    .replace(/[\u200b\ufeff\u2061-\u2064]/g, "")
    .replace(/\u00ad/g, "-")
    .replace(/\s/g, " ")
    .replace(/[\p{Cc}\p{Co}\p{Cs}\uffff]/gu, UNKNOWN);
}

/** How far each glyph of TeX's large font hangs below its origin, in tenths of the font's size. */
const DEPTHS: [lastCode: number, depth: number][] = [
  [11, 12],
  [13, 6],
  [15, 12],
  [17, 18],
  [31, 24],
  [45, 30],
  [47, 18],
  [53, 18],
  [55, 6],
  [59, 9],
  [61, 18],
  [62, 3],
  [63, 6],
  [65, 18],
  [67, 6],
  [69, 18],
  [70, 10],
  [71, 14],
  [72, 11],
  [73, 22],
  [74, 10],
  [75, 14],
  [76, 10],
  [77, 14],
  [78, 10],
  [79, 14],
  [81, 10],
  [82, 11],
  [87, 10],
  [89, 14],
  [90, 22],
  [95, 14],
  [96, 10],
  [97, 14],
  [103, 0],
  [111, 18],
  [112, 12],
  [113, 18],
  [114, 24],
  [115, 30],
];

/** How far a glyph hangs below its origin, as a part of the font's size. It is 0 for one that stands on it. */
export function depthOf(font: Font): (code: number) => number {
  const isLarge = TEX_FONTS.find(([pattern]) => pattern.test(family(font)))?.[1] === TEX_LARGE;
  return (code) => (isLarge ? (DEPTHS.find(([last]) => code <= last)?.[1] ?? 0) / 10 : 0);
}

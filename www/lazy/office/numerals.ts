// The ways in which a list's items are counted, under the names that Word gives them.

import { unread } from "../shared/unread.ts";

type Numeral = (count: number) => string | undefined;

/** No real list is longer, and letters and Roman numerals grow with the count. */
const MOST_SPELLED = 9999;

export function numeral(count: number, format: string): string {
  if (format === "none") return "";
  const write = NUMERALS.get(format);
  if (!write || !Number.isInteger(count)) return unread("text");
  // Past the last sign of a series, Word too goes on in digits.
  return (count >= 0 && count <= MOST_SPELLED && write(count)) || String(count);
}

const series =
  (signs: string): Numeral =>
  (count) =>
    signs[count - 1];
const block = (first: string, length: number): Numeral =>
  series(String.fromCharCode(...Array.from({ length }, (_, at) => first.charCodeAt(0) + at)));
const digits =
  (signs: string): Numeral =>
  (count) =>
    String(count).replace(/\d/g, (it) => signs.charAt(Number(it)));

/** After Z come AA, BB and so on. */
function letters(count: number): string {
  return String.fromCharCode(65 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
}

function roman(count: number): string {
  const values = {
    M: 1000,
    CM: 900,
    D: 500,
    CD: 400,
    C: 100,
    XC: 90,
    L: 50,
    XL: 40,
    X: 10,
    IX: 9,
    V: 5,
    IV: 4,
    I: 1,
  };
  let text = "";
  let rest = count;
  for (const [sign, value] of Object.entries(values)) {
    text += sign.repeat(Math.floor(rest / value));
    rest %= value;
  }
  return text;
}

function chinese(signs: string, units: string): Numeral {
  return (count) =>
    [...String(count)]
      .map((digit, at, all) =>
        digit === "0" ? "零" : signs.charAt(Number(digit) - 1) + units.charAt(all.length - at - 2),
      )
      .join("")
      .replace(/零+/g, "零")
      .replace(/(.)零$/, "$1")
      .replace(/^一十/, "十");
}

function ordinal(count: number): string {
  const isTeen = Math.floor(count / 10) % 10 === 1;
  return `${count}${(!isTeen && ["th", "st", "nd", "rd"][count % 10]) || "th"}`;
}

const counting = chinese("一二三四五六七八九", "十百千");
const fullWidth = digits("０１２３４５６７８９");
const words =
  (list: string): Numeral =>
  (count) =>
    list.split(" ")[count - 1];

const NUMERALS = new Map<string, Numeral>(
  Object.entries({
    decimal: String,
    decimalHalfWidth: String,
    decimalZero: (count) => String(count).padStart(2, "0"),
    decimalFullWidth: fullWidth,
    decimalFullWidth2: fullWidth,
    decimalEnclosedCircle: block("①", 20),
    decimalEnclosedCircleChinese: block("①", 20),
    decimalEnclosedParen: block("⑴", 20),
    decimalEnclosedFullstop: block("⒈", 20),
    numberInDash: (count) => `- ${count} -`,
    upperLetter: letters,
    lowerLetter: (count) => letters(count).toLowerCase(),
    upperRoman: roman,
    lowerRoman: (count) => roman(count).toLowerCase(),
    ordinal,
    cardinalText: words("One Two Three Four Five Six Seven Eight Nine Ten"),
    ordinalText: words("First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth"),
    chineseCounting: counting,
    chineseCountingThousand: counting,
    japaneseCounting: counting,
    taiwaneseCounting: counting,
    taiwaneseCountingThousand: counting,
    chineseLegalSimplified: chinese("壹贰叁肆伍陆柒捌玖", "拾佰仟"),
    ideographLegalTraditional: chinese("壹貳參肆伍陸柒捌玖", "拾佰仟"),
    ideographDigital: digits("〇一二三四五六七八九"),
    ideographEnclosedCircle: block("㈠", 10),
    ideographTraditional: series("甲乙丙丁戊己庚辛壬癸"),
    ideographZodiac: series("子丑寅卯辰巳午未申酉戌亥"),
  } satisfies Record<string, Numeral>),
);

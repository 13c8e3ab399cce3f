// Symbol fonts draw other shapes than their codes say: "m" in Symbol is μ.

import { codePoint } from "dingbat-to-unicode";
import { unread } from "../shared/unread.ts";

/** Office stores a symbol's code either as it is or moved up by this much, into the private use area. */
const PRIVATE_OFFSET = 0xf000;

export function isSymbolFont(font: string | undefined): boolean {
  return /^(symbol|wingdings( [23])?|webdings|mt extra|euclid (symbol|extra|math .*)|zapf ?dingbats)$/i.test(
    font ?? "",
  );
}

/** What a symbol font draws for a code. */
export function symbol(font: string | undefined, code: number): string {
  const typeface = (font ?? "").replace(/^euclid (?=symbol)/i, "");
  const found = codePoint(typeface, code >= PRIVATE_OFFSET ? code - PRIVATE_OFFSET : code);
  if (found) return found.string;
  // An ordinary font draws ordinary characters.
  const isOrdinary = !isSymbolFont(font) && code >= 0x20 && code < 0xd800;
  return isOrdinary ? String.fromCharCode(code) : unread("text");
}

/** Text as it is drawn. A run may name a separate font for the characters in the private use area. */
export function asDrawn(text: string, font: string | undefined, privateFont = font): string {
  const coded = isSymbolFont(font) ? /[!-~\xa1-\xff\ue000-\uf8ff]/g : /[\ue000-\uf8ff]/g;
  return text.replace(coded, (it) => symbol(it > "\xff" ? privateFont : font, it.charCodeAt(0)));
}

// The EQ field is Word's oldest way to set a formula, and still usual in Chinese exam papers: `EQ \f(1,\r(2))`.

import { unread } from "../shared/unread.ts";
import { environment, fenced, formula, mathsText } from "./latex.ts";

/** Switches with their opening bracket, an escaped sign, a script from a run's format, or one character. */
const TOKEN =
  /(?:(?:\\[lrb]c\\(?:[^a-z\\\s])?|\\(?![lrb]c\\)[a-z]+(?:\s*-?\d+)?)\s*)+\(|\\.|[_^]\{[^{}\\]*\}|./gisu;
const MOST_LENGTH = 2000;
const CLOSING: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

class Unreadable extends Error {}

export function eqField(code: string): string {
  if (code.length > MOST_LENGTH || code.includes(unread("text"))) return unread("formula");
  const tokens = code.replace(/\\\*\s*(merge|char)format/gi, "").match(TOKEN) ?? [];
  try {
    return formula(argumentsOf([...tokens, ")"], true).join(","));
  } catch (error) {
    if (error instanceof Unreadable) return unread("formula");
    throw error;
  }
}

/** Takes tokens up to the bracket that closes a list of arguments. */
function argumentsOf(tokens: string[], isOutermost = false): string[] {
  const found: string[] = [];
  let text = "";
  for (let token = tokens.shift(); token; token = tokens.shift()) {
    if (token === ")" && !(isOutermost && tokens.length)) return [...found, text];
    if (token === ",") {
      found.push(text);
      text = "";
    } else if (token === "(") text += `(${argumentsOf(tokens).join(",")})`;
    else if (/^\\[a-z]/i.test(token)) text += construct(token.toLowerCase().replace(/\s/g, ""), tokens);
    else if (/^[_^]\{/.test(token)) text += `${token.charAt(0)}{${mathsText(token.slice(2, -1))}}`;
    else text += mathsText(token.replace(/^\\(?=.)/, ""));
  }
  throw new Unreadable();
}

function construct(switches: string, tokens: string[]): string {
  if (!switches.endsWith("(")) throw new Unreadable();
  const parts = argumentsOf(tokens);
  const [first = "", second = ""] = parts;
  const name = /^\\([a-z]+)/.exec(switches)?.[1];
  if (name === "f" && parts.length === 2) return `\\frac{${first}}{${second}}`;
  if (name === "r" && parts.length === 1) return `\\sqrt{${first}}`;
  if (name === "r" && parts.length === 2) return `\\sqrt${first.trim() && `[${first}]`}{${second}}`;
  if (switches === "\\x\\to(" && parts.length === 1) return `\\overline{${first}}`;
  if (name === "s" && parts.length === 1 && /^\\s\\(up|do)\d*\($/.test(switches)) {
    return `{}${switches.includes("up") ? "^" : "_"}{${first}}`;
  }
  if (name === "o" && parts.length === 2 && second.trim() === "{}^{→}") return `\\overrightarrow{${first}}`;
  if (name === "b") {
    // The last character opens the arguments, and a switch with no sign leaves its side bare.
    const sign = (side: string) => new RegExp(`\\\\${side}c\\\\([^\\\\]?)`).exec(switches.slice(0, -1))?.[1];
    const [left, right, both] = ["l", "r", "b"].map(sign);
    const inside = parts.join(",");
    if (left !== undefined || right !== undefined) return fenced(left ?? "", inside, right ?? "");
    return fenced(both ?? "(", inside, CLOSING[both ?? "("] ?? both ?? "");
  }
  if (name === "a") {
    const columns = Number(/\\co(\d+)/.exec(switches)?.[1]) || 1;
    const rows = [];
    while (parts.length) rows.push(parts.splice(0, columns).join(" & "));
    return rows.length === 1 && columns === 1 ? first : environment("matrix", rows);
  }
  throw new Unreadable();
}

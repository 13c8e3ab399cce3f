/**
 * Exact token counts from any Hugging Face `tokenizer.json`. Its WebAssembly loads on first use, and
 * never for those who do not import this subpath.
 *
 * @module
 */
import * as check from "../check.js";
import { wrap } from "../error.js";
import { loader } from "../load.js";
import init, { Tokenizer as Vocabulary } from "../wasm/tokenizer.js";

/** A model's own way of cutting text into tokens. Its functions need no `this`. */
export interface Tokenizer {
  /** The number of tokens in `text` alone. Pass it to `Memory.open` as `countTokens`. */
  count(text: string): number;
  /** The ids of the tokens, inside the model's opening and closing tokens. */
  encode(text: string): Uint32Array;
}

const load = loader(init, () => import("../wasm/tokenizer.packed.js"));

/** Several times the largest vocabulary in use, and the longest prompt. */
const FILE_BYTES = 128 * 2 ** 20;
const TEXT_BYTES = 16 * 2 ** 20;

/** Reads a `tokenizer.json`, given as its text or its bytes. */
export async function loadTokenizer(json: string | Uint8Array): Promise<Tokenizer> {
  const file = check.text("a tokenizer.json", json instanceof Uint8Array ? decode(json) : json, FILE_BYTES);
  await load();
  const vocabulary = read(file);
  const encode = (text: string, framed: boolean) =>
    vocabulary.encode(check.text("text", text, TEXT_BYTES), framed);
  return { count: (text) => encode(text, false).length, encode: (text) => encode(text, true) };
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    throw wrap("damaged", "a tokenizer.json is UTF-8, and this is not", error);
  }
}

function read(file: string): Vocabulary {
  try {
    return new Vocabulary(new TextEncoder().encode(file.trimStart()));
  } catch (error) {
    throw wrap("damaged", "this is not a tokenizer.json", error);
  }
}

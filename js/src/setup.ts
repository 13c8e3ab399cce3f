// The options of `Memory.open`: their names, and those that decide how the engine reads.

import { ASSIST_OPTIONS } from "./assist/options.js";
import * as check from "./check.js";
import { warn, wrap } from "./error.js";
import type { EngineMaker } from "./storage.js";
import type { OpenOptions, Stemmer } from "./types.js";
import { Engine } from "./wasm/engine.js";

export const OPEN_OPTIONS: check.Known<OpenOptions> = {
  name: true,
  storage: true,
  system: true,
  budget: true,
  timeZone: true,
  countTokens: true,
  markers: true,
  caps: true,
  stemmer: true,
  photos: true,
  wasm: true,
  ...ASSIST_OPTIONS,
};

/** People reuse few words. */
const REMEMBERED_STEMS = 2 ** 16;

export function engineMaker(options: OpenOptions): EngineMaker {
  const given = check.object("caps", options.caps ?? {});
  const caps = Object.entries(check.options("caps", given, { profile: true, task: true, document: true }))
    .filter(([, cap]) => cap != null)
    .map(([kind, cap]) => [kind, check.count(`caps.${kind}`, cap)]);
  const markers = check.oneOf("markers", options.markers ?? "xml", ["xml", "tokens"]);
  const stemmer = check.optional(options.stemmer, checkedStemmer);
  return {
    setup: JSON.stringify([caps, markers, stemmer?.name]),
    make() {
      const engine = new Engine(JSON.stringify(Object.fromEntries(caps)), JSON.stringify(markers));
      if (stemmer) engine.setStemmer(stemmer.name, stemmer.stem);
      return engine;
    },
  };
}

/** The same stemmer, remembering its answers and never throwing. */
function checkedStemmer(stemmer: Stemmer): Stemmer {
  const name = check.name("stemmer.name", check.object("stemmer", stemmer).name);
  check.callback("stemmer.stem", stemmer.stem);
  const stems = new Map<string, string | undefined>();
  function stem(word: string): string | undefined {
    if (stems.size === REMEMBERED_STEMS) stems.clear();
    try {
      if (!stems.has(word)) stems.set(word, stemmer.stem(word));
    } catch (error) {
      warn(
        wrap("invalid_argument", "stemmer.stem threw, and the word keeps its built-in stem", error).message,
      );
    }
    return stems.get(word);
  }
  return { name, stem };
}

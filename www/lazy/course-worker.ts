// The script of a course's worker. Its first message is the compiled engine, and the rest are orders for it.

import { CourseWorker, initSync } from "wengu-worker";
import { due, intervals } from "./shared/schedule.ts";
import { loadVocabulary, type Vocabulary } from "./shared/vocabulary.ts";

let tokenizer: { url: string; vocabulary?: Vocabulary } | undefined;

/** What `modules/worker/src/browser.rs` calls. */
const browser = {
  loadTokenizer(url: string): boolean {
    if (tokenizer?.url !== url) {
      const loading: typeof tokenizer = { url };
      tokenizer = loading;
      // If it never loads, prompts go on being estimated.
      loadVocabulary(url).then((vocabulary) => Object.assign(loading, { vocabulary }), console.warn);
    }
    return tokenizer.vocabulary !== undefined;
  },
  countTokens: (text: string) => tokenizer?.vocabulary?.encode(text, false).length,
  due: (made: number, reviews: string) => due(made, JSON.parse(reviews)),
  intervals: (made: number, reviews: string, now: number) => intervals(made, JSON.parse(reviews), now),
};

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  initSync({ module });
  const course = new CourseWorker(browser);
  self.onmessage = ({ data }: MessageEvent<[order: string, parameters: string]>) => course.take(...data);
  postMessage("ready");
};

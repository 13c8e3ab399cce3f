// Takes the tutor's hidden notes out of what an adapter hands back.

import type { Memory } from "../memory.js";
import { mapTexts } from "./format.js";

export function withoutNotes(memory: Memory, text: string): string {
  const filter = memory.assist.hideNotes();
  return filter.push(text) + filter.finish();
}

/** Some content, whether a string or parts, without notes. */
export const shown = <Content>(memory: Memory, content: Content) =>
  mapTexts(content, (text) => withoutNotes(memory, text));

/** One reply as it streams: all that the model wrote, and what may be shown of it. */
export class Streamed {
  text = "";
  readonly #filter;

  /** Unless it `hides` notes, every chunk is shown as it comes. */
  constructor(memory: Memory, hides = true) {
    this.#filter = hides ? memory.assist.hideNotes() : undefined;
  }

  push(chunk: string): string {
    this.text += chunk;
    return this.#filter?.push(chunk) ?? chunk;
  }

  /** At the end of a text: what was held back in case it began a note. */
  rest(): string {
    return this.#filter?.finish() ?? "";
  }
}

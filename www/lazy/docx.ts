// The text of a Word document, with its headings, lists, tables, notes and equations.

import { Archive } from "./office/archive.ts";
import { WordBody } from "./office/word-body.ts";
import { Refusal } from "./shared/refusal.ts";

export async function read(file: File, mostCharacters: number): Promise<string> {
  const archive = await Archive.open(file, "word");
  const text = new WordBody(archive.main(/^word\/document\d*\.xml$/)).text();
  if (text.length > mostCharacters) throw new Refusal("too_large");
  return text;
}

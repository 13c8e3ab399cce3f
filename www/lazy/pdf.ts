// The text of a PDF, page by page. pdf.js does the parsing in a worker.

import { GlobalWorkerOptions, getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { PDFPageProxy, TextContent } from "pdfjs-dist/types/src/display/api.js";
import { Refusal } from "./shared/refusal.ts";

GlobalWorkerOptions.workerSrc = "/lazy/pdf.worker.js";

const MOST_MENDED_BYTES = 32 << 20;
const MOST_MENDING_MS = 30_000;

export async function read(
  file: File,
  mostCharacters: number,
  report: (done: number, total: number) => void,
  password?: string,
): Promise<string[]> {
  const task = getDocument({
    data: (await withMendedFonts(file)) ?? (await file.arrayBuffer()),
    password,
    cMapUrl: "/lazy/cmaps/",
    verbosity: 0,
  });
  try {
    const pdf = await task.promise;
    const pages: string[] = [];
    let characters = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const text = await textOf(await pdf.getPage(number));
      characters += text.length;
      if (characters > mostCharacters) throw new Refusal("too_large");
      pages.push(text);
      report(number, pdf.numPages);
    }
    return pages;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(error instanceof Error && error.name === "PasswordException" ? "password" : "damaged");
  } finally {
    await task.destroy();
  }
}

/** Mending is a bonus: a file that it fails or dawdles on is read as it is. */
async function withMendedFonts(file: File): Promise<Uint8Array | undefined> {
  if (file.size > MOST_MENDED_BYTES) return undefined;
  const worker = new Worker("/lazy/pdf-fonts.js", { type: "module" });
  const mended = await new Promise<Uint8Array | undefined>((resolve) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => resolve(undefined);
    setTimeout(resolve, MOST_MENDING_MS);
    worker.postMessage(file);
  });
  worker.terminate();
  return mended;
}

async function textOf(page: PDFPageProxy): Promise<string> {
  // `getTextContent` iterates over this stream in a way that Safari cannot.
  const reader: ReadableStreamDefaultReader<TextContent> = page.streamTextContent().getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    for (const item of part.value.items) if ("str" in item) text += item.str + (item.hasEOL ? "\n" : "");
  }
  page.cleanup();
  return unwrap(text);
}

/** Joins the lines that only the width of the page had broken, so that sentences and words are whole. */
function unwrap(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .replace(/(\p{Ll})-\n(?=\p{Ll})/gu, "$1")
    .replace(/([\p{Ll},]) ?\n(?=\p{Ll}{2})/gu, "$1 ")
    .replace(/^(.{25,}[\p{sc=Han}，、])\n(?=\p{sc=Han})/gmu, "$1")
    .trim();
}

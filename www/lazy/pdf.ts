// The text of a PDF, page by page. pdf.js does the parsing in a worker.

import { AnnotationMode, GlobalWorkerOptions, getDocument, OPS, Util } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { PDFPageProxy, TextContent } from "pdfjs-dist/types/src/display/api.js";
import { inkOf } from "./pdf/ink.ts";
import { finish, textOf } from "./pdf/page.ts";
import { supplyWhatIsMissing } from "./pdf/polyfills.ts";
import { Refusal } from "./shared/refusal.ts";
import { unread } from "./shared/unread.ts";

supplyWhatIsMissing();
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
    // Nothing is shown, so pictures are not decoded and fonts are not installed. Their names and codes are needed.
    maxImageSize: 1,
    disableFontFace: true,
    fontExtraProperties: true,
  });
  try {
    const pdf = await task.promise;
    const pages: string[] = [];
    let characters = 0;
    let failures = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const text = await pdf
        .getPage(number)
        .then(readPage)
        .catch(() => undefined);
      if (text === undefined) failures++;
      characters += text?.length ?? 0;
      if (characters > mostCharacters) throw new Refusal("too_large");
      pages.push(text ?? unread("page"));
      report(number, pdf.numPages);
    }
    if (failures === pages.length) throw new Refusal("damaged");
    // The app knows a scan by its having no text at all.
    return pages.every((page) => !page || page === unread("page")) ? pages.map(() => "") : pages;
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
  let timer: number | undefined;
  const mended = await new Promise<Uint8Array | undefined>((resolve) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => resolve(undefined);
    timer = self.setTimeout(resolve, MOST_MENDING_MS);
    worker.postMessage(file);
  });
  clearTimeout(timer);
  worker.terminate();
  return mended;
}

async function readPage(page: PDFPageProxy): Promise<string> {
  try {
    const operations = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
    const fonts = operations.argsArray.filter((_, index) => operations.fnArray[index] === OPS.setFont);
    for (const id of new Set<string>(fonts.map(([id]) => id))) {
      await new Promise((resolve) => page.commonObjs.get(id, resolve));
    }
    const { transform, width, height } = page.getViewport({ scale: 1 });
    const view = Util.transform([1, 0, 0, -1, 0, height], transform);
    const sheet = { left: 0, right: width, bottom: 0, top: height };
    const ink = inkOf(operations, (id) => page.commonObjs.get(id), view, sheet);
    const text = textOf(ink);
    // pdf.js knows the order of scripts that run downwards or from the right.
    const fromTheRight = text.match(/[\p{sc=Arabic}\p{sc=Hebrew}]{2}/u);
    return ink.hasVerticalFont || fromTheRight ? finish(await plainTextOf(page)) : text;
  } finally {
    page.cleanup();
  }
}

async function plainTextOf(page: PDFPageProxy): Promise<string> {
  // `getTextContent` iterates over this stream in a way that Safari cannot.
  const reader: ReadableStreamDefaultReader<TextContent> = page.streamTextContent().getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    for (const item of part.value.items) if ("str" in item) text += item.str + (item.hasEOL ? "\n" : "");
  }
  return text;
}

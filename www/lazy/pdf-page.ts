// A page of a PDF as it looks, for the student who opens a citation and for a model that sees.

import { GlobalWorkerOptions, getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import { supplyWhatIsMissing } from "./pdf/polyfills.ts";
import { blankCanvas, encode } from "./shared/jpeg.ts";

supplyWhatIsMissing();
GlobalWorkerOptions.workerSrc = "/lazy/pdf.worker.js";

const LONGEST_SIDE = 4000;

export async function opens(file: Blob): Promise<boolean> {
  const task = getDocument({ data: await file.arrayBuffer(), verbosity: 0 });
  return task.promise.then(Boolean, () => false).finally(() => task.destroy());
}

export async function draw(file: Blob, number: number, pixels: number): Promise<string> {
  const task = getDocument({
    data: await file.arrayBuffer(),
    cMapUrl: "/lazy/cmaps/",
    standardFontDataUrl: "/lazy/standard-fonts/",
    wasmUrl: "/lazy/pdf-wasm/",
    verbosity: 0,
  });
  try {
    const page = await (await task.promise).getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const scale = Math.min(Math.sqrt(pixels / (width * height)), LONGEST_SIDE / Math.max(width, height));
    const viewport = page.getViewport({ scale });
    const { canvas } = blankCanvas(viewport.width, viewport.height);
    // For print, since drawing for the screen waits until the tab is in view.
    await page.render({ canvas, viewport, intent: "print" }).promise;
    return encode(canvas);
  } finally {
    await task.destroy();
  }
}

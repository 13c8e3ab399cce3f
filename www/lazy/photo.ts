// From a camera's file to a small JPEG of one problem.

import { chooseCut, type Words } from "./photo/cropper.ts";
import { draw, WHOLE } from "./photo/draw.ts";
import { encode, toBytes } from "./shared/jpeg.ts";
import { Refusal } from "./shared/refusal.ts";

/** The most that providers look at. */
const KEPT_PIXELS = 1_150_000;
const MOST_PIXELS = 120_000_000;

/** As JSON, or nothing if the student cancels. `words` is the dialog's, as JSON. */
export async function prepare(file: File, words: string): Promise<string | undefined> {
  const photo = await decode(file);
  try {
    const cut = await chooseCut(photo, JSON.parse(words) as Words);
    if (!cut) return undefined;
    const canvas = draw(photo, cut, KEPT_PIXELS);
    return JSON.stringify([encode(canvas), canvas.width, canvas.height]);
  } finally {
    photo.close();
  }
}

export async function shrink(jpeg: string, mostPixels: number): Promise<string> {
  const photo = await createImageBitmap(new Blob([toBytes(jpeg)]));
  const shrunk = photo.width * photo.height <= mostPixels ? jpeg : encode(draw(photo, WHOLE, mostPixels));
  photo.close();
  return shrunk;
}

/** An `<img>` learns the size from the header alone, so a vast picture is refused before it is unpacked. */
async function decode(file: File): Promise<ImageBitmap> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await new Promise((resolve) => Object.assign(image, { onload: resolve, onerror: resolve }));
  URL.revokeObjectURL(image.src);
  if (image.naturalWidth * image.naturalHeight > MOST_PIXELS) throw new Refusal("too_large");
  return createImageBitmap(file).catch(() => Promise.reject(new Refusal("damaged")));
}

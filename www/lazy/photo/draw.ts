import { blankCanvas } from "../shared/jpeg.ts";

/** What is kept of a photo: its edges, as fractions of the whole once that has been turned. */
export interface Cut {
  quarterTurns: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const WHOLE: Cut = { quarterTurns: 0, left: 0, top: 0, right: 1, bottom: 1 };

/** Providers shrink whatever is longer. */
const LONGEST_SIDE = 1568;

export function draw(photo: ImageBitmap, cut: Cut, mostPixels: number): HTMLCanvasElement {
  const isOnItsSide = cut.quarterTurns % 2 === 1;
  const [across, down] = isOnItsSide ? [photo.height, photo.width] : [photo.width, photo.height];
  const [width, height] = [across * (cut.right - cut.left), down * (cut.bottom - cut.top)];
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height), Math.sqrt(mostPixels / (width * height)));
  const context = blankCanvas(width * scale, height * scale);
  context.scale(scale, scale);
  context.translate(across * (0.5 - cut.left), down * (0.5 - cut.top));
  context.rotate((cut.quarterTurns * Math.PI) / 2);
  context.drawImage(photo, -photo.width / 2, -photo.height / 2);
  return context.canvas;
}

// JPEGs in Base64.

const QUALITY = 0.85;

/** A canvas holds nothing but pixels, so a photo's place and time stay behind. */
export function encode(canvas: HTMLCanvasElement): string {
  return canvas.toDataURL("image/jpeg", QUALITY).replace(/^.*?,/, "");
}

export function toBytes(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

export function fromBytes(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** White, since a JPEG would turn what is transparent to black. */
export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.floor(width));
  canvas.height = Math.max(1, Math.floor(height));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser has no canvas to spare");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  return context;
}

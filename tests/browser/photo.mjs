// A camera's file, and the steps that add one.
import { expect } from "@playwright/test";

/** A page of print on grainy paper, with a red top left corner, and a location in its EXIF segment. */
export async function cameraFile(page, width = 4000, height = 3000) {
  const base64 = await page.evaluate(
    ([width, height]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d");
      const grain = context.createImageData(250, 250);
      for (let at = 0; at < grain.data.length; at += 4) {
        const shade = 205 + Math.random() * 40;
        grain.data.set([shade, shade, shade - 12, 255], at);
      }
      for (let x = 0; x < width; x += 250)
        for (let y = 0; y < height; y += 250) context.putImageData(grain, x, y);
      context.font = `${height / 34}px serif`;
      for (let line = 3; line < 22; line++) {
        const words = `${line}. A 5 kg crate rests on a 30° slope, as shown. Find the friction on it, and the normal force.`;
        context.fillText(words, width / 12, (line * height) / 24);
      }
      context.fillStyle = "red";
      context.fillRect(0, 0, width / 10, height * 0.6);
      return canvas.toDataURL("image/jpeg", 0.92).split(",")[1];
    },
    [width, height],
  );
  const [jpeg, exif] = [Buffer.from(base64, "base64"), Buffer.from("Exif\0\0GPS 31.23N 121.47E")];
  const segment = Buffer.concat([Buffer.from([0xff, 0xe1, 0, exif.length + 2]), exif]);
  return {
    name: "IMG_0001.jpg",
    mimeType: "image/jpeg",
    buffer: Buffer.concat([jpeg.subarray(0, 2), segment, jpeg.subarray(2)]),
  };
}

export function choosePhoto(page, file) {
  return page
    .getByLabel(/^(Add a photo|添加照片)$/)
    .and(page.locator("input"))
    .setInputFiles(file);
}

/** Adds a photo whole, and waits for its transcription. */
export async function addPhoto(page) {
  await choosePhoto(page, await cameraFile(page));
  await page.getByRole("button", { name: /^(Use photo|使用照片)$/ }).click();
  await expect(page.locator(".draft textarea")).toBeVisible();
}

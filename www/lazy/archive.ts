// The export of a course that has photos: a zip of the usual file, and a JPEG for each.

import { strToU8, unzipSync, type Zippable, zipSync } from "fflate";
import { keep, read } from "./pictures.ts";
import { fromBytes, toBytes } from "./shared/jpeg.ts";
import { Refusal } from "./shared/refusal.ts";

const COURSE = "course.json";
const PHOTO_BYTES = 2 << 20;

const pathOf = (photo: string): string => `photos/${encodeURIComponent(photo)}.jpg`;

export async function pack(course: string, database: string, photos: string[]): Promise<Blob> {
  const files: Zippable = { [COURSE]: strToU8(course) };
  for (const id of photos) {
    const jpeg = await read(database, id);
    if (typeof jpeg === "string") files[pathOf(id)] = toBytes(jpeg);
  }
  return new Blob([zipSync(files, { level: 0 }) as Uint8Array<ArrayBuffer>]);
}

export async function course(archive: File, mostBytes: number): Promise<Uint8Array> {
  const json = unpack(new Uint8Array(await archive.arrayBuffer()), COURSE, mostBytes);
  if (!json) throw new Refusal("damaged");
  return json;
}

/** Keeps those of the wanted photos that the archive has, and says how many that was. */
export async function restore(archive: File, database: string, wanted: string[]): Promise<number> {
  const bytes = new Uint8Array(await archive.arrayBuffer());
  let restored = 0;
  for (const id of wanted) {
    const jpeg = unpack(bytes, pathOf(id), PHOTO_BYTES);
    if (!jpeg) continue;
    await keep(database, id, fromBytes(jpeg));
    restored++;
  }
  return restored;
}

/** Someone who unzips an export and zips it again may well put it in a folder. */
function unpack(archive: Uint8Array, path: string, mostBytes: number): Uint8Array | undefined {
  let found = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (!`/${name}`.endsWith(`/${path}`)) return false;
    if (originalSize > mostBytes) throw new Refusal("too_large");
    return found++ === 0;
  };
  return Object.values(unzipSync(archive, { filter }))[0];
}

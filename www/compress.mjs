// Puts compressed copies beside the files of the first download, for the relay to serve: `compress.mjs FOLDER`.
// @ts-check

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";

const [folder = "target/app"] = process.argv.slice(2);

for (const name of readdirSync(folder).filter((name) => /\.(wasm|js|css)$/.test(name))) {
  const [path, content] = [join(folder, name), readFileSync(join(folder, name))];
  writeFileSync(`${path}.br`, brotliCompressSync(content));
  // Plain http gets no Brotli, and Zopfli's gzip is 6% smaller than zlib's.
  writeFileSync(`${path}.gz`, await gzipAsync(content, { numiterations: 5, blocksplittingmax: 0 }));
}

// pack-wasm.mjs FOLDER MODULE...: copies wasm-bindgen's output for each module into the npm package, and
// adds the binary as a JavaScript module, which is how js/src/load.ts gets it in any runtime or bundler.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

const [folder, ...modules] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const module of modules) {
  const to = join(folder, basename(module));
  for (const suffix of [".js", ".d.ts", "_bg.wasm"]) copyFileSync(module + suffix, to + suffix);
  const gzipped = gzipSync(readFileSync(`${module}_bg.wasm`), { level: 9 });
  writeFileSync(`${to}.packed.js`, `export default "${gzipped.toString("base64")}";\n`);
  writeFileSync(`${to}.packed.d.ts`, "declare const base64: string;\nexport default base64;\n");
  console.log(`${basename(module)}: ${Math.ceil(gzipped.length / 1000)} KB of wasm, gzipped`);
}

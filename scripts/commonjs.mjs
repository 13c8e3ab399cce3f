// commonjs.mjs FOLDER: adds FOLDER/cjs, a copy of the package for `require`.

import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const [folder] = process.argv.slice(2);
const outdir = join(folder, "cjs");
const files = readdirSync(folder, { recursive: true });

buildSync({
  entryPoints: files.filter((file) => file.endsWith(".js")).map((file) => join(folder, file)),
  outdir,
  format: "cjs",
  platform: "node",
  // Jest and others that sandbox `require` have no `import()`.
  supported: { "dynamic-import": false },
});
for (const file of files.filter((file) => file.endsWith(".d.ts"))) {
  copyFileSync(join(folder, file), join(outdir, file));
}
writeFileSync(join(outdir, "package.json"), '{ "type": "commonjs" }\n');

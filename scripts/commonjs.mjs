// commonjs.mjs FOLDER: adds FOLDER/cjs, a copy of the package for `require`.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { transformSync } from "esbuild";

// Jest and others that sandbox `require` have no `import()`.
const options = { format: "cjs", platform: "node", supported: { "dynamic-import": false } };
const ownUrl = {
  define: { "import.meta.url": "ownUrl" },
  banner: 'const ownUrl = require("node:url").pathToFileURL(__filename);',
};

const [folder] = process.argv.slice(2);
for (const file of readdirSync(folder, { recursive: true }).filter((name) => /\.(js|d\.ts)$/.test(name))) {
  const source = readFileSync(join(folder, file), "utf8");
  const copy = join(folder, "cjs", file);
  mkdirSync(dirname(copy), { recursive: true });
  const ours = source.includes("import.meta.url") ? { ...options, ...ownUrl } : options;
  writeFileSync(copy, file.endsWith(".js") ? transformSync(source, ours).code : source);
}
writeFileSync(join(folder, "cjs/package.json"), '{ "type": "commonjs" }\n');

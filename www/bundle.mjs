// Trunk's hook: bundles the style sheet, the loader and the parts that load on demand into its staging folder.
// @ts-check

import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const outdir = process.env.TRUNK_STAGING_DIR ?? join(root, "target/app");
const lazy = readdirSync(join(root, "www/lazy")).filter((name) => /^[^.]+\.ts$/.test(name));

await build({
  absWorkingDir: root,
  entryPoints: [
    { in: "www/styles/app.css", out: "app" },
    { in: "www/boot/boot.ts", out: "boot" },
    { in: "www/boot/offline.ts", out: "offline" },
    { in: "katex/dist/katex.min.css", out: "lazy/maths" },
    ...lazy.map((name) => ({ in: `www/lazy/${name}`, out: `lazy/${name.replace(/\.ts$/, "")}` })),
  ],
  outdir,
  bundle: true,
  format: "esm",
  minify: true,
  target: ["chrome102", "firefox114", "safari16"],
  // Every browser that runs the app reads WOFF2, so KaTeX's older font formats are left out.
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  assetNames: "lazy/fonts/[name]",
  alias: { "wengu-worker": "./target/modules/worker.js" },
  // Addresses on our own server are fetched at run time.
  external: ["/wengu-app.js", "/modules/*", "/lazy/*"],
  logLevel: "warning",
});

/** @type {[from: string, to: string][]} */
const copies = [
  ["node_modules/pdfjs-dist/legacy/build/pdf.worker.min.mjs", "lazy/pdf.worker.js"],
  ["node_modules/pdfjs-dist/cmaps", "lazy/cmaps"],
  ["node_modules/pdfjs-dist/standard_fonts", "lazy/standard-fonts"],
  // Scans are mostly in one of these two formats.
  ["node_modules/pdfjs-dist/wasm/jbig2.wasm", "lazy/pdf-wasm/jbig2.wasm"],
  ["node_modules/pdfjs-dist/wasm/openjpeg.wasm", "lazy/pdf-wasm/openjpeg.wasm"],
  ["target/modules", "modules"],
];
for (const [from, to] of copies.filter(([from]) => existsSync(join(root, from)))) {
  cpSync(join(root, from), join(outdir, to), { recursive: true });
}

// Bundles the page, its style sheet, the loader and the parts that load on demand: `bundle.mjs OUTPUT MODULES`.
// @ts-check

import { cpSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const [outdir = join(root, "target/app"), modules = join(root, "target/modules")] = process.argv.slice(2);
const lazy = readdirSync(join(root, "www/lazy")).filter((name) => /^[^.]+\.ts$/.test(name));

await build({
  absWorkingDir: root,
  entryPoints: [
    { in: "www/styles/app.css", out: "app" },
    { in: "www/boot/boot.ts", out: "boot" },
    { in: "www/boot/offline.ts", out: "offline" },
    { in: "www/lazy/pdf/worker.ts", out: "lazy/pdf.worker" },
    { in: "katex/dist/katex.min.css", out: "lazy/maths" },
    ...lazy.map((name) => ({ in: `www/lazy/${name}`, out: `lazy/${name.replace(/\.ts$/, "")}` })),
  ],
  outdir,
  bundle: true,
  format: "esm",
  minify: true,
  // The oldest that www/boot/browser-check.ts lets in.
  target: ["chrome108", "firefox121", "safari16.4"],
  // Every browser that runs the app reads WOFF2, so KaTeX's older font formats are left out.
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  assetNames: "lazy/fonts/[name]",
  alias: { "wengu-worker": resolve(modules, "worker.js") },
  // Addresses on our own server are fetched at run time.
  external: ["/wengu-app.js", "/modules/*", "/lazy/*"],
  logLevel: "warning",
});

// It has to run in the very browsers that it turns away.
await build({
  absWorkingDir: root,
  entryPoints: ["www/boot/browser-check.ts"],
  outdir,
  format: "iife",
  minify: true,
  target: "es2015",
  supported: { arrow: false, "template-literal": false },
});

/** @type {[from: string, to: string][]} */
const copies = [
  ["www/index.html", "index.html"],
  ["www/public", "."],
  ["node_modules/pdfjs-dist/cmaps", "lazy/cmaps"],
  ["node_modules/pdfjs-dist/standard_fonts", "lazy/standard-fonts"],
  // Scans are mostly in one of these two formats.
  ["node_modules/pdfjs-dist/wasm/jbig2.wasm", "lazy/pdf-wasm/jbig2.wasm"],
  ["node_modules/pdfjs-dist/wasm/openjpeg.wasm", "lazy/pdf-wasm/openjpeg.wasm"],
  [modules, "modules"],
];
for (const [from, to] of copies) cpSync(resolve(root, from), join(outdir, to), { recursive: true });

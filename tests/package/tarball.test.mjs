// The packed tarball, installed into real projects with no configuration for it.

import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, project, root, run, serve, tarball } from "./support.mjs";

const production = { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
const plain = await project("plain");
const browser = await launch();
after(() => browser.close());

/** Each output shows what was recalled, and on a second visit that IndexedDB kept the first. */
async function visitTwice(url, outputs) {
  const page = await browser.newPage();
  const failed = new Promise((_, reject) => page.on("pageerror", reject));
  for (const visit of [1, 2]) {
    await page.goto(url);
    for (const id of outputs) {
      const text = await Promise.race([
        page.locator(`#${id}:not(:empty)`).textContent({ timeout: 120_000 }),
        failed,
      ]);
      assert.equal(text, `37 N/m, visit ${visit}`);
    }
  }
  await page.close();
}

test("publint and attw find nothing", async () => {
  await run(root, "npx", ["publint", "run", "--strict", tarball]);
  await run(root, "npx", ["attw", tarball]);
});

test("it brings no other package along, and its wasm is at most 450 KB gzipped", () => {
  const { packages } = JSON.parse(readFileSync(join(plain, "package-lock.json"), "utf8"));
  assert.deepEqual(Object.keys(packages), ["", "node_modules/wengu"]);
  const { length } = gzipSync(readFileSync(join(plain, "node_modules/wengu/js/dist/wasm/engine_bg.wasm")));
  assert.ok(length <= 450_000, `${length} bytes`);
});

test("it has no install script, and its pages have no dead link", () => {
  const folder = join(plain, "node_modules/wengu");
  assert.equal(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).scripts, undefined);
  const anchorsOf = (page) =>
    (readFileSync(page, "utf8").match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const pages = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".md"));
  assert.ok(pages.includes("README.md") && pages.includes("examples/chat-service/README.md"));
  for (const page of pages.map((file) => join(folder, file))) {
    for (const [link, path, anchor] of readFileSync(page, "utf8").matchAll(
      /\]\((?!https?:)([^)#]*)#?([^)]*)\)/g,
    )) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

test("Node, by import or require, with the built-in wasm or the caller's", async () => {
  assert.equal(await run(plain, "node", ["node.cjs"]), "37 N/m, visit 1\n");
  assert.equal(await run(plain, "node", ["node.js"]), "37 N/m, visit 1\n");
  assert.equal(await run(plain, "node", ["own-wasm.js"]), "load_failed\n37 N/m, visit 1\n");
});

test("strict TypeScript", async () => {
  await run(root, "npx", ["tsc", "-p", await project("typescript")]);
});

test("a plain module script, and a worker", async (t) => {
  const server = await serve(plain);
  t.after(server.close);
  await visitTwice(server.url, ["page", "worker"]);
});

test("a production build of Vite, with a worker", async (t) => {
  const folder = await project("vite");
  await run(folder, "npx", ["vite", "build"], production);
  const server = await serve(join(folder, "dist"));
  t.after(server.close);
  await visitTwice(server.url, ["page", "worker"]);
});

test("a production build of Next.js, in the browser and on the server", async (t) => {
  const cwd = await project("next");
  await run(cwd, "npx", ["next", "build"], production);
  const server = fork("server.js", { cwd, env: production, execArgv: [] });
  t.after(() => server.kill());
  const [port] = await Promise.race([once(server, "message"), once(server, "exit")]);
  const url = `http://127.0.0.1:${port}`;
  assert.equal(await (await fetch(`${url}/api`)).text(), "37 N/m, visit 1");
  await visitTwice(url, ["page"]);
});

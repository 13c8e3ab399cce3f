// Installing from a git URL, run by `./dev check-install`. Each test builds the last commit from nothing.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, project, root, run, temporaryFolder } from "./support.mjs";

const url = pathToFileURL(root).href;

test("npm install gives a working package", async () => {
  assert.equal(await run(await project("plain", `git+${url}`), "node", ["node.js"]), "37 N/m, visit 1\n");
});

test("cargo install gives a server with the app inside", async (t) => {
  const folder = await temporaryFolder();
  await run(folder, "cargo", ["install", "--git", url, "--root", folder, "wengu-server"]);

  process.env.WENGU_BIN = join(folder, "bin/wengu");
  const { startProvider } = await import("../support/provider.mjs");
  const { startRelay } = await import("../support/relay.mjs");
  const provider = await startProvider();
  t.after(() => provider.close());
  const relay = await startRelay({ provider, env: { WENGU_APP_DIR: undefined } });
  t.after(() => relay.stop());
  for (const name of ["markdown", "tokenizer"]) {
    const module = await fetch(`${relay.url}/modules/${name}_bg.wasm`);
    assert.ok(WebAssembly.validate(await module.arrayBuffer()), name);
  }

  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage({ locale: "en-US" });
  await page.goto(relay.url);
  await page.getByRole("button", { name: "Skip", exact: true }).waitFor({ timeout: 120_000 });
});

// The app's files, and the embedding model's.
import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gate, startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { client, raw, until } from "./client.mjs";
import { startHub } from "./hub.mjs";

describe("files", { timeout: 120_000 }, () => {
  const weights = Buffer.from(Array.from({ length: 200_000 }, (_, n) => n % 251));
  let folder, provider, hub, relay;
  before(async () => {
    folder = await mkdtemp(join(tmpdir(), "wengu-files-"));
    const names = [
      "app/index.html",
      "app/app.wasm",
      "app/app.wasm.br",
      "app/app.wasm.gz",
      "app/.env",
      "modules/worker.mjs",
      "outside.txt",
    ];
    for (const name of names) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), name);
    }
    provider = await startProvider();
    hub = await startHub({ "school/embedder/resolve/main/onnx/model_quantized.onnx": weights });
    const args = [
      "--app-dir",
      join(folder, "app"),
      "--cache-dir",
      folder,
      "--hub",
      hub.url,
      "--embedder",
      "school/embedder",
    ];
    relay = await startRelay({ provider, args });
  });
  after(() => Promise.all([relay.stop(), provider.close(), hub.close(), rm(folder, { recursive: true })]));

  test("each file has its type and a strict content security policy, and is revalidated", async () => {
    for (const [path, type] of [
      ["/", "text/html; charset=utf-8"],
      ["/app.wasm", "application/wasm"],
      ["/modules/worker.mjs", "text/javascript; charset=utf-8"],
    ]) {
      const { headers } = await raw(relay, path);
      assert.deepEqual([headers["content-type"], headers["cache-control"]], [type, "no-cache"]);
      assert.match(headers["content-security-policy"], /script-src 'self' 'wasm-unsafe-eval';/);
      assert.equal((await raw(relay, path, { "if-none-match": headers.etag })).status, 304);
    }
    assert.equal((await raw(relay, "/api/info")).headers["cache-control"], "no-store");
  });

  test("the best compressed form that the browser accepts is sent", async () => {
    for (const [accepted, encoding, file] of [
      ["gzip, deflate, br", "br", "app/app.wasm.br"],
      ["gzip, br;q=0", "gzip", "app/app.wasm.gz"],
      ["identity", undefined, "app/app.wasm"],
    ]) {
      const { headers, body } = await raw(relay, "/app.wasm", { "accept-encoding": accepted });
      assert.deepEqual(
        [headers["content-encoding"], headers["content-type"], String(body)],
        [encoding, "application/wasm", file],
      );
    }
  });

  test("nothing outside the app is served, and no other model is fetched", async () => {
    const outside = [
      "/../outside.txt",
      "/%2e%2e/outside.txt",
      "/modules/..%2foutside.txt",
      `/${folder}/outside.txt`,
    ];
    for (const path of [
      ...outside,
      "/.env",
      "/missing.js",
      "/api/nothing",
      "/models/other/model/tokenizer.json",
    ]) {
      assert.equal((await raw(relay, path)).status, 404, path);
    }
    assert.deepEqual(hub.requests, []);
  });

  test("the embedding model is downloaded once, with progress, and a broken download resumes", async () => {
    const send = client(relay);
    const { embedder } = await relay.ready();
    assert.deepEqual([embedder.name, embedder.englishOnly], ["school/embedder", false]);
    await send.refused("502 download_failed", `GET ${embedder.tokenizerUrl}`);

    const cut = gate();
    hub.cutHalfway(cut.opened);
    const first = raw(relay, embedder.modelUrl);
    await until(async () => (await relay.ready()).embedder.download?.done === weights.length / 2);
    cut.open();

    const copies = await Promise.all([first, ...[1, 2].map(() => raw(relay, embedder.modelUrl))]);
    await relay.restart();
    for (const { body, headers } of [...copies, await raw(relay, embedder.modelUrl)]) {
      assert.ok(body.equals(weights));
      assert.equal(headers["content-length"], String(weights.length));
    }
    assert.equal(hub.requests.length, 3);
    assert.match(hub.requests[2].range, /^bytes=[1-9]/);
  });

  test("what is not the model is never kept, and a server with no ETag is resumed from too", async (t) => {
    const path = "school/linked/resolve/main/onnx/model_quantized.onnx";
    const files = { [path]: weights };
    const linking = await startHub(files, { linked: true });
    const args = ["--cache-dir", folder, "--hub", linking.url, "--embedder", "school/linked"];
    const other = await startRelay({ provider, args });
    t.after(() => Promise.all([other.stop(), linking.close()]));
    const { modelUrl } = (await other.ready()).embedder;
    const page = "<!doctype html><title>Blocked</title>";
    for (const wrong of [[page, "text/html"], [page], [weights.subarray(1)], [weights.toReversed()]]) {
      linking.substitute(...wrong);
      await client(other).refused("502 download_failed", `GET ${modelUrl}`);
    }

    const changed = Buffer.from(weights).fill(7, 10, 20);
    for (const [next, lastRange] of [
      [weights, `bytes=${weights.length / 2 - 1}-`],
      [changed, undefined],
    ]) {
      await writeFile(join(folder, modelUrl), page);
      const cut = gate();
      linking.cutHalfway(cut.opened);
      const download = raw(other, modelUrl);
      await until(async () => (await other.ready()).embedder.download?.done === weights.length / 2);
      files[path] = next;
      cut.open();
      assert.ok((await download).body.equals(next));
      assert.equal(linking.requests.at(-1).range, lastRange);
    }
  });
});

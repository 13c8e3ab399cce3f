import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before } from "node:test";
import { testExamples } from "../package/examples.mjs";
import { root } from "../package/support.mjs";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { download } from "./support.mjs";

const folder = join(root, "test-results/examples");

before(async () => {
  const provider = await startProvider();
  const relay = await startRelay({ provider });
  try {
    const { embedder } = await relay.ready();
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, "tokenizer.json"), await download(relay, embedder.tokenizerUrl));
    await writeFile(join(folder, "model_quantized.onnx"), await download(relay, embedder.modelUrl));
  } finally {
    await relay.stop();
    await provider.close();
  }
});
after(() => rm(folder, { recursive: true, force: true }));

testExamples("docs/models.md", folder);

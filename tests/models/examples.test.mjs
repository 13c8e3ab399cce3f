import { mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, before } from "node:test";
import { testExamples } from "../package/examples.mjs";
import { root } from "../package/support.mjs";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { download, multilingualFiles } from "./support.mjs";

const folder = join(root, "test-results/examples");

before(async () => {
  const provider = await startProvider();
  const relay = await startRelay({ provider });
  try {
    const { embedder } = await relay.ready();
    await rm(folder, { recursive: true, force: true });
    await mkdir(join(folder, "multilingual"), { recursive: true });
    for (const file of Object.values(await multilingualFiles()))
      await symlink(file, join(folder, "multilingual", basename(file)));
    await writeFile(join(folder, "tokenizer.json"), await download(relay, embedder.tokenizerUrl));
    await writeFile(join(folder, "model_quantized.onnx"), await download(relay, embedder.modelUrl));
  } finally {
    await relay.stop();
    await provider.close();
  }
});
after(() => rm(folder, { recursive: true, force: true }));

testExamples("docs/models.md", folder);

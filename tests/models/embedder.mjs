import { loadEmbedder } from "wengu/embedder";
import { loadTokenizer } from "wengu/tokenizer";
import { download } from "./support.mjs";

/** The relay's embedding model, as options for `Memory.open`. */
export async function embedderOf(relay, runtime) {
  const { embedder } = await relay.ready();
  if (runtime.env.wasm) runtime.env.wasm.numThreads = 1;
  const tokenizer = await loadTokenizer(await download(relay, embedder.tokenizerUrl));
  const embed = await loadEmbedder({ runtime, tokenizer, model: await download(relay, embedder.modelUrl) });
  return { embed, embedModel: embedder.name, embedWait: Number.POSITIVE_INFINITY };
}

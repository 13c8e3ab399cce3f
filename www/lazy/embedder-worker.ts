/** Embeds text off the page's thread. The model is fetched on its first use. */
import { loadEmbedder } from "../../js/src/assist/embedder.js";
import type { Embed } from "../../js/src/assist/types.js";
import { download, loadVocabulary, MODULES } from "./shared/vocabulary.ts";

export type Call = { id: number; text: string; modelUrl: string; tokenizerUrl: string };
export type Answer = { id: number } & ({ vector: Float32Array } | { error: string } | { share: number });

const embedders = new Map<string, Promise<Embed>>();
const answer: (answer: Answer) => void = postMessage;

self.onmessage = async ({ data: call }: MessageEvent<Call>) => {
  const { id, modelUrl } = call;
  try {
    const embedder = embedders.get(modelUrl) ?? load(call);
    embedders.set(modelUrl, embedder);
    const [vector = []] = await (await embedder)([call.text]);
    answer({ id, vector: Float32Array.from(vector) });
  } catch (error) {
    answer({ id, error: error instanceof Error ? error.message : String(error) });
  }
};

async function load({ id, modelUrl, tokenizerUrl }: Call): Promise<Embed> {
  const vocabulary = await loadVocabulary(tokenizerUrl);
  const runtime = await import(`${MODULES}/ort.wasm.bundle.min.mjs`);
  runtime.env.wasm.numThreads = 1;
  const tokenizer = { encode: (text: string) => vocabulary.encode(text, true) };
  const model = await download(modelUrl, (share) => answer({ id, share }));
  return loadEmbedder({ runtime, model, tokenizer });
}

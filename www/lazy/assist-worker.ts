/** Counts tokens or embeds text off the main thread. Each heavy part is fetched on its first use. */
import { loadEmbedder } from "../../js/src/assist/embedder.js";
import type { Embed } from "../../js/src/assist/types.js";

export type Call = { tokenizerUrl: string } & ({ count: string[] } | { embed: string; modelUrl: string });
export type Answer = { id: number } & ({ value: unknown } | { error: string } | { share: number });

interface Vocabulary {
  encode(text: string, framed: boolean): Uint32Array;
}

const MODULES = `${location.origin}/modules`;
const vocabularies = new Map<string, Promise<Vocabulary>>();
const embedders = new Map<string, Promise<Embed>>();
const answer: (answer: Answer) => void = postMessage;

self.onmessage = async ({ data: { id, call } }: MessageEvent<{ id: number; call: Call }>) => {
  try {
    answer({ id, value: await serve(call, (share) => answer({ id, share })) });
  } catch (error) {
    answer({ id, error: error instanceof Error ? error.message : String(error) });
  }
};

async function serve(call: Call, progress: (share: number) => void): Promise<number[] | Float32Array> {
  const vocabulary = await once(vocabularies, call.tokenizerUrl, loadVocabulary);
  if ("count" in call) return call.count.map((text) => vocabulary.encode(text, false).length);

  const embed = await once(embedders, call.modelUrl, async (url) => {
    const runtime = await import(`${MODULES}/ort.wasm.bundle.min.mjs`);
    runtime.env.wasm.numThreads = 1;
    const tokenizer = { encode: (text: string) => vocabulary.encode(text, true) };
    return loadEmbedder({ runtime, model: await download(url, progress), tokenizer });
  });
  const [vector = []] = await embed([call.embed]);
  return Float32Array.from(vector);
}

function once<T>(loaded: Map<string, T>, url: string, load: (url: string) => T): T {
  const value = loaded.get(url) ?? load(url);
  loaded.set(url, value);
  return value;
}

async function loadVocabulary(url: string): Promise<Vocabulary> {
  const [module, json] = await Promise.all([import(`${MODULES}/tokenizer.js`), download(url)]);
  await module.default({ module_or_path: `${MODULES}/tokenizer_bg.wasm` });
  return new module.Tokenizer(json);
}

async function download(url: string, progress?: (share: number) => void): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
  const total = Number(response.headers.get("content-length"));
  let done = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      done += chunk.length;
      if (total) progress?.(done / total);
      stream.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(meter)).arrayBuffer());
}

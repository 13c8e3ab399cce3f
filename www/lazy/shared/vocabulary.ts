// Loading a model's tokenizer, in a worker.

export interface Vocabulary {
  encode(text: string, framed: boolean): Uint32Array;
}

export const MODULES = `${location.origin}/modules`;

export async function loadVocabulary(url: string): Promise<Vocabulary> {
  const [module, json] = await Promise.all([import(`${MODULES}/tokenizer.js`), download(url)]);
  await module.default({ module_or_path: `${MODULES}/tokenizer_bg.wasm` });
  return new module.Tokenizer(json);
}

export async function download(url: string, progress?: (share: number) => void): Promise<Uint8Array> {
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

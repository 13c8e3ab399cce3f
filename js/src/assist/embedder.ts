/**
 * Sentence embeddings from an ONNX model such as all-MiniLM-L6-v2. You bring the runtime
 * (`onnxruntime-web` or `onnxruntime-node`), so this package depends on neither. It runs on the thread that calls
 * it; in Node, `wengu/embedder-thread` gives it one of its own.
 *
 * @module
 */

import type { Embed } from "./types.js";

/** The part of ONNX Runtime that the embedder uses. */
export interface OnnxRuntime<Tensor> {
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => Tensor;
  InferenceSession: {
    create(model: Uint8Array): Promise<{
      inputNames: readonly string[];
      outputNames: readonly string[];
      run(feeds: Record<string, Tensor>): Promise<Record<string, { data: unknown }>>;
    }>;
  };
}

export interface EmbedderOptions<Tensor> {
  runtime: OnnxRuntime<Tensor>;
  /** The bytes of the `.onnx` file. Its first output must hold a vector for each token. */
  model: Uint8Array;
  /** The model's tokenizer, from `wengu/tokenizer`. */
  tokenizer: { encode(text: string): Uint32Array };
}

/** Sentence models are trained on short texts, and time grows with the square of the length. */
const MAX_TOKENS = 256;

/** Loads a model and runs it once, so that the first real call is as quick as the rest. */
export async function loadEmbedder<Tensor>(options: EmbedderOptions<Tensor>): Promise<Embed> {
  const { runtime, model, tokenizer } = options;
  const session = await runtime.InferenceSession.create(model);

  async function embedOne(text: string): Promise<Float32Array> {
    const all = [...tokenizer.encode(text)];
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const feeds: Record<string, Tensor> = {};
    for (const name of session.inputNames) {
      const values = name === "input_ids" ? ids : ids.map(() => (name === "attention_mask" ? 1 : 0));
      feeds[name] = new runtime.Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
    }
    const outputs = await session.run(feeds);
    return meanOfRows(outputs[session.outputNames[0] ?? ""]?.data as Float32Array, ids.length);
  }

  await embedOne("Warm up.");
  // One text at a time: a quantised model scales by its whole batch, so a batch would make a text's
  // vector depend on its neighbours.
  return async (texts) => {
    const vectors = [];
    for (const text of texts) {
      // A runtime may never leave the thread, which would then do nothing else until the batch was over.
      if (vectors.length > 0) await new Promise((resume) => setTimeout(resume));
      vectors.push(await embedOne(text));
    }
    return vectors;
  };
}

function meanOfRows(matrix: Float32Array, rows: number): Float32Array {
  const width = matrix.length / rows;
  return Float32Array.from({ length: width }, (_, column) => {
    let sum = 0;
    for (let at = column; at < matrix.length; at += width) sum += matrix[at] ?? 0;
    return sum / rows;
  });
}

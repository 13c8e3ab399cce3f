// Each wasm binary travels gzipped inside a JavaScript module. Every runtime and bundler can follow a
// dynamic import, while no way of naming a .wasm file works in all of them without configuration.

import { wrap } from "./error.js";
import type { Wasm } from "./types.js";

type Init = (options: { module_or_path: Wasm }) => Promise<unknown>;

/** A function that instantiates a binary once, from the package's copy or the caller's. */
export function loader(
  init: Init,
  packed: () => Promise<{ default: string }>,
): (wasm?: Wasm) => Promise<void> {
  let loading: Promise<void> | undefined;
  const load = async (wasm?: Wasm) => {
    await init({ module_or_path: wasm ?? (await unpack((await packed()).default)) });
  };
  return (wasm) => {
    loading ??= load(wasm).catch((error) => {
      loading = undefined;
      throw wrap("load_failed", "the WebAssembly module did not load", error);
    });
    return loading;
  };
}

function unpack(base64: string): Promise<ArrayBuffer> {
  const binary = atob(base64);
  const gzipped = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) gzipped[i] = binary.charCodeAt(i);
  return new Response(
    new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
}

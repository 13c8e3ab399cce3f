import { readFile } from "node:fs/promises";
import { Memory } from "wengu";
import { visit } from "./visit.js";

console.log(await visit(Memory, { wasm: new Uint8Array(8) }).catch((error) => error.code));
const bytes = await readFile(new URL(import.meta.resolve("wengu/engine.wasm")));
console.log(await visit(Memory, { wasm: await WebAssembly.compile(bytes) }));

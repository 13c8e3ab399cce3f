// A server opens a user's memory for each request. So the engine of a memory that has been closed is kept for a
// while, and the next to open the same store reads only what is new.

import type { Engine } from "./wasm/engine.js";

/** An engine that holds all of its store up to `seq`, and has nothing unsaved. */
export interface Spare {
  engine: Engine;
  seq: number;
}

/** About 100 MB of wasm memory. */
const MOST_RECORDS = 100_000;
/** What an empty engine counts as. */
const LEAST_RECORDS = 100;

/** The longest unused comes first. */
const spares = new Map<string, Spare & { records: number }>();
let records = 0;

export function takeSpare(key: string): Spare | undefined {
  const spare = spares.get(key);
  spares.delete(key);
  records -= spare?.records ?? 0;
  return spare;
}

export function keepSpare(key: string, spare: Spare): void {
  takeSpare(key)?.engine.free();
  const size = Math.max(spare.engine.recordCount(), LEAST_RECORDS);
  spares.set(key, { ...spare, records: size });
  records += size;
  for (const oldest of spares.keys()) {
    if (records <= MOST_RECORDS) break;
    takeSpare(oldest)?.engine.free();
  }
}

/** Frees whatever is kept of a store, however it was opened. */
export function dropSpares(store: string): void {
  for (const key of spares.keys()) if (key.startsWith(spareKey(store, ""))) takeSpare(key)?.engine.free();
}

/** An engine suits only a memory with the same `setup`. */
export const spareKey = (store: string, setup: string) => JSON.stringify(store) + setup;

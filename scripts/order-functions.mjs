// Names a wasm file's functions so that, sorted by name, like stands beside like: `order-functions.mjs FILE`.
// Gzip looks back only 32 KB, so this takes 5% off the app. The file must have no names yet.

import { appendFileSync, readFileSync } from "node:fs";

const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;
/** Functions are alike by the runs of this many bytes that they share. */
const RUN_BYTES = 5;
/** A run that is in more functions than this is always within gzip's reach. */
const COMMON = 600;
const RECENT_BYTES = 16_000;

/** @typedef {{ index: number, code: Buffer, runs: Run[], likeness: number }} Body */
/** @typedef {{ bodies: Body[], recent: number }} Run */

const [path = ""] = process.argv.slice(2);
const bodies = readBodies(readFileSync(path));
findRuns(bodies);
appendFileSync(path, nameSection(order(bodies)));

/** @param {Buffer} wasm @returns {Body[]} */
function readBodies(wasm) {
  let at = 8;
  const number = () => {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = wasm.readUInt8(at++);
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  };
  const sized = () => {
    const size = number();
    at += size;
    return wasm.subarray(at - size, at);
  };
  while (number() !== CODE_SECTION) sized();
  number();
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(
    (it) => it.kind === "function",
  );
  return Array.from({ length: number() }, (_, n) => ({
    index: imported.length + n,
    code: sized(),
    runs: [],
    likeness: 0,
  }));
}

/** @param {Body[]} bodies */
function findRuns(bodies) {
  /** @type {Map<number, Run>} */
  const runs = new Map();
  for (const body of bodies) {
    for (let at = 0; at + RUN_BYTES <= body.code.length; at++) {
      const key = body.code.readUIntLE(at, RUN_BYTES);
      const run = runs.get(key) ?? { bodies: [], recent: 0 };
      if (run.bodies.at(-1) !== body) run.bodies.push(body);
      runs.set(key, run);
    }
  }
  for (const run of runs.values()) {
    if (run.bodies.length > 1 && run.bodies.length < COMMON)
      for (const body of run.bodies) body.runs.push(run);
  }
}

/** Each next function is the one that is most like the recent ones, for its size. @param {Body[]} bodies */
function order(bodies) {
  const left = new Set(bodies);
  const worth = (/** @type {Body} */ body) => body.likeness / (body.code.length + 20);
  /** @type {Body[]} */
  const ordered = [];
  for (let oldest = 0, bytes = 0; left.size > 0; ) {
    const next = [...left].reduce((best, body) => (worth(body) > worth(best) ? body : best));
    left.delete(next);
    ordered.push(next);
    bytes += countAsRecent(next, 1);
    while (bytes > RECENT_BYTES && oldest < ordered.length - 1) bytes += countAsRecent(ordered[oldest++], -1);
  }
  return ordered;
}

/** Returns the change in the recent functions' size. @param {Body} body @param {1 | -1} change */
function countAsRecent(body, change) {
  for (const run of body.runs) {
    const wasRecent = run.recent > 0;
    run.recent += change;
    if (wasRecent === run.recent > 0) continue;
    for (const other of run.bodies) other.likeness += change / Math.sqrt(run.bodies.length);
  }
  return change * body.code.length;
}

/** @param {Body[]} ordered */
function nameSection(ordered) {
  /** @type {(value: number) => number[]} */
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  const sized = (/** @type {number[] | Buffer} */ bytes) => [...number(bytes.length), ...bytes];
  const names = ordered
    .map(({ index }, rank) => ({ index, name: Buffer.from(`f${String(rank).padStart(6, "0")}`) }))
    .sort((a, b) => a.index - b.index)
    .flatMap(({ index, name }) => [...number(index), ...sized(name)]);
  const content = [
    ...sized(Buffer.from("name")),
    FUNCTION_NAMES,
    ...sized([...number(ordered.length), ...names]),
  ];
  return Buffer.from([0, ...sized(content)]);
}

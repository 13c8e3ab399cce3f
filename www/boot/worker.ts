// Starts the workers that keep courses. The engine is in them, so a newcomer's first page does without it.

import { keep } from "./cache.ts";

const SCRIPT = "/lazy/course-worker.js";
const ENGINE = "/modules/worker_bg.wasm";

let compiled: WebAssembly.Module | undefined;
let spare: Promise<Worker> | undefined;

/** Has a worker ready for when the app asks. */
export function prepareWorker(): void {
  spare = start();
  spare.catch(() => {});
}

/** A worker that is ready for orders. After a failure, it can be asked for again. */
export function startWorker(): Promise<Worker> {
  const worker = spare ?? start();
  spare = undefined;
  return worker;
}

async function start(): Promise<Worker> {
  const worker = new Worker(SCRIPT, { type: "module" });
  const ready = new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = reject;
  });
  try {
    await Promise.all([ready, compile().then((engine) => worker.postMessage(engine))]);
  } catch (error) {
    worker.terminate();
    throw error;
  }
  navigator.serviceWorker?.ready.then(() => keep([SCRIPT, ENGINE])).catch(() => {});
  return worker;
}

async function compile(): Promise<WebAssembly.Module> {
  compiled ??= await WebAssembly.compileStreaming(fetch(ENGINE));
  return compiled;
}

// The service worker. The network comes first, so nobody is left on an old version; the cache answers when
// the server cannot, or hangs.

import { CACHE, isAppFile } from "./cache.ts";

// TypeScript's worker library cannot be loaded beside the DOM's, and this is all that is needed of it.
interface WorkerEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && isAppFile(event.request.url)) event.respondWith(answer(event));
});

/** A server that has not begun to answer by then is taken to hang. */
const PATIENCE_MS = 3000;
/** A page that came from the cache takes its files from there too, so that they are all of one version. */
let isPageFromCache = false;

async function answer(event: WorkerEvent): Promise<Response> {
  // The path alone, because a fragment may hold a secret.
  const path = new URL(event.request.url).pathname;
  const isPage = event.request.mode === "navigate";
  const kept = await caches.match(path, { ignoreVary: true });
  if (kept && isPageFromCache && !isPage) return kept;

  const asked = fetch(event.request).catch(() => Response.error());
  const response = await (kept
    ? Promise.race([asked, giveUp(isPage ? PATIENCE_MS : 3 * PATIENCE_MS)])
    : asked);
  if (isPage) isPageFromCache = !response.ok;
  if (!response.ok) return kept ?? response;
  const copy = response.clone();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.put(path, copy)));
  return response;
}

function giveUp(ms: number): Promise<Response> {
  return new Promise((resolve) => setTimeout(() => resolve(Response.error()), ms));
}

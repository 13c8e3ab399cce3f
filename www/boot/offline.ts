// The service worker. The network comes first, so nobody is left on an old version; the cache answers when
// the server cannot.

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

async function answer(event: WorkerEvent): Promise<Response> {
  // The path alone, because a fragment may hold a secret.
  const path = new URL(event.request.url).pathname;
  const response = await fetch(event.request).catch(() => Response.error());
  if (!response.ok) return (await caches.match(path, { ignoreVary: true })) ?? response;
  const copy = response.clone();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.put(path, copy)));
  return response;
}

// The copy of the app that is used offline. It holds the app's own files and nothing of the student's.

export const CACHE = "wengu-app-1";

export function isAppFile(address: string): boolean {
  const url = new URL(address, location.href);
  return url.origin === location.origin && !/^\/(api|v1|models|healthz)\b/.test(url.pathname);
}

/** Fetches whichever of the app's files among `addresses` are not in the cache yet. */
export async function keep(addresses: string[]): Promise<void> {
  const cache = await caches.open(CACHE);
  for (const address of addresses.filter(isAppFile)) {
    if (!(await cache.match(address, { ignoreVary: true }))) await cache.add(address);
  }
}

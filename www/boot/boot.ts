// Starts the app, then has what it loaded kept for use offline.

import { keep } from "./cache.ts";
import { guardAgainstDoubleClicks } from "./clicks.ts";
import { prepareWorker, startWorker } from "./worker.ts";

// The app sets the theme once it runs; this spares the student a flash of the wrong one.
let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
try {
  isDark = JSON.parse(localStorage.getItem("wengu.1/dark") ?? "null") ?? isDark;
  // Someone who has been here has a course to open.
  if (Object.keys(localStorage).some((key) => key.includes("/courses/"))) prepareWorker();
} catch {
  // A browser that refuses storage holds no choice.
}
document.documentElement.dataset.theme = isDark ? "dark" : "light";

guardAgainstDoubleClicks();

// The app calls this by its name.
Object.assign(window, { startWorker });

// Asked for at once, so that it downloads alongside the script that will run it.
const wasm = fetch("/wengu-app_bg.wasm");
const glue = "/wengu-app.js";

try {
  const { default: start } = await import(glue);
  await start({ module_or_path: wasm });
} catch (error) {
  document.getElementById("crashed")?.removeAttribute("hidden");
  throw error;
} finally {
  document.getElementById("splash")?.remove();
}

// Plain http has no service workers.
if ("serviceWorker" in navigator) {
  try {
    await navigator.serviceWorker.register("/offline.js");
    await navigator.serviceWorker.ready;
    // On the first visit, all of this was fetched before the worker could see it.
    const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
    await keep(["/", ...loaded]);
    document.documentElement.dataset.offline = "ready";
  } catch {
    // A browser that refuses storage still gets the app while online.
  }
}

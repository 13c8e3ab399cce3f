// Starts the app, then has what it loaded kept for use offline.

import { keep } from "./cache.ts";
import { guardAgainstDoubleClicks } from "./clicks.ts";
import { prepareWorker, startWorker } from "./worker.ts";

if (!document.getElementById("outdated")?.hidden) throw new Error("This browser is too old for Wengu.");

// The app sets the theme once it runs; this spares the student a flash of the wrong one.
let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
let hasCourse = false;
try {
  isDark = JSON.parse(localStorage.getItem("wengu.1/dark") ?? "null") ?? isDark;
  hasCourse = Object.keys(localStorage).some((key) => key.includes("/courses/"));
} catch {
  // A browser that refuses storage holds no choice.
}
document.documentElement.dataset.theme = isDark ? "dark" : "light";

guardAgainstDoubleClicks();

if (hasCourse) prepareWorker();
// A class's QR code is mostly scanned with WeChat, whose storage is its own. The app would take the code out of
// the address, so this comes first.
else if (navigator.userAgent.includes("MicroMessenger")) await adviseLeavingWeChat();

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

/** Resolves if the student chooses to stay. */
function adviseLeavingWeChat(): Promise<void> {
  const advice = document.getElementById("wechat");
  document.getElementById("splash")?.remove();
  advice?.removeAttribute("hidden");
  return new Promise((resolve) => {
    advice?.querySelector("button")?.addEventListener("click", () => resolve(advice.remove()));
  });
}

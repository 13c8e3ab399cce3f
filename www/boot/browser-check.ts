// Tells a browser that is too old so, before the app fails in it. It uses nothing that Internet Explorer lacks.

function isRecentEnough(): boolean {
  try {
    // biome-ignore lint/complexity/useRegexLiterals: as a literal, it would keep this script from being parsed.
    new RegExp("(?<=a)b"); // Safari 16.4
    return (
      CSS.supports("height", "1dvh") && // Chrome 108
      CSS.supports("selector(:has(*))") && // Firefox 121
      typeof WebAssembly === "object"
    );
  } catch {
    return false;
  }
}

if (!isRecentEnough()) {
  document.getElementById("outdated")?.removeAttribute("hidden");
  const splash = document.getElementById("splash");
  splash?.parentNode?.removeChild(splash);
}

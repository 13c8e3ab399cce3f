// Just enough of the WebDriver protocol to drive Firefox and WebKitGTK, which Playwright cannot unless patched.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../support/relay.mjs";

/** The conda environment that `./dev browsers` made. */
const home = process.env.WENGU_BROWSERS;
const inHome = (pattern) =>
  join(
    home,
    readdirSync(home, { recursive: true }).find((path) => pattern.test(path)),
  );

export const ENGINES = {
  Firefox: {
    driver: (port) => [join(home, "bin/geckodriver"), `--port=${port}`],
    options: () => ({ "moz:firefoxOptions": { binary: inHome(/^bin\/.+\/firefox$/), args: ["-headless"] } }),
  },
  WebKit: {
    driver: (port) => ["xvfb-run", "--auto-servernum", join(home, "bin/WebKitWebDriver"), `--port=${port}`],
    options: () => ({
      "webkitgtk:browserOptions": { binary: inHome(/MiniBrowser$/), args: ["--automation"] },
    }),
  },
};

export const KEYS = { enter: "\uE007", paste: "\uE009v\uE000" };

async function eventually(what, attempt) {
  const deadline = Date.now() + 45_000;
  for (;;) {
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(250);
  }
}

export async function openBrowser(t, { driver, options }) {
  const port = await freePort();
  const [program, ...args] = driver(port);
  // In a group of its own, so that the browser and the display end with it.
  const child = spawn(program, args, { detached: true, stdio: "ignore" });
  await once(child, "spawn");
  t.after(() => process.kill(-child.pid));

  async function call(path, body) {
    const request = body && {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
    if (value?.error) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  await eventually("the driver", () => call("/status"));
  const { sessionId, capabilities } = await call("/session", { capabilities: { alwaysMatch: options() } });
  const command = (path, body) => call(`/session/${sessionId}${path}`, body);
  const onElement = (xpath, action, body) =>
    eventually(xpath, async () => {
      const [id] = Object.values(await command("/element", { using: "xpath", value: xpath }));
      await command(`/element/${id}/${action}`, body);
      return true;
    });
  const run = (script, ...args) =>
    command("/execute/sync", { script: `return (${script})(...arguments)`, args });

  return {
    version: capabilities.browserVersion,
    run,
    open: (url) => command("/url", { url }),
    reload: () => command("/refresh", {}),
    click: (xpath) => onElement(xpath, "click", {}),
    type: (xpath, text) => onElement(xpath, "value", { text }),
    /** Waits until `script` returns something true in the page. */
    until: (script, ...args) =>
      eventually(`${script} ${args}`, () => run(script, ...args)).catch(async (error) => {
        throw new Error(`${error.message} The page says:\n${await run(() => document.body.textContent)}`);
      }),
  };
}

// The machine's own Chromium where there is one, or else Playwright's.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

export const launchOptions = {
  executablePath: process.env.CHROMIUM || onPath.find(existsSync),
  // Everything that the tests reach is on loopback.
  args: ["--no-proxy-server"],
};

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/browser/chromium.mjs";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.mjs",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  // A test that passes only the second time is listed as flaky.
  retries: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    launchOptions,
    locale: "en-US",
    actionTimeout: 30_000,
    // A service worker would hide requests from the tests that watch them.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
});

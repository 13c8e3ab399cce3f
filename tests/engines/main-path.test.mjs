// A student's main path in Firefox and WebKit: `./dev browsers`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pdf } from "../browser/files.mjs";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { ENGINES, KEYS, openBrowser } from "./webdriver.mjs";

const BOX = "//*[contains(@class, 'composer')]//textarea";
const button = (name) => `//button[normalize-space() = '${name}' or @aria-label = '${name}']`;

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`a lesson, a copy, a PDF and a return visit, in ${name}`, { timeout: 600_000 }, async (t) => {
    const provider = await startProvider();
    const relay = await startRelay({ provider });
    t.after(() => Promise.all([relay.stop(), provider.close()]));
    const browser = await openBrowser(t, engine);
    t.diagnostic(`${name} ${browser.version}`);
    const shows = (selector, text = "") =>
      browser.until(
        (selector, text) =>
          [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text)),
        selector,
        text,
      );
    const visit = async (page) => {
      await browser.run((page) => (location.hash = `/${page}`), page);
      await shows(`.place[href="#/${page}"][aria-current=page]`);
    };
    async function ask(question, reply, shown = reply) {
      provider.script({ chunks: [...reply] });
      await browser.type(BOX, question + KEYS.enter);
      await shows(".turn.tutor .said", shown);
      await browser.until(() => !document.querySelector(".arriving, [data-state=saving], [aria-label=Stop]"));
      return provider.requests.at(-1).text;
    }

    await browser.open(relay.url);
    await browser.click(button("Skip"));
    await browser.run(() => {
      window.faults = [];
      for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
        addEventListener(type, (event) =>
          window.faults.push(`${type}: ${event.message ?? event.reason ?? event.blockedURI}`),
        );
      }
    });
    const reply = "电容 is $C = Q/U$.\n\n```python\nprint(1)\n```\n\nDone.";
    await ask("Remember that my project is called Bluefin. What is capacitance?", reply, "Done.");
    await shows(".turn.tutor .katex");
    await shows(".turn.tutor pre code span");

    await browser.click(button("Copy code"));
    await shows(".toast", "Copied");
    await browser.type(BOX, KEYS.paste);
    await browser.until(() => document.querySelector(".composer textarea").value === "print(1)");
    await ask(" Is that right?", "Yes.");

    await visit("documents");
    await shows("main input[type=file]");
    await browser.run(
      (bytes) => {
        const [input, chosen] = [document.querySelector("main input[type=file]"), new DataTransfer()];
        chosen.items.add(new File([new Uint8Array(bytes)], "notes.pdf"));
        input.files = chosen.files;
        input.dispatchEvent(new Event("change", { bubbles: true }));
      },
      [...Buffer.from(pdf(["Entropy measures the number of microstates."]))],
    );
    await shows("main", "1 page");
    await visit("memory");
    await shows(".unit", "Bluefin");
    await visit("");
    await browser.until(() => document.documentElement.dataset.offline === "ready");
    assert.deepEqual(await browser.run(() => window.faults), []);

    await browser.reload();
    await shows(".turn.tutor .said", "Done.");
    assert.match(await ask("What does entropy measure?", "Microstates."), /Bluefin.*number of microstates/s);
  });
}

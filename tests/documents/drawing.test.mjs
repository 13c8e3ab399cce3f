// Plots and diagrams: the arithmetic in Node, and the figures in Chromium under the relay's own policy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { buildSync } from "esbuild";
import { launchOptions } from "../browser/chromium.mjs";
import { MUTATIONS, mutate, seeded } from "./mutations.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const bundled = (options) =>
  buildSync({ absWorkingDir: root, bundle: true, format: "esm", write: false, ...options }).outputFiles[0]
    .text;

const contents = ["graph", "ticks", "trace", "undrawable", "view"]
  .map((name) => `export * from "./www/lazy/drawing/${name}.ts";`)
  .join("");
const { readGraph, ticks, radianTicks, trace, Undrawable, viewOf } = await import(
  `data:text/javascript,${encodeURIComponent(bundled({ stdin: { contents, resolveDir: root } }))}`
);

const rounded = (value, digits = 6) => Number(value.toFixed(digits)) + 0;

describe("reading a plot", () => {
  for (const [source, x, ...heights] of [
    ["y = x^2 - 2x + 1", 4, 9],
    ["f(x) = 2sin(x)", Math.PI / 2, 2],
    ["y = -x^2", 3, -9],
    ["y = 2^3^x", 2, 512],
    ["y = 8/x/2 - 1 - 1", 2, 0],
    ["y = 1/2x", 4, 2],
    ["y = (x-1)(x+2)", 3, 10],
    ["y = 2|x - |x|| + |x|", -1, 5],
    ["y = e^{-x}", Math.LN2, 0.5],
    ["y = xe^-x^2", 1, 0.367879],
    ["y = sin 2x cos x", Math.PI / 6, 0.75],
    ["y = sin^2(x) + cos(x)^2", 1, 1],
    ["y = log(x) + log_2(4) + ln e", 100, 5],
    ["y = x^(1/3) + x^(2/3)", -8, 2],
    ["y = max(0, x)", -3, 0],
    ["y = 3*x**2 + Math.sqrt(x) # a note", 4, 50],
    ["y ＝ x² − √x", 4, 14],
    ["$y = \\frac{1}{2}\\left(x+\\sqrt[3]{x}\\right)$", 8, 5],
    ["y = f(x) = 2x", 3, 6],
    ["f(x) = x^2\ng(x) = f(x - 2)", 5, 9],
    ["h(t) = 20t - 5t^2", 1, 15],
    ["v = 3t + 1", 2, 7],
    ["y = x for 0 <= x < 2", 0, 0],
    ["y = x (x > 0)", -1, Number.NaN],
    ["2x + 3y = 6", 6, -2],
    ["x^2 + y^2 = 25", 3, 4, -4],
  ]) {
    test(`${JSON.stringify(source)} at ${rounded(x)} is ${heights}`, () => {
      const { branches } = readGraph(source).curves.at(-1);
      assert.deepEqual(
        branches.map((branch) => rounded(branch(x))),
        heights,
      );
    });
  }

  test("a damaged plot is drawn or refused, and never throws anything else", () => {
    const below = seeded();
    const samples = [
      "f(x) = 2sin(x)/x^2 for -3 <= x < 5\ng(x) = f(x - 2) + |x|\nx: -10..10\nA (1, 2)",
      "$y = \\frac{1}{2}\\left(x+\\sqrt[3]{x}\\right)$\nx^2 + y^2 = 25\nx = 3\ny = log_2(x) (x > 0)",
    ];
    for (const sample of samples) viewOf(readGraph(sample));
    for (let n = 0; n < MUTATIONS; n++) {
      const source = mutate(samples[n % 2], /\w+|\S/g, below);
      try {
        viewOf(readGraph(source));
      } catch (error) {
        assert.ok(error instanceof Undrawable, `${source}: ${error.stack}`);
      }
    }
  });

  test("ranges and vertical lines", () => {
    for (const line of ["x: -3..5", "x: [-3, 5]", "x = -3 .. 5", "x from -3 to 5", "x：−3…5"]) {
      assert.deepEqual(readGraph(`y = x\n${line}`).x, [-3, 5], line);
    }
    assert.deepEqual(readGraph("y = x; y: -0.5..4").y, [-0.5, 4]);
    assert.deepEqual(readGraph("x = 2").curves, [{ label: "x = 2", branches: [], x: 2 }]);
  });

  test("points", () => {
    for (const line of ["(1, 0) A", "A(1,0)", "A = (1, 0)", 'point (1, 0) "A"', "- (sqrt(1), sin(0)): A"]) {
      assert.deepEqual(readGraph(line).points, [{ x: 1, y: 0, label: "A" }], line);
    }
    assert.equal(readGraph("(1, 2) tipping point (1, 2)").points[0].label, "tipping point (1, 2)");
    assert.equal(readGraph("(1, 2) max(1, 2)").points[0].label, "max(1, 2)");
  });

  const doubling = [..."ghkmnp"].map((name, at) => `${name}(x) = ${`${"fghkmn"[at]}(x)+`.repeat(3)}1`);
  for (const [source, message] of [
    ["", "there is nothing to draw"],
    ["y = ax", "a is unknown"],
    ["f(x) = x\ng(x) = 1 if f(x) > 0", "f is unknown"],
    ["y = (x", ") is missing"],
    ["y = sin^{-1}(x)", "a negative power of sin is ambiguous"],
    ["x^3 + y^3 = 1", "the equation is not linear or quadratic in y"],
    ["y = x\nx: 5..5", "the range of x is empty"],
    ["(1/0, 1)", "1/0 is not a number that can be drawn"],
    ["(0, 0), (1, 1)", "a line has several points"],
    ["y = x\n".repeat(7), "there are too many curves"],
    ["(1, 1)\n".repeat(21), "there are too many points"],
    [["f(x) = x", ...doubling].join("\n"), "the formula is too long"],
  ]) {
    test(`refused: ${message}`, () => assert.throws(() => readGraph(source), { message }));
  }
});

describe("laying out a plot", () => {
  const labels = (marks) => marks.map(({ label }) => label).join(" ");
  const heights = (source) => viewOf(readGraph(source), 1).y.map((end) => rounded(end, 1));
  const strokes = (source) =>
    trace(readGraph(source).curves[0].branches[0], [-2, 2.1], [-5, 5]).map((stroke) =>
      [stroke[0], stroke.at(-1)].map(([x]) => rounded(x, 2)).join(".."),
    );

  test("ticks are round", () => {
    assert.equal(labels(ticks([-3, 5], 5)), "−2 0 2 4");
    assert.equal(labels(ticks([0, 0.3], 3)), "0 0.1 0.2 0.3");
    assert.equal(labels(radianTicks([-Math.PI, 1.5 * Math.PI], 8)), "−π −π/2 0 π/2 π 3π/2");
  });

  test("the y range holds a peak and the axis, but does not chase a pole", () => {
    assert.deepEqual(heights("y = x^2 + 1\nx: -3..3"), [-0.8, 10.8]);
    assert.deepEqual(heights("y = 10e^(-20x^2)"), [-0.8, 10.8]);
    assert.deepEqual(heights("y = 5"), [-0.4, 5.4]);
    assert.deepEqual(heights("y = 1/x"), [-3.7, 3.7]);
  });

  test("a circle is round, and a line does not shrink it", () => {
    assert.deepEqual(heights("x^2 + y^2 = 25\ny = 9x"), [-5.8, 5.8]);
    assert.deepEqual(viewOf(readGraph("x^2 + y^2 = 1\nx: -2..2\ny: -2..2"), 1.5), { x: [-3, 3], y: [-2, 2] });
  });

  test("the pen lifts at poles, jumps and the ends of the domain, but not on a steep slope", () => {
    assert.deepEqual(strokes("y = tan x"), ["-2..-1.57", "-1.57..1.57", "1.57..2.1"]);
    assert.deepEqual(strokes("y = |x|/x"), ["-2..0", "0..2.1"]);
    assert.deepEqual(strokes("y = sqrt(1 - x^2)"), ["-1..1"]);
    assert.deepEqual(strokes("y = 1000x"), ["-2..2.1"]);
  });
});

describe("in the page", () => {
  const guard = readFileSync(`${root}/relay/src/routes/guard.rs`, "utf8");
  const policy = guard.match(/POLICY: &str = "([^"]+)"/)[1].replace(/\\\s+/g, "");
  const files = {
    "/": ["text/html", '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/app.css"><body>'],
    "/app.css": ["text/css", bundled({ entryPoints: ["www/styles/app.css"] })],
    "/drawing.js": ["text/javascript", bundled({ entryPoints: ["www/lazy/drawing.ts"] })],
  };
  const complaints = [];
  let browser;
  let page;

  before(async () => {
    browser = await chromium.launch(launchOptions);
    page = await browser.newPage({ viewport: { width: 360, height: 640 } });
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    await page.route("**/*", (route) => {
      const { pathname } = new URL(route.request().url());
      if (!files[pathname]) complaints.push(`fetched ${pathname}`);
      const [contentType, body] = files[pathname] ?? ["text/plain", ""];
      return route.fulfill({ contentType, body, headers: { "content-security-policy": policy } });
    });
    await page.goto("http://localhost/");
  });
  after(() => browser?.close());

  /** Renders one block, twice over as the app may, and gives its source if it is left as typed. */
  async function show(language, source) {
    const left = await page.evaluate(
      async ([language, source]) => {
        document.body.innerHTML = `<div class="code"><pre><code data-language="${language}"></code></pre></div>`;
        document.querySelector("code").textContent = source;
        const { render } = await import("/drawing.js");
        await Promise.all([render(document.body), render(document.body)]);
        await document.querySelector("img")?.decode();
        return document.querySelector("code")?.textContent;
      },
      [language, source],
    );
    assert.deepEqual(complaints.splice(0), []);
    return left;
  }

  const picture = (inside) => `<svg viewBox="0 0 100 50">${inside}</svg>`;
  const shown = async () =>
    decodeURIComponent(await page.locator("figure.drawing > img").getAttribute("src"));

  test("a plot has its point in place, a legend and a text alternative, and fits a phone", async () => {
    await show("plot", "y = x^2 - 2x\nx = 2\nx: -3..5\ny: -1..4\n(1, 0) <b>A</b>");
    assert.equal(
      await page.getByRole("img").getAttribute("aria-label"),
      "y = x² − 2x; x = 2; <b>A</b> (1, 0); −3 ≤ x ≤ 5; −1 ≤ y ≤ 4",
    );
    assert.deepEqual(await page.locator("figcaption span").allTextContents(), ["y = x² − 2x", "x = 2"]);
    const place = await page.locator("circle").evaluate(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]);
    assert.deepEqual(place, [145, 176]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  test("a diagram is painted with its styles, though it lacks xmlns and is not strict XML", async () => {
    const style = "<style>.a { fill: #00f } rect { fill: red }</style>";
    await show("svg", picture(`${style}<rect class="a" width="100" height="50"/><text>30&deg; & F</text>`));
    const seen = await page.locator("img").evaluate((image) => {
      const canvas = new OffscreenCanvas(10, 10).getContext("2d");
      canvas.drawImage(image, 0, 0, 10, 10);
      return [image.alt, image.naturalWidth / image.naturalHeight, ...canvas.getImageData(5, 5, 1, 1).data];
    });
    assert.deepEqual(seen, ["30° & F", 2, 0, 0, 255, 255]);
  });

  test("links and effects are dropped, and markers bear no markers", async () => {
    const marker = '<marker id="m"><path d="M0 0L1 1" marker-end="url(#m)"/></marker>';
    await show("svg", picture(`${marker}<circle r="1" href="/x" style="filter: blur(9px)"/>`));
    assert.match(await shown(), /<circle r="1"\/>/);
    assert.match(await shown(), /<path d="M0 0L1 1" marker-end="none"/);
  });

  test("ordinary dashes are kept", async () => {
    await show("svg", picture('<g stroke-dasharray="4, 2"><path d="M0 0H99"/><line x2="100%"/></g>'));
    assert.match(await shown(), /stroke-dasharray="4, 2"/);
  });

  const dot = '<circle r="1"/>';
  for (const [what, source, language = "svg"] of [
    ...["script", "use", "filter", "animate", "foreignObject", "pattern", "image", "a", "svg"].map((name) => [
      `a diagram with <${name}>`,
      picture(`${dot}<${name} href="/x"></${name}>`),
    ]),
    ["a diagram with a handler", picture('<circle r="1" onload="x()"/>')],
    ["a diagram with a DOCTYPE", `<!DOCTYPE svg>${picture(dot)}`],
    ["a diagram with HTML after it", `${picture(dot)}<img src="/x">`],
    ["a diagram with outside paint", picture('<circle r="1" fill="url(/x#a)"/>')],
    ["a diagram with key frames", picture(`<style>@keyframes a { to { opacity: 0 } }</style>${dot}`)],
    ["a diagram with fine dashes", picture('<g style="stroke-dasharray: 0.001"><line x2="100"/></g>')],
    ["a diagram with a long dashed path", picture('<path stroke-dasharray="2" d="M0 0H1e7"/>')],
    ["a diagram with a detailed marker", picture(`<marker>${dot.repeat(5)}</marker>`)],
    ["a diagram of too many elements", picture(dot.repeat(401))],
    ["a diagram nested too deeply", picture(`${"<g>".repeat(8)}${dot}${"</g>".repeat(8)}`)],
    ["a diagram without a size", `<svg>${dot}</svg>`],
    ["an unfinished diagram", `<svg viewBox="0 0 9 9">${dot}`],
    ["a plot that swings too fast", "y = sin(9999x)", "plot"],
    ["a wrong plot", "y = x +", "plot"],
    ["a plot with nothing in view", "y = sqrt(x)\nx: -5..-1", "plot"],
    ["a plot too steep for any range", "y = e^(x^4)", "plot"],
    ["code in another language", "y = x", "python"],
  ]) {
    test(`${what} is left as typed`, async () => assert.equal(await show(language, source), source));
  }
});

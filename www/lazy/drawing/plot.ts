// Draws a `plot` block as inline SVG, which takes its colours from the page's theme.

import { svg } from "./element.ts";
import { type Curve, type Graph, type Point, type Range, readGraph } from "./graph.ts";
import { numeral, radianTicks, type Tick, ticks } from "./ticks.ts";
import { type Place, trace } from "./trace.ts";
import { refuse } from "./undrawable.ts";
import { type View, viewOf } from "./view.ts";

/** The area inside the axes. With its margins it is about a phone wide, so that text is not scaled down. */
const WIDTH = 290;
const HEIGHT = 220;
const MARGIN = 22;
const DIGIT_WIDTH = 7;

export function plot(source: string): Element[] {
  const graph = readGraph(source);
  const view = viewOf(graph, WIDTH / HEIGHT);
  const curves = graph.curves.map((curve) => strokesOf(curve, view));
  const points = graph.points.filter(({ x, y }) => isInView([x, y], view));
  if (points.length === 0 && !curves.flat(2).some((place) => isInView(place, view))) {
    refuse("nothing is in view");
  }
  const rows = ticks(view.y, 9);
  const left = 10 + DIGIT_WIDTH * Math.max(...rows.map(({ label }) => label.length));
  const picture = svg(
    "svg",
    {
      viewBox: `${-left} ${-MARGIN} ${left + WIDTH + MARGIN} ${HEIGHT + 2 * MARGIN}`,
      role: "img",
      "aria-label": description(graph, view),
    },
    ...axes(graph, view, rows),
    // A nested picture clips what it holds.
    svg(
      "svg",
      { width: WIDTH, height: HEIGHT, "aria-hidden": "true" },
      ...curves.map((it, pen) => inked(path(it, view), pen)),
    ),
    ...points.flatMap((point) => dot(point, view)),
  );
  return graph.title || curves.length > 0 ? [picture, legend(graph)] : [picture];
}

function strokesOf({ branches, x }: Curve, view: View): Place[][] {
  return x === undefined ? branches.flatMap((branch) => trace(branch, view.x, view.y)) : [upright(x, view)];
}

function axes(graph: Graph, view: View, rows: Tick[]): Element[] {
  const columns = columnsOf(graph, view);
  const grid = [...columns.map((it) => upright(it.value, view)), ...rows.map((it) => level(it.value, view))];
  const zeroes = [upright(0, view), level(0, view)].filter((line) => line.every((it) => isInView(it, view)));
  return [
    svg("path", { class: "plot-grid", d: path(grid, view) }),
    svg("path", { class: "plot-axes", d: path(zeroes, view) }),
    ...columns.map(({ value, label }) => text(label, [drawn([value, 0], view)[0], HEIGHT + 16], "middle")),
    ...rows.map(({ value, label }) => text(label, [-6, drawn([0, value], view)[1] + 4], "end")),
    text(graph.names.x, [WIDTH + 8, clamped(drawn([0, 0], view)[1], HEIGHT) + 3], "start", "plot-name"),
    text(graph.names.y, [clamped(drawn([0, 0], view)[0], WIDTH), -9], "middle", "plot-name"),
  ];
}

/** As many ticks as leave room for their labels. */
function columnsOf({ isInRadians }: Graph, view: View): Tick[] {
  const mark = (most: number) => (isInRadians ? radianTicks : ticks)(view.x, most);
  const fits = (all: Tick[]) => all.every(({ label }) => label.length * DIGIT_WIDTH < WIDTH / all.length);
  return [12, 8, 5].map(mark).find(fits) ?? mark(3);
}

function dot({ x, y, label }: Point, view: View): Element[] {
  const [cx, cy] = drawn([x, y], view);
  const circle = svg("circle", { class: "plot-point", cx, cy, r: 4 });
  if (!label) return [circle];
  // The label runs towards the middle, where there is room for it.
  const [shift, anchor] = cx > WIDTH * 0.6 ? [-6, "end"] : [6, "start"];
  return [circle, text(label, [cx + shift, cy - 7], anchor, "plot-label")];
}

function legend({ title, curves }: Graph): Element {
  const caption = document.createElement("figcaption");
  if (title) caption.append(Object.assign(document.createElement("strong"), { textContent: title }));
  for (const [pen, { label }] of curves.entries()) {
    const entry = caption.appendChild(document.createElement("span"));
    entry.append(svg("svg", { "aria-hidden": "true" }, inked("M0 3H22", pen)), label);
  }
  return caption;
}

/** Written in symbols, so that it serves in either language. */
function description({ title, curves, points, names }: Graph, view: View): string {
  const between = (name: string, [low, high]: Range) => `${numeral(low, 3)} ≤ ${name} ≤ ${numeral(high, 3)}`;
  return [
    ...(title ? [title] : []),
    ...curves.map(({ label }) => label),
    ...points.map(({ x, y, label }) => `${label} (${numeral(x, 4)}, ${numeral(y, 4)})`.trim()),
    between(names.x, view.x),
    between(names.y, view.y),
  ].join("; ");
}

function upright(x: number, view: View): Place[] {
  return view.y.map((y) => [x, y]);
}

function level(y: number, view: View): Place[] {
  return view.x.map((x) => [x, y]);
}

function isInView([x, y]: Place, view: View): boolean {
  return x >= view.x[0] && x <= view.x[1] && y >= view.y[0] && y <= view.y[1];
}

function drawn([x, y]: Place, view: View): Place {
  const share = (value: number, [low, high]: Range) => (value - low) / (high - low);
  const rounded = (value: number) => Math.round(value * 10) / 10;
  return [rounded(share(x, view.x) * WIDTH), rounded((1 - share(y, view.y)) * HEIGHT)];
}

function clamped(value: number, most: number): number {
  return Math.min(Math.max(value, 0), most);
}

function path(strokes: Place[][], view: View): string {
  return strokes.map((stroke) => `M${stroke.map((place) => drawn(place, view)).join(" ")}`).join("");
}

function inked(d: string, pen: number): Element {
  return svg("path", { class: "plot-curve", "data-pen": pen, d });
}

function text(words: string, [x, y]: Place, anchor: string, kind = "plot-tick"): Element {
  return svg("text", { class: kind, x, y, "text-anchor": anchor }, words);
}

// Chooses the part of the plane to show, where the plot does not say.

import type { Curve, Graph, Range } from "./graph.ts";
import { samples } from "./trace.ts";
import { refuse } from "./undrawable.ts";

export type View = { x: Range; y: Range };

/** `aspect` is the width of the drawn area over its height. */
export function viewOf(graph: Graph, aspect: number): View {
  const x = graph.x ?? across(graph);
  const y = graph.y ?? upward(graph, x);
  for (const [low, high] of [x, y]) {
    const least = Math.max(1e-12, Math.abs(low) * 1e-6);
    if (!(high - low >= least && high - low <= 1e16)) refuse("a range is too narrow or too wide");
  }
  // A circle must look round, so both axes get one scale.
  if (graph.curves.some(isConic)) {
    const width = Math.max(x[1] - x[0], (y[1] - y[0]) * aspect);
    return { x: widened(x, width), y: widened(y, width / aspect) };
  }
  return { x, y };
}

function across({ curves, points }: Graph): Range {
  const marked = [...points, ...curves].flatMap(({ x }) => x ?? []);
  const [low, high] = padded(extent([0, ...marked]), 0.15);
  return curves.length > 0 ? [Math.min(low, -5), Math.max(high, 5)] : [low, high];
}

function upward({ curves, points }: Graph, x: Range): Range {
  // A circle is framed by itself, or a tangent to it would shrink it.
  const conics = curves.filter(isConic);
  const branches = (conics.length > 0 ? conics : curves).flatMap((curve) => curve.branches);
  const heights = branches.flatMap((branch) => bulk(samples(x).map(branch).filter(Number.isFinite)));
  heights.push(...points.map(({ y }) => y));
  if (heights.length === 0) return [-5, 5];
  const [low, high] = extent(heights);
  // The x axis is worth showing unless that would flatten the curves.
  const isAxisNear = Math.min(Math.abs(low), Math.abs(high)) <= high - low || isFlat([low, high]);
  return padded(isAxisNear ? extent([0, low, high]) : [low, high], 0.08);
}

/** The lowest and the highest of `values`, leaving out those that shoot off towards a pole. */
function bulk(values: number[]): number[] {
  if (values.length === 0) return [];
  const sorted = values.sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  const [low, high] = [at(0.05), at(0.95)];
  const spread = high - low;
  // A narrow peak also stands out from the rest, but unlike a pole it is level at the top.
  const shootsOff = (end: number, near: number, inner: number) =>
    spread > 0 && Math.abs(end - inner) > 2 * spread && Math.abs(end - near) > Math.abs(end - inner) / 2;
  return [
    shootsOff(at(0), at(0.01), low) ? low - spread / 3 : at(0),
    shootsOff(at(1), at(0.99), high) ? high + spread / 3 : at(1),
  ];
}

function isConic({ branches }: Curve): boolean {
  return branches.length > 1;
}

function extent(values: number[]): Range {
  return [Math.min(...values), Math.max(...values)];
}

function isFlat([low, high]: Range): boolean {
  return high - low <= 1e-12 + Math.abs(low) * 1e-6;
}

function padded(range: Range, share: number): Range {
  return widened(range, isFlat(range) ? 2 : (range[1] - range[0]) * (1 + 2 * share));
}

function widened([low, high]: Range, width: number): Range {
  return [(low + high - width) / 2, (low + high + width) / 2];
}

// Follows a function across the view, lifting the pen at poles, at jumps and outside its domain.

import type { Range } from "./graph.ts";
import type { Branch } from "./relation.ts";
import { refuse } from "./undrawable.ts";

export type Place = [x: number, y: number];

const STEPS = 480;
const HALVINGS = 20;
/** A curve that needs more swings faster than the samples can follow. */
const MOST_VALUES = 3000;

export function samples([low, high]: Range): number[] {
  return Array.from({ length: STEPS + 1 }, (_, step) => low + ((high - low) * step) / STEPS);
}

/** The unbroken strokes of `branch`. Heights far outside `y` are brought near it. */
export function trace(branch: Branch, x: Range, [low, high]: Range): Place[][] {
  const span = high - low;
  let values = 0;
  const place = (at: number): Place => {
    if (++values > MOST_VALUES) refuse("the curve changes too fast");
    const height = branch(at);
    return [at, Number.isFinite(height) ? Math.min(Math.max(height, low - span), high + span) : Number.NaN];
  };
  const strokes: Place[][] = [[]];
  let previous: Place | undefined;
  for (const next of samples(x).map(place)) {
    const gap = previous && gapBetween(previous, next, place, span / 100);
    if (gap) {
      strokes.at(-1)?.push(gap[0]);
      strokes.push([gap[1]]);
    }
    strokes.at(-1)?.push(next);
    previous = next;
  }
  return strokes.map((stroke) => stroke.filter(isDefined)).filter((stroke) => stroke.length > 1);
}

/** The two sides of a break, if there is one. A steep slope shrinks as its interval is halved; a break does not. */
function gapBetween(
  left: Place,
  right: Place,
  place: (x: number) => Place,
  tolerance: number,
): [Place, Place] | undefined {
  for (let halving = 0; halving < HALVINGS; halving++) {
    if (jump(left, right) <= tolerance) return undefined;
    const middle = place((left[0] + right[0]) / 2);
    if (jump(left, middle) >= jump(middle, right)) right = middle;
    else left = middle;
  }
  return [left, right];
}

function jump(from: Place, to: Place): number {
  if (isDefined(from) !== isDefined(to)) return Number.POSITIVE_INFINITY;
  return isDefined(from) ? Math.abs(to[1] - from[1]) : 0;
}

function isDefined([, y]: Place): boolean {
  return !Number.isNaN(y);
}

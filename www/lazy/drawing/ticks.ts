// Round values at which to mark an axis.

import type { Range } from "./graph.ts";

export type Tick = { value: number; label: string };

/** At most `most` intervals, each 1, 2 or 5 times a power of ten. */
export function ticks(range: Range, most: number): Tick[] {
  const step = roundStep((range[1] - range[0]) / most);
  return multiples(range, step).map((count) => ({ value: count * step, label: numeral(count * step, 9) }));
}

export function radianTicks([low, high]: Range, most: number): Tick[] {
  const least = (high - low) / Math.PI / most;
  const parts = [4, 2].find((count) => least <= 1 / count) ?? 1;
  const step = parts > 1 ? 1 / parts : roundStep(least);
  return multiples([low / Math.PI, high / Math.PI], step).map((count) => {
    const turns = count * step;
    const below = [1, 2].find((divisor) => Number.isInteger(turns * divisor)) ?? 4;
    const above = numeral(turns * below, 9).replace(/^(−?)1$/, "$1");
    return { value: turns * Math.PI, label: count === 0 ? "0" : `${above}π${below > 1 ? `/${below}` : ""}` };
  });
}

export function numeral(value: number, digits: number): string {
  const rounded = Number(value.toPrecision(digits));
  const isLong = Math.abs(rounded) >= 1e6 || (rounded !== 0 && Math.abs(rounded) < 1e-4);
  return (isLong ? rounded.toExponential().replace("+", "") : String(rounded)).replaceAll("-", "−");
}

function roundStep(least: number): number {
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * ([1, 2, 5].find((factor) => factor * unit >= least * (1 - 1e-9)) ?? 10);
}

/** The allowance keeps a tick at either end of the range from being lost to rounding. */
function multiples([low, high]: Range, step: number): number[] {
  const [first, last] = [Math.ceil(low / step - 1e-6), Math.floor(high / step + 1e-6)];
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

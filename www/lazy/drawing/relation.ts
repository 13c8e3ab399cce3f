// Solves an equation such as `2x + 3y = 6` or `x^2 + y^2 = 25` for y.

import { refuse } from "./undrawable.ts";

export type Branch = (x: number) => number;

/** Unremarkable places, on both sides of each axis, at which to try the equation. */
const TRIALS = [-7.3, -0.61, 0.37, 2.9, 11.3];

/** The one or two functions on which `difference` is zero. It must be linear or quadratic in y. */
export function solve(difference: (x: number, y: number) => number): Branch[] {
  const coefficients = (x: number) => {
    const [below, c, above] = [difference(x, -1), difference(x, 0), difference(x, 1)];
    return { a: (above + below) / 2 - c, b: (above - below) / 2, c };
  };
  const trials = TRIALS.map((x) => ({ x, ...coefficients(x) })).filter(({ c }) => Number.isFinite(c));
  const fits = trials.every(({ x, a, b, c }) =>
    TRIALS.every((y) => isClose(a * y * y + b * y + c, difference(x, y))),
  );
  if (!fits) refuse("the equation is not linear or quadratic in y");
  if (trials.some(({ a, c }) => Math.abs(a) > 1e-12 * (1 + Math.abs(c)))) {
    return [1, -1].map((sign) => (x) => {
      const { a, b, c } = coefficients(x);
      return (-b + sign * Math.sqrt(b * b - 4 * a * c)) / (2 * a);
    });
  }
  if (trials.every(({ b }) => b === 0)) refuse("the equation has no y");
  return [
    (x) => {
      const { b, c } = coefficients(x);
      return -c / b;
    },
  ];
}

function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) < 1e-7 * (1 + Math.abs(a));
}

/** A block that is wrong or past a bound. Half a drawing could mislead, so none of it is drawn. */
export class Undrawable extends Error {}

export function refuse(reason: string): never {
  throw new Undrawable(reason);
}

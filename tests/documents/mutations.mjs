// Seeded damage to samples, for the readers that cargo-fuzz cannot reach.

export const MUTATIONS = Number(process.env.MUTATIONS ?? 200);

/** A function that gives whole numbers below its argument, the same ones on every run. */
export function seeded(state = 1) {
  return (limit) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

const ODD_VALUES = ["", "0", "-1", "1e9", "99999999", "NaN", "null", "constructor", "__proto__", "电"];

/** Drops, repeats or replaces a few of the parts of `text` that `pattern` matches. */
export function mutate(text, pattern, below) {
  for (let round = below(3); round >= 0; round--) {
    const parts = [...text.matchAll(pattern)];
    if (parts.length === 0) break;
    const { 0: part, index } = parts[below(parts.length)];
    const others = [parts[below(parts.length)][0], ODD_VALUES[below(ODD_VALUES.length)]];
    const replacement = ["", part + part, ...others][below(4)];
    text = text.slice(0, index) + replacement + text.slice(index + part.length);
  }
  return text;
}

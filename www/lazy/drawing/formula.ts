// Turns a formula in plain notation into a function, by recursive descent: the page may not use `eval`.

import { refuse } from "./undrawable.ts";

export type Formula = { at: (x: number, y: number) => number; cost: number };

export type Scope = {
  /** The letters that stand for the first and the second argument. */
  variables: string[];
  /** Functions defined on earlier lines. */
  defined: Map<string, Formula>;
};

type Term = Formula["at"];

/** Counts the tokens of defined functions at each use, or a few lines could double the work again and again. */
const MOST_TOKENS = 120;

const FUNCTIONS = new Map<string, (value: number) => number>([
  ...(["sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan"] as const).map(builtIn),
  ...(["exp", "log2", "log10", "sqrt", "cbrt", "abs", "floor", "ceil", "sign"] as const).map(builtIn),
  ["arcsin", Math.asin],
  ["arccos", Math.acos],
  ["arctan", Math.atan],
  ["sec", (value) => 1 / Math.cos(value)],
  ["csc", (value) => 1 / Math.sin(value)],
  ["cot", (value) => 1 / Math.tan(value)],
  ["ln", Math.log],
  ["lg", Math.log10],
  // As in school books and on calculators.
  ["log", Math.log10],
]);

const WORDS = [...FUNCTIONS.keys(), "frac", "max", "min", "pi"].sort((a, b) => b.length - a.length);
const TOKEN = new RegExp(`(?:\\d+\\.?\\d*|\\.\\d+)(?:e-?\\d+)?|${WORDS.join("|")}|[a-zA-Z]'+|\\S`, "g");
const CLOSERS: Record<string, string> = { "(": ")", "{": "}", "[": "]" };

export function compile(text: string, scope: Scope): Formula {
  const parser = new Parser(text.match(TOKEN) ?? [], scope);
  return { at: parser.whole(), cost: parser.cost };
}

/** The value of a formula without variables, such as `-2pi`. */
export function constant(text: string, defined: Scope["defined"]): number {
  const value = compile(text, { variables: [], defined }).at(0, 0);
  return Math.abs(value) <= 1e15 ? value : refuse(`${text} is not a number that can be drawn`);
}

class Parser {
  cost = 0;
  /** Between bars, a bar closes the absolute value instead of opening another factor. */
  private isInBars = false;

  constructor(
    private readonly tokens: string[],
    private readonly scope: Scope,
  ) {}

  whole(): Term {
    this.spend(this.tokens.length);
    const term = this.sum();
    return this.tokens.length === 0 ? term : refuse(`unexpected ${this.next}`);
  }

  private sum(): Term {
    let term = this.product();
    while (this.next === "+" || this.next === "-") term = join(term, this.product(), (a, b) => a + b);
    return term;
  }

  private product(): Term {
    let term = this.signed();
    for (;;) {
      if (this.take("/")) term = join(term, this.signed(), (a, b) => a / b);
      else if (this.take("*") || this.startsFactor()) term = join(term, this.signed(), (a, b) => a * b);
      else return term;
    }
  }

  private signed(): Term {
    if (this.take("-")) return apply((value) => -value, this.signed());
    if (this.take("+")) return this.signed();
    const base = this.atom();
    return this.take("^") ? join(base, this.signed(), power) : base;
  }

  private atom(): Term {
    const token = this.tokens.shift() ?? refuse("the formula ends early");
    if (/^\.?\d/.test(token)) return always(Number(token));
    if (token === this.scope.variables[0]) return (x) => x;
    if (token === this.scope.variables[1]) return (_, y) => y;
    if (token === "pi") return always(Math.PI);
    if (token === "e") return always(Math.E);
    if (token === "|") return apply(Math.abs, this.until("|"));
    if (token === "frac") return join(this.atom(), this.atom(), (a, b) => a / b);
    if ((token === "max" || token === "min") && this.take("(")) {
      return join(this.until(","), this.until(")"), Math[token]);
    }
    const closer = CLOSERS[token];
    return closer ? this.until(closer) : this.call(token);
  }

  private call(name: string): Term {
    const defined = this.scope.defined.get(name);
    if (defined && this.next === "(") {
      this.spend(defined.cost);
      return apply((value) => defined.at(value, 0), this.atom());
    }
    const known = FUNCTIONS.get(name) ?? refuse(`${name} is unknown`);
    if (name === "log" && this.take("_")) {
      return join(this.atom(), this.argument(), (base, value) => Math.log(value) / Math.log(base));
    }
    if (name === "sqrt" && this.next === "[") {
      return join(this.atom(), this.argument(), (degree, value) => power(value, 1 / degree));
    }
    if (!this.take("^")) return apply(known, this.argument());
    // `sin^2 x` is a square, but `sin^-1 x` is an inverse, so only a bare positive power is taken.
    const exponent = this.atom();
    if (!(exponent(0, 0) > 0)) refuse(`a negative power of ${name} is ambiguous`);
    return join(apply(known, this.argument()), exponent, power);
  }

  /** Without brackets an argument runs to the next operator or function, as in `sin 2x cos x`. */
  private argument(): Term {
    if (CLOSERS[this.next]) return this.atom();
    let term = this.signed();
    while (this.startsFactor() && !FUNCTIONS.has(this.next)) {
      term = join(term, this.signed(), (a, b) => a * b);
    }
    return term;
  }

  private until(closer: string): Term {
    const wasInBars = this.isInBars;
    this.isInBars = closer === "|";
    const term = this.sum();
    this.isInBars = wasInBars;
    return this.take(closer) ? term : refuse(`${closer} is missing`);
  }

  private startsFactor(): boolean {
    return this.next === "|" ? !this.isInBars : /^[\p{L}({[]/u.test(this.next);
  }

  private get next(): string {
    return this.tokens[0] ?? "";
  }

  private take(token: string): boolean {
    if (this.next !== token) return false;
    this.tokens.shift();
    return true;
  }

  private spend(tokens: number): void {
    this.cost += tokens;
    if (this.cost > MOST_TOKENS) refuse("the formula is too long");
  }
}

function builtIn<Name extends keyof Math>(name: Name): [Name, Math[Name]] {
  return [name, Math[name]];
}

function always(value: number): Term {
  return () => value;
}

function apply(operation: (value: number) => number, term: Term): Term {
  return (x, y) => operation(term(x, y));
}

function join(left: Term, right: Term, operation: (a: number, b: number) => number): Term {
  return (x, y) => operation(left(x, y), right(x, y));
}

/** A negative number has real odd roots, which `**` does not give. */
function power(base: number, exponent: number): number {
  if (base >= 0 || Number.isInteger(exponent)) return base ** exponent;
  const degree = [3, 5, 7, 9].find((odd) => Math.abs(exponent * odd - Math.round(exponent * odd)) < 1e-9);
  return degree ? (-1) ** Math.round(exponent * degree) * (-base) ** exponent : Number.NaN;
}

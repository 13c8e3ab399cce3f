// Reads a `plot` block. Each line is a curve, a range, a point, a title or a comment.

import { compile, constant, type Scope } from "./formula.ts";
import { plain, printed } from "./notation.ts";
import { type Branch, solve } from "./relation.ts";
import { refuse } from "./undrawable.ts";

export type Range = [low: number, high: number];
export type Point = { x: number; y: number; label: string };
/** A vertical line has an `x` and no branches; a circle has two branches. */
export type Curve = { label: string; branches: Branch[]; x?: number };

export type Graph = {
  curves: Curve[];
  points: Point[];
  names: { x: string; y: string };
  x?: Range;
  y?: Range;
  /** The x range was given in multiples of π, and is marked in them. */
  isInRadians?: boolean;
  title?: string;
};

const MOST_CHARACTERS = 2000;
const MOST_IN_LINE = 200;
const MOST_CURVES = 6;
const MOST_POINTS = 20;

const RANGE = /^(\p{L})(?:[ _]?range)? ?(?::|=|∈|in |from ) ?(?:\[(.+),(.+)\]|(.+?)(?:\.{2,3}| to )(.+))$/u;
const POINT = /^(?:point\b:? ?)?([^()=:]*?) ?[=:]? ?\(([^,]+),((?:[^(),]|\([^()]*\))+)\)(.*)$/i;
const FUNCTION = /^(?:y ?= ?(?=.*=))?(\p{L}(?:_?\d)?'*) ?(?:\((\p{L})\))? ?=(.+)$/u;
const CONDITION = /^(.+?)(?:,? (?:for|if|when) |, ?| [({])([^,]*[<>][^,]*)$/;

export function readGraph(source: string): Graph {
  if (source.length > MOST_CHARACTERS) refuse("the plot is too long");
  const lines = source.split("\n").map((line) => line.trim().replace(/\s+/g, " "));
  if (lines.some((line) => line.length > MOST_IN_LINE)) refuse("a line is too long");
  const graph: Graph = { curves: [], points: [], names: { x: variableOf(lines.map(withoutNote)), y: "y" } };
  const defined: Scope["defined"] = new Map();
  for (const line of lines) {
    const title = line.match(/^title ?[:：] ?(.+)/i)?.[1];
    if (title) graph.title = unquoted(title);
    else for (const statement of withoutNote(line).split(";")) read(statement.trim(), graph, defined);
  }
  if (graph.curves.length + graph.points.length === 0) refuse("there is nothing to draw");
  if (graph.curves.length > MOST_CURVES) refuse("there are too many curves");
  if (graph.points.length > MOST_POINTS) refuse("there are too many points");
  return graph;
}

function read(statement: string, graph: Graph, defined: Scope["defined"]): void {
  if (!statement) return;
  const range = statement.match(RANGE);
  const point = statement.match(POINT);
  if (range) {
    const [, name = "", ...ends] = range;
    const [low = 0, high = 0] = ends.filter(Boolean).map((end) => constant(end, defined));
    if (low >= high) refuse(`the range of ${name} is empty`);
    if (name === graph.names.x || (name === "x" && !defined.has("x"))) {
      graph.x = [low, high];
      graph.isInRadians = statement.includes("pi");
    } else {
      graph.y = [low, high];
      if (name !== "y") graph.names.y = name;
    }
  } else if (point && !/=.*(?:max|min) ?\(/.test(statement)) {
    const [, before = "", x = "", y = "", after = ""] = point;
    if (/^[ ,]*\([^()]*,/.test(after)) refuse("a line has several points");
    const label = unquoted(`${before} ${after.replace(/^[ ,:]*(?:label ?[:=])?/, "")}`.trim());
    graph.points.push({ x: constant(x, defined), y: constant(y, defined), label: printedLabel(label) });
  } else {
    graph.curves.push({ label: printed(statement), ...curve(statement, graph, defined) });
  }
}

function curve(statement: string, { names }: Graph, defined: Scope["defined"]): Omit<Curve, "label"> {
  const [, equation = statement, condition] = statement.match(CONDITION) ?? [];
  const holds = condition ? domain(condition, names.x) : () => true;
  const restricted = (branch: Branch) => (x: number) => (holds(x) ? branch(x) : Number.NaN);
  const [, name, argument, body = ""] = equation.match(FUNCTION) ?? [];
  if (name === names.x && !argument) {
    if (!body.includes("y")) return { branches: [], x: constant(body, defined) };
  } else if (name || !equation.includes("=")) {
    const { at, cost } = compile(name ? body : equation, { variables: [argument ?? names.x], defined });
    const branch = restricted((x) => at(x, 0));
    if (name && argument) defined.set(name, { at: branch, cost: cost + (condition?.length ?? 0) });
    return { branches: [branch] };
  }
  const { at } = compile(`(${equation.replace("=", ")-(")})`, { variables: [names.x, "y"], defined });
  return { branches: solve(at).map(restricted) };
}

/** Reads `x > 0` or `0 <= x < 2`, after which the bracket that opened it may still stand. */
function domain(condition: string, variable: string): (x: number) => boolean {
  const isBracketed = condition.split(/[)}]/).length > condition.split(/[({]/).length;
  const sides = (isBracketed ? condition.slice(0, -1) : condition)
    .split(/[<>]=?/)
    .map((side) => compile(side, { variables: [variable], defined: new Map() }).at);
  const signs = condition.match(/[<>]=?/g) ?? [];
  if (signs.length > 2) refuse("the condition is too long");
  return (x) => {
    const values = sides.map((side) => side(x, 0));
    return signs.every((sign, index) => {
      const [left = 0, right = 0] = values.slice(index);
      return left === right ? sign.endsWith("=") : left < right === sign.startsWith("<");
    });
  };
}

/** The letter along the horizontal axis: x, unless the plot is written in another, as physics is in t. */
function variableOf(lines: string[]): string {
  const text = lines.join("\n");
  const argument = text.match(/^\p{L}'*\((\p{L})\) ?=/mu)?.[1];
  return argument ?? (/=.*(?<![a-z])t(?![a-z])/.test(text) && !/=.*x(?!p)/.test(text) ? "t" : "x");
}

function withoutNote(line: string): string {
  return plain(line.replace(/(?:#|\/\/).*/, "").replace(/^[-*] (?=\S+ ?[=:]|\(.*,)/, ""));
}

function unquoted(text: string): string {
  return text.replace(/^["“'](.*)["”']$/, "$1");
}

/** Words are left alone, or the label "tipping point" would gain a π. */
function printedLabel(label: string): string {
  return /[a-z]{3}/i.test(label.replaceAll("sqrt", "")) ? label : printed(label);
}

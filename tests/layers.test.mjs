// In each crate, the top-level modules depend on each other one way only.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

/** A file's code, without its comments, strings and tests. */
const codeOf = (path) =>
  readFileSync(path, "utf8")
    .split("#[cfg(test)]\nmod tests {")[0]
    .replace(/\/\/.*|'(?:[^'\\]|\\.)'|r#".*?"#|"(?:[^"\\]|\\[\s\S])*"/g, "");

/** Each path that follows `prefix`, as its first and its last name. */
function* pathsAfter(prefix, code) {
  for (const { index } of code.matchAll(new RegExp(prefix, "g"))) {
    let [depth, first] = [0, undefined];
    for (const [, name, colons, mark] of code.slice(index + prefix.length).matchAll(/(\w+)(::)?|([{}])/g)) {
      if (name) first ??= { name, depth };
      if (name && !colons) yield [first.name, name];
      depth += { "{": 1, "}": -1 }[mark] ?? 0;
      if (colons || mark === "{") continue;
      if (depth === 0) break;
      if (depth <= first?.depth) first = undefined;
    }
  }
}

/** For each module, the modules that it uses, whether by their own names or through a re-export. */
function dependencies(root) {
  const lib = codeOf(join(root, "lib.rs"));
  const modules = [...lib.matchAll(/\bmod (\w+);/g)].map(([, name]) => name);
  const homes = new Map(
    [...pathsAfter("pub use self::", lib), ...pathsAfter("pub use crate::", lib)].map((it) => it.reverse()),
  );
  const prelude = existsSync(join(root, "prelude.rs")) ? codeOf(join(root, "prelude.rs")) : "";
  const graph = new Map(modules.filter((name) => name !== "prelude").map((name) => [name, new Set()]));
  for (const file of readdirSync(root, { recursive: true })) {
    const [module] = file.split(/[/.]/);
    if (!graph.has(module) || !file.endsWith(".rs") || file.includes("tests")) continue;
    const code = codeOf(join(root, file));
    const named = [...pathsAfter("crate::", code)].map(([first]) => homes.get(first) ?? first);
    const isUsed = ([, name]) =>
      new RegExp(`(?<![\\w:.])${name}${/^[a-z]/.test(name) ? "(::|!)" : "\\b"}`).test(code);
    const implied = code.includes("prelude") ? [...pathsAfter("crate::", prelude)].filter(isUsed) : [];
    for (const used of [...named, ...implied.map(([home]) => home)]) {
      if (used !== module && graph.has(used)) graph.get(module).add(used);
    }
  }
  return graph;
}

function cycleFrom(graph, path) {
  for (const next of graph.get(path.at(-1))) {
    const cycle = path.includes(next)
      ? [...path.slice(path.indexOf(next)), next]
      : cycleFrom(graph, [...path, next]);
    if (cycle) return cycle;
  }
}

for (const [crate, user, used] of [
  ["src", "fold", "event"],
  ["course/src", "calls", "views"],
  ["relay/src", "routes", "store"],
  ["www/src", "chat", "ui"],
]) {
  test(`the modules of ${crate} form no cycle`, () => {
    const graph = dependencies(fileURLToPath(new URL(`../${crate}`, import.meta.url)));
    assert.ok(graph.get(user).has(used), "a known dependency is seen");
    for (const module of graph.keys()) assert.equal(cycleFrom(graph, [module])?.join(" → "), undefined);
  });
}

// Every `js` block of the manual is a whole program. What follows `// →` in it must be in its output.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startModel } from "./model.mjs";
import { root, run } from "./support.mjs";

/** Tests the examples of `page`, in `folder`, which must be inside the checkout to find the package. */
export function testExamples(page, folder = root) {
  const examples = [...readFileSync(join(root, page), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  test(`${page} has an example`, () => assert.ok(examples.length > 0));

  for (const [i, [, code]] of examples.entries()) {
    test(`${page}, example ${i + 1}`, async (t) => {
      const model = await startModel();
      t.after(model.close);
      // The whole environment, so that no real key or address is within the example's reach.
      const env = {
        OPENAI_BASE_URL: model.url,
        OPENAI_API_KEY: "dummy",
        ANTHROPIC_BASE_URL: model.url,
        ANTHROPIC_API_KEY: "dummy",
      };
      const output = await run(folder, process.execPath, ["--input-type=module", "--eval", code], env);
      for (const [, expected] of code.matchAll(/\/\/ → (.*)/g))
        assert.ok(output.includes(expected), `no "${expected}" in:\n${output}`);
    });
  }
}

// Measures what models add to the memory. The relay supplies the models, as it does for the app.

import { parseArgs } from "node:util";
import { recallGained } from "./recall.mjs";
import { compression, summaries } from "./summaries.mjs";

const USAGE = `./dev bench models recall FILE.jsonl... [--limit N] [--budget 2000] [--cache FOLDER] [--runtime MODULE]
./dev bench models summaries mathdial.jsonl [--limit 40]
./dev bench models compression mathdial.jsonl

recall       evidence recall with and without MiniLM, on files as for \`./dev bench recall\`
summaries    how many of the local model's summaries the check rejects
compression  the size of a long exchange against that of its units
  --limit    take N conversations, evenly spaced
  --cache    keep vectors here between runs
  --runtime  an ONNX runtime to import in place of onnxruntime-web; onnxruntime-node is quicker`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    limit: { type: "string" },
    budget: { type: "string", default: "2000" },
    cache: { type: "string" },
    runtime: { type: "string", default: "onnxruntime-web" },
  },
});
const [name, ...files] = positionals;
const measure = { recall: recallGained, summaries, compression }[name];
const [limit, budget] = [Number(flags.limit ?? (name === "summaries" ? 40 : Infinity)), Number(flags.budget)];
if (!measure || files.length === 0 || !(limit >= 1 && budget > 0)) {
  console.error(USAGE);
  process.exit(2);
}

const sample = (all) => {
  const length = Math.min(limit, all.length);
  return Array.from({ length }, (_, i) => all[Math.floor((i * all.length) / length)]);
};
for (const file of files) await measure(file, { ...flags, budget, sample });

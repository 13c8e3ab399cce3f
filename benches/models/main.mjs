// Measures what models add to the memory. The relay supplies the models, as it does for the app.

import { parseArgs } from "node:util";
import { counting } from "./counting.mjs";
import { reading } from "./reading.mjs";
import { recallGained } from "./recall.mjs";
import { compression, summaries } from "./summaries.mjs";

const USAGE = `./dev bench models counting FILE.jsonl... [--limit 5]
./dev bench models recall FILE.jsonl... [--limit N] [--budget 2000] [--cache FOLDER] [--runtime MODULE]
./dev bench models reading TERMS.jsonl --relay URL [--limit N]
./dev bench models summaries mathdial.jsonl [--limit 40] [--relay URL]
./dev bench models compression mathdial.jsonl [--limit N] [--relay URL]

counting     exact and calibrated counts against llama-server's, on files as for \`./dev bench recall\`
recall       evidence recall with and without MiniLM, on the same files
reading      the mistakes that the reading call finds in labelled terms, beside the classifier's
summaries    how many of SmolLM2's summaries the check rejects
compression  the size of a long exchange against that of its units
  --limit    take N conversations, evenly spaced
  --cache    keep vectors here between runs
  --runtime  an ONNX runtime to import in place of onnxruntime-web; onnxruntime-node is quicker
  --relay    use the model of a relay that you have started`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    limit: { type: "string" },
    budget: { type: "string", default: "2000" },
    cache: { type: "string" },
    runtime: { type: "string", default: "onnxruntime-web" },
    relay: { type: "string" },
  },
});
const [name, ...files] = positionals;
const measure = { counting, reading, recall: recallGained, summaries, compression }[name];
const limit = Number(flags.limit ?? { counting: 5, summaries: 40 }[name] ?? Infinity);
const budget = Number(flags.budget);
if (!measure || files.length === 0 || !(limit >= 1 && budget > 0)) {
  console.error(USAGE);
  process.exit(2);
}

const sample = (all) => {
  const length = Math.min(limit, all.length);
  return Array.from({ length }, (_, i) => all[Math.floor((i * all.length) / length)]);
};
for (const file of files) await measure(file, { ...flags, budget, sample });

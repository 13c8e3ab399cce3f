// Measures the npm package beside its peers, on conversations with labelled evidence (see data.mjs).

import { basename } from "node:path";
import { parseArgs } from "node:util";
import { Memory } from "wengu";
import { adding, cacheReuse, footprint, revisiting, speed } from "./cost.mjs";
import { readConversations } from "./data.mjs";
import { evidenceRecall } from "./evidence.mjs";
import { loadModel, meaningGained } from "./meaning.mjs";
import { systems } from "./systems.mjs";

const USAGE = `./dev bench recall FILE.jsonl... [--budget 2000] [--live] [--only recall|cost] [--no-peers]
./dev bench recall FILE.jsonl... [--budget 2000] [--live] --embedder MODEL.onnx [--runtime onnxruntime-web]

Prints evidence recall for each file, then speed, memory and cache reuse on a long chat made from the first.
  --live       ask half a minute after the last turn, and not a day later
  --embedder   print what this model gains and costs instead; its tokenizer.json must lie beside it
  --runtime    the ONNX runtime to import; onnxruntime-node is quicker, if you install it`;

const { flags, files, budget, data } = readArguments();

function readArguments() {
  try {
    const { values: flags, positionals: files } = parseArgs({
      allowPositionals: true,
      options: {
        budget: { type: "string", default: "2000" },
        live: { type: "boolean" },
        embedder: { type: "string" },
        runtime: { type: "string", default: "onnxruntime-web" },
        only: { type: "string" },
        "no-peers": { type: "boolean" },
      },
    });
    const budget = Number(flags.budget);
    if (files.length === 0) throw new Error("Name a data file.");
    if (!(budget > 0)) throw new Error("The budget must be a number of tokens.");
    if (![undefined, "recall", "cost"].includes(flags.only)) throw new Error("--only takes recall or cost.");
    return { flags, files, budget, data: files.map(readConversations) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

/** Prints a Markdown table with a row for each system, as each is measured. */
async function table(title, columns, measure) {
  const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n`);
  row(["System", ...columns]);
  row(["---", ...columns.map(() => "---:")]);
  for (const [name, open] of Object.entries(systems)) {
    if (name === "Wengu" || !flags["no-peers"]) row([name, ...(await measure(open, name))]);
  }
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const ms = (time) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;

if (flags.embedder) {
  const model = await loadModel(flags.embedder, flags.runtime);
  for (const [i, file] of files.entries()) {
    console.log(`${basename(file)}, ${budget} tokens`);
    await meaningGained(model, data[i], { budget, live: flags.live });
  }
}

if (!flags.embedder && flags.only !== "cost") {
  for (const [i, file] of files.entries()) {
    const title = `${basename(file)}, ${budget} tokens${flags.live ? ", live" : ""}`;
    await table(
      title,
      ["Evidence recall", "All evidence", "Over budget", "Roles out of order"],
      async (open) => {
        const { recall, complete, over, malformed } = await evidenceRecall(open, data[i], {
          budget,
          live: flags.live,
        });
        return [percent(recall), percent(complete), over, malformed];
      },
    );
  }
}

if (!flags.embedder && flags.only !== "recall") {
  const columns = [
    "A question at 1,000 turns",
    "At 10,000",
    "Loading 10,000",
    "Against 1,000",
    "Adding a turn, p99",
    "100,000 turns",
    "Cache reuse",
  ];
  await table(`A long chat made from ${basename(files[0])}, 4000 tokens`, columns, async (open, name) => {
    // The first run warms the JavaScript and wasm compilers.
    await speed(open, data[0], 300);
    const small = await speed(open, data[0], 1000);
    const large = await speed(open, data[0], 10_000);
    return [
      ms(small.ask),
      ms(large.ask),
      ms(large.load),
      `${(large.load / small.load).toFixed(1)}×`,
      ms(await adding(open, data[0])),
      `${footprint(name, files[0]).toFixed(0)} MB`,
      percent(await cacheReuse(open, data[0])),
    ];
  });
  const { retracting, reopening } = await revisiting(Memory, data[0]);
  const shares = `retracting the last ${retracting.toFixed(3)}, reopening from a store ${reopening.toFixed(2)}`;
  console.log(`Wengu, against reading 10,000 turns: ${shares}`);
}

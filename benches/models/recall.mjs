// The evidence recall that embeddings add, by the method of the recall benchmark.

import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Memory } from "wengu";
import { embedderOf } from "../../tests/models/embedder.mjs";
import { startProvider } from "../../tests/support/provider.mjs";
import { startRelay } from "../../tests/support/relay.mjs";
import { countTokens, HEADER, readConversations } from "../recall/data.mjs";
import { evidenceRecall } from "../recall/evidence.mjs";

export async function recallGained(file, { sample, budget, cache, runtime }) {
  const conversations = sample(readConversations(file));
  const provider = await startProvider();
  const relay = await startRelay({ provider });
  const miniLm = await embedderOf(relay, await import(runtime));
  await Promise.all([relay.stop(), provider.close()]);
  if (cache) miniLm.embed = cached(miniLm.embed, cache);

  const score = async (options) =>
    100 * (await evidenceRecall(() => open(options), conversations, { budget })).recall;
  const [words, both] = [await score({}), await score(miniLm)];
  const questions = conversations.flatMap((conversation) => conversation.questions).length;
  console.log(
    `${basename(file)}, ${questions} questions, ${budget} tokens: ` +
      `${words.toFixed(1)}% by words, ${both.toFixed(1)}% with ${miniLm.embedModel} (${(both - words).toFixed(1)} gained)`,
  );
}

async function open(options) {
  const memory = await Memory.open({
    storage: "memory",
    system: HEADER,
    timeZone: "UTC",
    countTokens,
    ...options,
  });
  memory.on("error", (error) => {
    console.error(error);
    process.exit(1);
  });
  return {
    add: (turns) => memory.add(turns).then(() => memory.assist.idle()),
    ask: (question, budget, now) => memory.context(question, { budget, now }),
    close: () => memory.close(),
  };
}

/** Keeps each vector on a line of a file, after the hash of its text. */
function cached(embed, folder) {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, "vectors.txt");
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  const known = new Map(lines.map((line) => line.split(" ")));
  return async (texts) => {
    const vectors = [];
    for (const text of texts) {
      const key = createHash("sha1").update(text).digest("base64");
      if (!known.has(key)) {
        known.set(key, Buffer.from((await embed([text]))[0].buffer).toString("base64"));
        appendFileSync(file, `${key} ${known.get(key)}\n`);
      }
      vectors.push(new Float32Array(Uint8Array.from(Buffer.from(known.get(key), "base64")).buffer));
    }
    return vectors;
  };
}

// Tools with which a model can search the memory, add to it and erase from it, in no library's form.

import * as check from "../check.js";
import { WenguError } from "../error.js";
import type { Memory } from "../memory.js";
import type { Erasure, Forget, Metadata, Passage } from "../types.js";
import { Exchanges } from "./exchange.js";
import { optionsOf } from "./options.js";

export interface ToolOptions {
  /** What is saved gets this metadata. */
  metadata?: Metadata | undefined;
  /** The most passages that a search gives. Default: 8. */
  limit?: number | undefined;
  /** Is shown what the model is about to erase for good, and says whether it may. Default: up to 20 excerpts may go. */
  confirmForget?: ((erasure: Erasure) => boolean | Promise<boolean>) | undefined;
}

export type ToolName = "search_memory" | "save_memory" | "forget_memory";

/** @internal */
export interface MemoryTool {
  description: string;
  /** A JSON Schema. */
  schema: {
    type: "object";
    properties: Record<string, { type: "string"; description: string }>;
    required: string[];
  };
  /** Its result is for the model to read. */
  run(input: Record<string, unknown>): Promise<string>;
}

const MOST_EXCERPTS = 20;

/** @internal */
export const isMemoryTool = ({ name }: { name: string }) => /^(search|save|forget)_memory$/.test(name);

/** @internal */
export function toolsOf(memory: Memory, options: ToolOptions | undefined): Record<ToolName, MemoryTool> {
  const given = optionsOf("memoryTools", memory, options, {
    metadata: true,
    limit: true,
    confirmForget: true,
  });
  const limit = check.count("limit", given.limit ?? 8);
  const isFew = ({ erased }: Erasure) => erased.length <= MOST_EXCERPTS;
  const confirm = check.callback("confirmForget", given.confirmForget ?? isFew);

  return {
    search_memory: tool(
      "Searches all that the user has said in any chat, and what was saved about them. Use the words that the answer would have.",
      { query: "What to look for." },
      {},
      async ({ query }) => {
        const found = await memory.recall(query, { limit, except: await questionsInHand(memory) });
        return found.length > 0 ? JSON.stringify(found.map(describe)) : "Nothing was found.";
      },
    ),
    save_memory: tool(
      "Saves a lasting fact about the user, which you will then be given with every question. Save only what the user has told you.",
      { fact: "One fact, in a sentence that stands alone." },
      { replaces: "Words of the saved fact that this one makes untrue, if there is one." },
      async ({ fact, replaces }) => {
        const old = replaces ? await factsWith(memory, replaces) : [];
        if (old.length > 1)
          return `Not saved: "replaces" fits several facts: ${JSON.stringify(old.map((it) => it.summary))}`;
        await memory.remember(fact, { replaces: old[0]?.id, metadata: given.metadata });
        return replaces && old.length === 0
          ? "Saved. No fact had those words, so none was replaced."
          : "Saved.";
      },
    ),
    forget_memory: tool(
      "Erases something from the memory for good. Use it only when the user asks you to forget.",
      {
        words:
          "A few exact words from what is to be erased, such as a name. Every sentence that has them goes.",
      },
      {},
      async ({ words }) => {
        // A fact goes with its echoes, which need not have these words.
        const targets: Forget[] = [
          ...(await factsWith(memory, words)).map(({ id }) => ({ id })),
          { text: words },
        ];
        const previews = await Promise.all(targets.map((what) => memory.previewForget(what)));
        const all = (list: keyof Erasure) => [
          ...new Map(previews.flatMap((it) => it[list]).map((it) => [it.id, it])).values(),
        ];
        const erasure = { erased: all("erased"), doubtful: all("doubtful") };
        if (erasure.erased.length === 0) return "Nothing has those words. Search for the exact ones.";
        if (!(await confirm(erasure)))
          return `Not erased: it was not allowed. ${erasure.erased.length} places have those words.`;
        for (const what of targets) await memory.forget(what).catch(unlessGone);
        return "Erased.";
      },
    ),
  };
}

function tool<Needed extends string, Optional extends string>(
  description: string,
  needed: Record<Needed, string>,
  optional: Record<Optional, string>,
  run: (input: Record<Needed, string> & Partial<Record<Optional, string>>) => Promise<string>,
): MemoryTool {
  const fields = Object.entries<string>({ ...needed, ...optional });
  const properties = Object.fromEntries(
    fields.map(([name, description]) => [name, { type: "string", description } as const]),
  );
  return {
    description,
    schema: { type: "object", properties, required: Object.keys(needed) },
    async run(input) {
      const isText = (name: string) => typeof input?.[name] === "string" && input[name].trim() !== "";
      const missing = Object.keys(needed).find((name) => !isText(name));
      if (missing) return `Nothing was done: "${missing}" must be some text.`;
      return run(
        Object.fromEntries(Object.entries(input).filter(([name]) => isText(name))) as Parameters<
          typeof run
        >[0],
      );
    },
  };
}

/** Those that an adapter is answering and, for a caller who adds turns by hand, a last turn that asks. */
async function questionsInHand(memory: Memory): Promise<string[]> {
  const asking = (await memory.turns({ last: 1 })).filter(
    (it) => it.role === "user" && /[?？]/.test(it.content),
  );
  return [...Exchanges.of(memory).questions, ...asking.map(({ id }) => id)];
}

async function factsWith(memory: Memory, words: string) {
  const sought = words.trim().toLowerCase();
  const isFact = /^user_(profile|preference)$/;
  const units = await memory.units();
  return units.filter(
    (it) => isFact.test(it.type) && it.status === "active" && it.summary.toLowerCase().includes(sought),
  );
}

/** Forgetting one fact may have taken another along. */
function unlessGone(error: unknown): void {
  if (!(error instanceof WenguError && error.code === "not_found")) throw error;
}

function describe({ text, time, role, speaker, document, tool, outdated }: Passage) {
  const from = speaker ?? role ?? document ?? (tool ? `tool ${tool}` : "saved fact");
  return { time: `${new Date(time).toISOString().slice(0, 16)}Z`, from, text, ...(outdated && { outdated }) };
}

// The three places where records can live, behind the calls that a memory makes on them.

import * as check from "./check.js";
import { deleted, storing, WenguError, warn } from "./error.js";
import type { Host } from "./host.js";
import { keepSpare, spareKey, takeSpare } from "./spares.js";
import type { OpenOptions, Store } from "./types.js";
import { Database, type Engine, mergeRecords, type Records } from "./wasm/engine.js";

export interface Backend {
  readonly engine: Engine;
  /** Fills the engine with what is stored. */
  load(host: Host): Promise<void>;
  /** Takes in what others have stored since, and outlines the change. */
  refresh(): Promise<string>;
  /** Stores every change so far, including those of earlier saves that failed. */
  save(): Promise<void> | undefined;
  /** Lets go of the store and the engine. */
  close(): Promise<void>;
}

/** How to make an engine, and a text that is the same for any two that read alike. */
export interface EngineMaker {
  setup: string;
  make(): Engine;
}

export function hasIndexedDb(): boolean {
  return "indexedDB" in globalThis;
}

export function backend(maker: EngineMaker, options: OpenOptions): Backend {
  const name = check.name("name", options.name ?? "default");
  const storage = options.storage ?? (hasIndexedDb() ? "indexeddb" : undefined);
  if (typeof storage === "object") return custom(maker, storage);
  if (storage === undefined && options.name != null) {
    warn(
      "there is no IndexedDB here, so a memory's `name` does not keep it: it is lost on close(). " +
        'Give Memory.open a `storage`, such as sqliteStore from "wengu/sqlite", or "memory" if that is meant.',
    );
  }
  return check.oneOf("storage", storage ?? "memory", ["memory", "indexeddb"]) === "memory"
    ? nowhere(maker.make())
    : indexedDb(maker.make(), name);
}

function nowhere(engine: Engine): Backend {
  return {
    engine,
    load: async () => {},
    refresh: async () => engine.refresh([]),
    save: () => undefined,
    close: async () => engine.free(),
  };
}

function indexedDb(engine: Engine, name: string): Backend {
  let database: Database;
  const saveAll = () => {
    engine.saveAll(database);
    return database.flush();
  };
  return {
    engine,
    async load(host) {
      const report = (error: unknown) => host.report(error);
      database = new Database(name, (kind: "records" | "emptied" | "error", detail: unknown) => {
        if (kind === "records") host.write(() => engine.merge(detail as Records)).catch(report);
        else if (kind === "emptied") host.read(saveAll).catch(report);
        // The timer lets whoever is still opening the memory add a listener first.
        else setTimeout(report, 0, detail);
      });
      engine.attach(database, await database.load());
      engine.keepSnapshot(database);
    },
    // Other tabs announce what they store.
    refresh: async () => engine.refresh([]),
    async save() {
      await database.flush();
      engine.keepSnapshot(database);
    },
    async close() {
      try {
        await database.close();
      } finally {
        database.free();
        engine.free();
      }
    },
  };
}

function custom(maker: EngineMaker, store: Store): Backend {
  check.callback("storage.load", store.load);
  check.callback("storage.save", store.save);
  const key = typeof store.key === "string" ? spareKey(store.key, maker.setup) : undefined;
  const spare = key ? takeSpare(key) : undefined;
  const engine = spare?.engine ?? maker.make();
  /** The greatest that has been taken in, if the store numbers its writes. */
  let seq = spare?.seq;
  let [isSound, hasSaved] = [false, false];

  /** Hands the engine what it has not read. */
  async function read<T>(takeIn: (records: string[]) => T): Promise<T> {
    const since: [] | [number] = seq === undefined ? [] : [seq];
    const records = await storing("load", async () =>
      Array.from(await store.load(...since), (it) => ({ ...it })),
    );
    if (records.some(({ data }) => typeof data !== "string")) {
      throw new WenguError("damaged", "the store's load() gave a record whose data is not a string");
    }
    if (key && hasSaved && seq === undefined && records.length === 0) throw deleted();
    const result = takeIn(records.map(({ data }) => data));
    for (const record of records) if (typeof record.seq === "number") seq = Math.max(seq ?? 0, record.seq);
    return result;
  }

  async function refresh(): Promise<string> {
    isSound = false;
    const outline = await read((records) => engine.refresh(records));
    isSound = true;
    return outline;
  }

  async function save(): Promise<void> {
    const records = engine.unsaved();
    if (records.length > 0) await storing("save", () => store.save(records, mergeRecords));
    engine.markSaved();
    hasSaved ||= records.length > 0;
    // It is only a cache, so a store that has no room for it is none the worse.
    const snapshot = isSound && engine.snapshot();
    if (snapshot) await storing("save", () => store.save([snapshot], mergeRecords)).catch(() => {});
  }

  return {
    engine,
    async load(host) {
      await (spare ? refresh() : read((records) => engine.restore(records)));
      isSound = true;
      // A store that can be read but not written still opens. The next change or `flush` tries again.
      await save().catch((error) => setTimeout(() => host.report(error)));
    },
    refresh,
    save,
    async close() {
      let isSaved = false;
      try {
        await save();
        isSaved = true;
      } finally {
        if (key && isSound && isSaved && seq !== undefined) keepSpare(key, { engine, seq });
        else engine.free();
        await storing("close", () => store.close?.());
      }
    },
  };
}

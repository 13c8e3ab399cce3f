// The three places where records can live, behind the calls that a memory makes on them.

import * as check from "./check.js";
import { WenguError, wrap } from "./error.js";
import type { Host } from "./host.js";
import type { OpenOptions, Store } from "./types.js";
import { Database, type Engine, mergeRecords, type Records } from "./wasm/engine.js";

export interface Backend {
  /** Fills the engine with what is stored. */
  load(host: Host): Promise<void>;
  /** Stores every change so far, including those of earlier saves that failed. */
  save(): Promise<void> | undefined;
  close(): Promise<void> | undefined;
}

export function hasIndexedDb(): boolean {
  return "indexedDB" in globalThis;
}

export function backend(engine: Engine, options: OpenOptions): Backend {
  const name = check.name("name", options.name ?? "default");
  const storage = options.storage ?? (hasIndexedDb() ? "indexeddb" : "memory");
  if (typeof storage === "object") return custom(engine, storage);
  return check.oneOf("storage", storage, ["memory", "indexeddb"]) === "memory"
    ? nowhere
    : indexedDb(engine, name);
}

const nowhere: Backend = { load: async () => {}, save: () => undefined, close: () => undefined };

function indexedDb(engine: Engine, name: string): Backend {
  let database: Database;
  const saveAll = () => {
    engine.saveAll(database);
    return database.flush();
  };
  return {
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
    async save() {
      await database.flush();
      engine.keepSnapshot(database);
    },
    close: () => database.close().finally(() => database.free()),
  };
}

function custom(engine: Engine, store: Store): Backend {
  check.callback("storage.load", store.load);
  check.callback("storage.save", store.save);
  const attempt = async <T>(what: string, work: () => T | Promise<T>) => {
    try {
      return await work();
    } catch (error) {
      throw wrap("storage_failed", `the store could not ${what}`, error);
    }
  };
  const save = async () => {
    const records = engine.unsaved();
    if (records.length > 0) await attempt("save", () => store.save(records, mergeRecords));
    engine.markSaved();
    // It is only a cache, so a store that has no room for it is none the worse.
    const snapshot = engine.snapshot();
    if (snapshot) await attempt("save", () => store.save([snapshot], mergeRecords)).catch(() => {});
  };
  return {
    async load(host) {
      const records = await attempt("load", async () =>
        Array.from(await store.load(), (record) => record.data),
      );
      if (records.some((data) => typeof data !== "string")) {
        throw new WenguError("damaged", "the store's load() gave a record whose data is not a string");
      }
      engine.restore(records);
      // A store that can be read but not written still opens. The next change or `flush` tries again.
      await save().catch((error) => setTimeout(() => host.report(error)));
    },
    save,
    close: () => save().finally(() => attempt("close", () => store.close?.())),
  };
}

/**
 * Keeps memories in SQLite, through `better-sqlite3`, which you install. Several processes may share the file.
 *
 * @module
 */

import * as check from "../check.js";
import { storing, WenguError, wrap } from "../error.js";
import { dropSpares } from "../spares.js";
import type { StoredRecord } from "../types.js";
import {
  changes,
  checkSeq,
  checkVersion,
  firstSeq,
  keyOf,
  SCHEMA,
  SNAPSHOT,
  type SqlStore,
  STORED_VERSION,
} from "./tables.js";

export type { SqlStore };

/** The part of `better-sqlite3` that the store uses. */
export interface SqliteDatabase {
  exec(sql: string): unknown;
  prepare(sql: string): {
    run(...values: unknown[]): unknown;
    get(...values: unknown[]): unknown;
    all(...values: unknown[]): unknown[];
    safeIntegers(toggle: boolean): unknown;
  };
  transaction(work: () => void): { immediate(): unknown };
}

/**
 * The store of the memory with this name, such as a user's id. The first call makes its tables.
 * Keep one `database` for the life of the process: opening a memory again then reads only what is new.
 *
 * @example
 * const memory = await Memory.open({ storage: sqliteStore(database, userId) });
 */
export function sqliteStore(database: SqliteDatabase, name: string): SqlStore {
  check.callback("database.prepare", check.object("database", database).prepare);
  const key = keyOf(database, name);
  const sql = prepared.get(database) ?? prepare(database);
  prepared.set(database, sql);
  const dataOf = (row: unknown) => (row as { data: string } | undefined)?.data;

  return {
    key,
    load(since) {
      if (since === undefined) return sql.all.all(name) as StoredRecord[];
      checkSeq(since, sql.counted.get(name) as Parameters<typeof checkSeq>[1]);
      return sql.since.all(name, since, SNAPSHOT) as StoredRecord[];
    },
    save(records, merge) {
      const write = () => {
        const changed = changes(records, (id) => dataOf(sql.one.get(name, id)), merge);
        if (changed.length === 0) return;
        const first = firstSeq();
        const { last_seq } = sql.count.get(name, first, first) as { last_seq: number };
        for (const { id, data } of changed) sql.put.run(name, id, last_seq, data);
      };
      database.transaction(write).immediate();
    },
    photos: {
      get: (id) => dataOf(sql.photo.get(name, id)),
      set: (id, data) => sql.putPhoto.run(name, id, data),
      delete: (id) => sql.dropPhoto.run(name, id),
    },
    async delete() {
      const drop = () => {
        for (const statement of sql.drop) statement.run(name);
      };
      await storing("delete", () => database.transaction(drop).immediate());
      dropSpares(key);
    },
  };
}

const prepared = new WeakMap<SqliteDatabase, ReturnType<typeof prepare>>();

function prepare(database: SqliteDatabase) {
  try {
    // Otherwise forgotten words would stay in the file's free space.
    database.exec("PRAGMA secure_delete = ON");
    if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'wengu_format'").get()) {
      database.transaction(() => database.exec(SCHEMA)).immediate();
    }
    checkVersion(database.prepare(STORED_VERSION).get());
    return statements(database);
  } catch (error) {
    if (error instanceof WenguError) throw error;
    throw wrap("storage_failed", "the store could not open its tables", error);
  }
}

function statements(database: SqliteDatabase) {
  const statement = (sql: string) => {
    const made = database.prepare(sql);
    made.safeIntegers(false);
    return made;
  };
  return {
    all: statement("SELECT id, seq, data FROM wengu_records WHERE memory = ?"),
    since: statement("SELECT id, seq, data FROM wengu_records WHERE memory = ? AND seq > ? AND id <> ?"),
    one: statement("SELECT data FROM wengu_records WHERE memory = ? AND id = ?"),
    put: statement("INSERT OR REPLACE INTO wengu_records (memory, id, seq, data) VALUES (?, ?, ?, ?)"),
    counted: statement("SELECT first_seq, last_seq FROM wengu_memories WHERE name = ?"),
    count: statement(
      "INSERT INTO wengu_memories VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET last_seq = last_seq + 1 RETURNING last_seq",
    ),
    photo: statement("SELECT data FROM wengu_photos WHERE memory = ? AND id = ?"),
    putPhoto: statement("INSERT OR REPLACE INTO wengu_photos VALUES (?, ?, ?)"),
    dropPhoto: statement("DELETE FROM wengu_photos WHERE memory = ? AND id = ?"),
    drop: ["memories WHERE name", "records WHERE memory", "photos WHERE memory"].map((rows) =>
      statement(`DELETE FROM wengu_${rows} = ?`),
    ),
  };
}

// What the SQL stores share. Each memory has a row that counts its writes, and each record bears the number of
// its last one, so that a reader can ask for what is new.

import * as check from "../check.js";
import { deleted, WenguError } from "../error.js";
import type { PhotoStore, Store, StoredRecord } from "../types.js";

/** One memory's rows in a database. Give it to `Memory.open` as `storage`. */
export interface SqlStore extends Store {
  /** The same memory's photos, for `Memory.open({ photos })`. */
  readonly photos: PhotoStore;
  /** Deletes all of its rows. Wherever the memory is still open, `refresh` then fails with `deleted`. */
  delete(): Promise<void>;
}

const VERSION = 1;

/** @internal In the SQL that both databases read. Run it in one transaction. */
export const SCHEMA = `
  CREATE TABLE IF NOT EXISTS wengu_format (version INTEGER PRIMARY KEY);
  INSERT INTO wengu_format VALUES (${VERSION}) ON CONFLICT DO NOTHING;
  CREATE TABLE IF NOT EXISTS wengu_memories (name TEXT PRIMARY KEY, first_seq BIGINT NOT NULL, last_seq BIGINT NOT NULL);
  CREATE TABLE IF NOT EXISTS wengu_records (
    memory TEXT NOT NULL, id TEXT NOT NULL, seq BIGINT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (memory, id));
  CREATE INDEX IF NOT EXISTS wengu_records_by_seq ON wengu_records (memory, seq);
  CREATE TABLE IF NOT EXISTS wengu_photos (
    memory TEXT NOT NULL, id TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (memory, id));`;

/** @internal */
export const STORED_VERSION = "SELECT max(version) AS version FROM wengu_format";

/** @internal Refuses tables that a later release has changed. `row` is what `STORED_VERSION` gave. */
export function checkVersion(row: unknown): void {
  const version = Number((row as { version: unknown }).version);
  if (version > VERSION) {
    const message = `the database's wengu tables are of version ${version}, and this release reads ${VERSION}`;
    throw new WenguError("newer_format", message);
  }
}

/** @internal A memory that is open has no use for it, and it is large. */
export const SNAPSHOT = "wengu.snapshot";

/** @internal Counting starts from the time, so that a memory which is deleted and begun again repeats no number. */
export const firstSeq = () => Date.now() * 1000;

/** @internal Fails unless the reader's number is one of this memory's. */
export function checkSeq(
  since: number,
  counted: { first_seq: unknown; last_seq: unknown } | undefined,
): void {
  if (!counted || since < Number(counted.first_seq) || since > Number(counted.last_seq)) throw deleted();
}

/** @internal Those records that differ from what is stored, each merged with that. */
export function changes(
  records: readonly StoredRecord[],
  stored: (id: string) => string | undefined,
  merge: Parameters<Store["save"]>[1],
): StoredRecord[] {
  return records.flatMap(({ id, data }) => {
    const existing = stored(id);
    const merged = existing === undefined ? data : merge(existing, data);
    return merged === existing ? [] : { id, data: merged };
  });
}

const databases = new WeakMap<object, number>();
let opened = 0;

/** @internal Checks a memory's name, and gives the `key` of its store. */
export function keyOf(database: object, name: string): string {
  if (check.name("name", name) !== name || name.includes("\0")) {
    throw check.invalid("name", "text with no NUL and no lone surrogate", name);
  }
  const number = databases.get(database) ?? ++opened;
  databases.set(database, number);
  return `wengu.sql/${number}/${name}`;
}

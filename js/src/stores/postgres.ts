/**
 * Keeps memories in PostgreSQL, through a `Pool` of `pg`, which you install.
 *
 * @module
 */

import * as check from "../check.js";
import { storing } from "../error.js";
import { dropSpares } from "../spares.js";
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

interface Queries {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** The part of `pg.Pool` that the store uses. */
export interface PostgresPool extends Queries {
  connect(): Promise<Queries & { release(destroy?: boolean): void }>;
}

interface Row {
  id: string;
  data: string;
  seq: string;
  first_seq: string;
  last_seq: string;
}

/**
 * The store of the memory with this name, such as a user's id. Its first use makes its tables, if they are missing.
 * Keep one `pool` for the life of the process: opening a memory again then reads only what is new.
 *
 * @example
 * const memory = await Memory.open({ storage: postgresStore(pool, userId) });
 */
export function postgresStore(pool: PostgresPool, name: string): SqlStore {
  check.callback("pool.connect", check.object("pool", pool).connect);
  const key = keyOf(pool, name);
  /** Every statement's first value is the memory's name. */
  const rows = async (on: Queries, sql: string, ...values: unknown[]) => {
    await tablesIn(pool);
    return (await on.query(sql, [name, ...values])).rows as Row[];
  };

  /** Counting a write locks the memory's row, so writers take turns and commit in the order of their numbers. */
  const writing = async (work: (client: Queries, seq: unknown) => Promise<void>) => {
    await tablesIn(pool);
    await inTransaction(pool, async (client) =>
      work(client, (await rows(client, COUNT, firstSeq()))[0]?.last_seq),
    );
  };

  return {
    key,
    async load(since) {
      if (since !== undefined) checkSeq(since, (await rows(pool, COUNTED))[0]);
      const found = await (since === undefined ? rows(pool, ALL) : rows(pool, SINCE, since, SNAPSHOT));
      return found.map(({ id, data, seq }) => ({ id, data, seq: Number(seq) }));
    },
    save: (records, merge) =>
      writing(async (client, seq) => {
        const given = records.map(({ id, data }) => ({ id: asColumn(id), data }));
        const stored = await rows(
          client,
          SOME,
          given.map(({ id }) => id),
        );
        const byId = new Map(stored.map(({ id, data }) => [id, data]));
        const changed = changes(given, (id) => byId.get(id), merge);
        await rows(
          client,
          PUT,
          seq,
          changed.map(({ id }) => id),
          changed.map(({ data }) => data),
        );
      }),
    photos: {
      get: async (id) =>
        (await rows(pool, "SELECT data FROM wengu_photos WHERE memory = $1 AND id = $2", id))[0]?.data,
      set: (id, data) => rows(pool, PUT_PHOTO, id, data),
      delete: (id) => rows(pool, "DELETE FROM wengu_photos WHERE memory = $1 AND id = $2", id),
    },
    async delete() {
      await storing("delete", () => writing(async (client) => void (await rows(client, DROP))));
      dropSpares(key);
    },
  };
}

const ALL = "SELECT id, seq, data FROM wengu_records WHERE memory = $1";
const SINCE = `${ALL} AND seq > $2 AND id <> $3`;
const SOME = `${ALL} AND id = ANY($2)`;
const COUNTED = "SELECT first_seq, last_seq FROM wengu_memories WHERE name = $1";
const COUNT = `INSERT INTO wengu_memories VALUES ($1, $2, $2)
  ON CONFLICT (name) DO UPDATE SET last_seq = wengu_memories.last_seq + 1 RETURNING last_seq`;
const PUT = `INSERT INTO wengu_records (memory, id, seq, data)
  SELECT $1, id, $2, data FROM unnest($3::text[], $4::text[]) AS given (id, data)
  ON CONFLICT (memory, id) DO UPDATE SET seq = excluded.seq, data = excluded.data`;
const PUT_PHOTO = `INSERT INTO wengu_photos VALUES ($1, $2, $3)
  ON CONFLICT (memory, id) DO UPDATE SET data = excluded.data`;
const DROP = `WITH records AS (DELETE FROM wengu_records WHERE memory = $1),
  photos AS (DELETE FROM wengu_photos WHERE memory = $1) DELETE FROM wengu_memories WHERE name = $1`;

/** An id is the caller's choice, and a column of text cannot hold NUL. */
const asColumn = (id: string) => JSON.stringify(id).slice(1, -1);

const made = new WeakMap<PostgresPool, Promise<void>>();

function tablesIn(pool: PostgresPool): Promise<void> {
  const making = made.get(pool) ?? makeTables(pool);
  made.set(pool, making);
  making.catch(() => made.delete(pool));
  return making;
}

/** A role that may not create tables can use those that are there. Two processes that start together take turns. */
async function makeTables(pool: PostgresPool): Promise<void> {
  const { rows } = await pool.query("SELECT 1 WHERE to_regclass('wengu_format') IS NOT NULL");
  if (rows.length === 0) {
    await inTransaction(pool, (client) =>
      client.query(`SELECT pg_advisory_xact_lock(hashtext('wengu')); ${SCHEMA}`),
    );
  }
  checkVersion((await pool.query(STORED_VERSION)).rows[0]);
}

async function inTransaction(pool: PostgresPool, work: (client: Queries) => Promise<unknown>): Promise<void> {
  const client = await pool.connect();
  let isCommitted = false;
  try {
    await client.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    await work(client);
    await client.query("COMMIT");
    isCommitted = true;
  } finally {
    // Closing the connection rolls back, whatever state it is in.
    client.release(!isCommitted);
  }
}

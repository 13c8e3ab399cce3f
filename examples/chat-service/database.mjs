// One connection for the life of the process: PostgreSQL if DATABASE is its URL, and otherwise a SQLite file.

import { postgresStore } from "wengu/postgres";
import { sqliteStore } from "wengu/sqlite";

const { DATABASE = "chat.db" } = process.env;

/** Gives a user's store. */
export const storeOf = await (/^postgres(ql)?:/.test(DATABASE) ? postgres() : sqlite());

async function postgres() {
  const { default: pg } = await import("pg");
  // With no listener, losing an idle connection would end the process.
  const pool = new pg.Pool({ connectionString: DATABASE }).on("error", console.error);
  return (user) => postgresStore(pool, user);
}

async function sqlite() {
  const { default: Database } = await import("better-sqlite3");
  const database = new Database(DATABASE);
  database.pragma("journal_mode = WAL");
  return (user) => sqliteStore(database, user);
}

// Real databases for the SQL stores. Each `connect()` is another process's connection to the same one.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chown, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import pg from "pg";
import { postgresStore } from "wengu/postgres";
import { sqliteStore } from "wengu/sqlite";

export const databases = { SQLite: startSqlite, PostgreSQL: startPostgres };

const NOBODY = 65534;
const newFolder = () => mkdtemp(join(tmpdir(), "wengu-database-"));

async function startSqlite() {
  const folder = await newFolder();
  const opened = [];
  const address = join(folder, "chat.db");
  return {
    address,
    connect() {
      const database = new Database(address);
      database.pragma("journal_mode = WAL");
      opened.push(database);
      const query = async (sql) => (/^SELECT/.test(sql) ? database.prepare(sql).all() : database.exec(sql));
      return { store: (name) => sqliteStore(database, name), query };
    },
    async stop() {
      for (const database of opened) database.close();
      await rm(folder, { recursive: true });
    },
  };
}

/** It listens only on a socket in its own folder. */
async function startPostgres() {
  const folder = await newFolder();
  // PostgreSQL will not run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) await chown(folder, NOBODY, NOBODY);
  const run = (how, program, ...args) =>
    how(program, args, { ...user, cwd: folder, env: { ...process.env, LC_ALL: "C" } });
  await run(
    promisify(execFile),
    "initdb",
    "--no-sync",
    "--auth=trust",
    "--username=wengu",
    "--encoding=UTF8",
    folder,
  );
  const server = run(spawn, "postgres", "-D", folder, "-k", folder, "-c", "listen_addresses=");
  const log = [];
  await new Promise((ready, fail) => {
    createInterface(server.stderr).on("line", (line) =>
      /ready to accept/.test(line) ? ready() : log.push(line),
    );
    server.on("exit", () => fail(new Error(log.join("\n"))));
  });
  const pools = [];
  return {
    address: `postgres://wengu@${encodeURIComponent(folder)}:5432/postgres`,
    connect() {
      const pool = new pg.Pool({ host: folder, port: 5432, user: "wengu", database: "postgres" });
      pools.push(pool);
      return {
        store: (name) => postgresStore(pool, name),
        query: async (sql) => (await pool.query(sql)).rows,
      };
    },
    async stop() {
      await Promise.all(pools.map((pool) => pool.end()));
      server.kill();
      await once(server, "exit");
      await rm(folder, { recursive: true });
    },
  };
}

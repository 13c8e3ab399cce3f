import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const tarball = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "dist/wengu.tgz");

export const user = (content, more) => ({ role: "user", content, ...more });
export const assistant = (content, more) => ({ role: "assistant", content, ...more });
export const promptText = ({ system, messages }) => [system, ...messages.map((m) => m.content)].join("\n");
export const contents = async (memory, options) => (await memory.turns(options)).map((turn) => turn.content);

/** Exchanges that have nothing to do with any test's question. */
export const smallTalk = (exchanges) =>
  Array.from({ length: exchanges }, (_, i) => [
    user(`Tell me about poem number ${i + 100} in the anthology.`),
    assistant(`Poem number ${i + 100} is about a river, an old friend and the autumn moon.`),
  ]).flat();

export const rejects = (promise, code, message = /./) =>
  assert.rejects(promise, { name: "WenguError", code, message });

/** Runs a program to its end. A failure carries all that it printed. */
export async function run(cwd, command, args, env = process.env) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

const folders = [];
after(() => Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true }))));

export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), "wengu-test-"));
  folders.push(folder);
  return folder;
}

/** A copy of one of projects/, outside the checkout, with the package installed as a user would. */
export async function project(name, source = tarball) {
  const folder = await temporaryFolder();
  await writeFile(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await cp(new URL(`projects/${name}`, import.meta.url), folder, { recursive: true });
  await cp(new URL("projects/visit.js", import.meta.url), join(folder, "visit.js"));
  await run(folder, "npm", [
    "install",
    "--include=dev",
    "--prefer-offline",
    "--no-audit",
    "--no-fund",
    source,
  ]);
  return folder;
}

/** Listens on a free loopback port. */
export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, close: () => void server.close().closeAllConnections() };
}

/** The plainest of static servers. */
export function serve(folder) {
  return listen(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, path)).catch(() => undefined);
    const type = extname(path) === ".html" ? "text/html; charset=utf-8" : "text/javascript";
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });
}

/** Chromium, in which `school.test` is loopback but, like a school's server, not a secure origin. */
export async function launch() {
  const { chromium } = await import("@playwright/test");
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await run(root, "which", ["chromium"])).trim(),
    args: ["--host-resolver-rules=MAP school.test 127.0.0.1", "--no-proxy-server"],
  });
}

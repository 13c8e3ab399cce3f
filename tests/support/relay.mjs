// Starts a real relay, or a real Redis, on a free loopback port with a data folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = resolve(root, process.env.WENGU_BIN ?? "target/debug/wengu");

/** Only what a relay needs to find programs and download models: never a key or a setting of the user's. */
export const cleanEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|TMPDIR|XDG_CACHE_HOME|WENGU_CACHE_DIR|HF_ENDPOINT|SSL_CERT_(FILE|DIR)|(HTTPS|NO)_PROXY)$/i.test(
      name,
    ),
  ),
);

/**
 * Without a `provider`, the relay runs the real local model. With an `accessKey`, it needs credentials.
 * A `transcriber` is a second scripted provider, started with `sees: true`.
 * Rejects with the relay's own words if it refuses to start.
 */
export async function startRelay(options = {}) {
  const { provider, transcriber, protocol = "anthropic", args = [], env = {}, store, accessKey } = options;
  const dataDir = options.dataDir ?? (await mkdtemp(join(tmpdir(), "wengu-relay-")));
  const environment = {
    ...cleanEnvironment,
    WENGU_DATA_DIR: dataDir,
    WENGU_APP_DIR: process.env.WENGU_APP_DIR ?? join(root, "target/app"),
    // Tests do not need the 3 GB of the default model.
    WENGU_MODEL: "HuggingFaceTB/SmolLM2-135M-Instruct",
    // A reading call would take the step that a test has scripted for the next question.
    WENGU_READING: "false",
    ...(provider && {
      WENGU_PROVIDER: protocol,
      WENGU_BASE_URL: provider.url,
      WENGU_MODEL: "scripted",
      WENGU_API_KEY: "dummy-provider-key",
    }),
    ...(transcriber && {
      WENGU_TRANSCRIBER_PROVIDER: protocol,
      WENGU_TRANSCRIBER_BASE_URL: transcriber.url,
      WENGU_TRANSCRIBER_MODEL: "scripted",
      WENGU_TRANSCRIBER_API_KEY: "dummy-transcriber-key",
    }),
    ...(store && { WENGU_STORE: store }),
    ...(accessKey && { WENGU_ACCESS_KEY: accessKey }),
    ...env,
  };
  const relay = await startService(dataDir, /Wengu is at/, (port) => {
    const site = accessKey && { WENGU_PUBLIC_URL: `http://127.0.0.1:${port}` };
    return spawn(binary, args, { env: { WENGU_PORT: port, ...site, ...environment } });
  });
  const url = `http://127.0.0.1:${relay.port}`;
  async function ready() {
    for (;;) {
      const info = await (await fetch(`${url}/api/info`)).json();
      if (info.status.state === "ready") return info;
      if (info.status.state === "failed") throw new Error(relay.output());
      await sleep(100);
    }
  }
  return { ...relay, url, dataDir, ready };
}

/** A Redis that keeps what it acknowledged, as docs/deployment.md asks for. */
export async function startRedis({ durable = true } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "wengu-redis-"));
  const settings = ["--bind", "127.0.0.1", "--dir", folder, "--save", ""];
  if (durable) settings.push("--appendonly", "yes", "--appendfsync", "always");
  const redis = await startService(folder, /Ready to accept connections/, (port) =>
    spawn("redis-server", ["--port", port, ...settings]),
  );
  /** Sends commands, each a list of words, and returns the raw replies. */
  function send(...commands) {
    const words = (command) => command.map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`).join("");
    const socket = connect(Number(redis.port), "127.0.0.1");
    socket.write(
      [...commands, ["QUIT"]].map((command) => `*${command.length}\r\n${words(command)}`).join(""),
    );
    return text(socket);
  }
  return { ...redis, url: `redis://127.0.0.1:${redis.port}`, folder, send, flush: () => send(["FLUSHALL"]) };
}

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

async function startService(folder, readyLine, launch) {
  let child, ended, port;
  let output = "";

  async function start() {
    const from = output.length;
    const started = launch(port);
    child = started;
    running.add(started);
    ended = new Promise((resolve) => started.on("close", resolve)).then(() => running.delete(started));
    await new Promise((resolve, reject) => {
      for (const stream of [started.stdout, started.stderr]) {
        stream.setEncoding("utf8").on("data", (text) => {
          output += text;
          if (readyLine.test(output.slice(from))) resolve();
        });
      }
      started.on("error", reject);
      ended.then(() => reject(new Error(output.slice(from))));
    });
  }

  async function kill(signal = "SIGKILL") {
    child.kill(signal);
    await ended;
  }

  for (let attempt = 1; ; attempt++) {
    port = await freePort();
    try {
      await start();
      break;
    } catch (error) {
      // Another process can take the port between our finding it and the service binding it.
      if (attempt < 5 && /already in use/i.test(error.message)) continue;
      await rm(folder, { recursive: true, force: true });
      throw error;
    }
  }
  return {
    port,
    pid: () => child.pid,
    output: () => output,
    kill,
    async restart() {
      await kill("SIGTERM");
      await start();
    },
    async stop() {
      await kill("SIGTERM");
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return String(port);
}

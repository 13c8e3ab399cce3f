// The example of a chat service, as two processes that share a database.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { databases } from "./databases.mjs";
import { startModel } from "./model.mjs";
import { root } from "./support.mjs";

async function startService(env) {
  const server = spawn(process.execPath, [join(root, "examples/chat-service/server.mjs")], { env });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  const url = /http\S+/.exec(line)?.[0] ?? assert.fail(log);
  return {
    async send(user, route, body) {
      const [method, path] = route.split(" ");
      const response = await fetch(url + path, { method, headers: { "x-user": user }, body });
      const isJson = response.headers.get("content-type") === "application/json";
      const answer = await (isJson ? response.json() : response.text());
      return response.ok ? answer : response.status;
    },
    stop: () => Promise.all([exited, server.kill()]),
  };
}

for (const [name, start] of Object.entries(databases)) {
  test(`the chat service on ${name} keeps users and chats apart, and forgets on every server`, async (t) => {
    const [database, model, servers] = [await start(), await startModel(), []];
    t.after(async () => {
      await Promise.all(servers.map((server) => server.stop()));
      model.close();
      await database.stop();
    });
    const env = {
      PORT: "0",
      DATABASE: database.address,
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: "dummy",
    };
    for (const _ of [1, 2]) servers.push(await startService(env));
    const [here, there] = servers.map((server) => server.send);
    const sent = () => JSON.stringify(model.requests.at(-1).messages);

    model.script({ text: "I see." }, { text: "Take apples." });
    assert.equal(await here("1", "POST /threads/health", "I'm allergic to peanuts."), "I see.");
    assert.equal(await there("1", "POST /threads/trip", "Which snacks should I pack?"), "Take apples.");
    assert.match(sent(), /allergic to peanuts/);
    await there("2", "POST /threads/trip", "Which snacks should I pack?");
    assert.doesNotMatch(sent(), /peanuts|apples/);
    await here("1", "POST /threads/health", "Say that again.");
    assert.equal(model.requests.at(-1).messages.at(-2).content, "I see.");
    assert.equal((await here("1", "GET /search?q=apples"))[0].thread, "trip");

    const [fact] = await here("1", "GET /facts");
    await here("1", `DELETE /facts/${encodeURIComponent(fact.id)}`);
    await here("1", "POST /facts", "Travels by bicycle.");
    await there("1", "POST /threads/trip", "And for the way back?");
    assert.deepEqual([/peanuts/.test(sent()), /bicycle/.test(sent())], [false, true]);

    await there("1", "DELETE /threads/health");
    assert.deepEqual(
      (await here("1", "GET /threads")).map(({ id }) => id),
      ["trip"],
    );
    await there("1", "DELETE /me");
    assert.deepEqual([await here("1", "GET /threads"), await there("1", "GET /threads")], [[], []]);
    assert.equal((await here("2", "GET /threads/trip")).length, 2);

    model.script({ status: 400 });
    for (const [status, ...request] of [
      [502, "2", "POST /threads/trip", "Hello"],
      [401, "", "GET /threads"],
      [404, "2", "GET /nothing"],
      [404, "2", "DELETE /facts/none"],
      [400, "2", "GET /threads/%E0"],
      [400, "2", "POST /threads/trip", " "],
      [413, "2", "POST /threads/trip", "long ".repeat(10_000)],
      [413, "2", "POST /facts", "long ".repeat(20_000)],
    ]) {
      assert.equal(await here(...request), status, request[1]);
    }
  });
}

// A chat service for many users, each with many chats. It keeps nothing between requests, so any number of these
// may share one database. README.md lists the routes.

import { createServer } from "node:http";
import OpenAI from "openai";
import { Memory } from "wengu";
import { rememberStream, withMemory } from "wengu/openai";
import { storeOf } from "./database.mjs";
import { fail, Refusal, readText, routeOf } from "./http.mjs";

const { MODEL = "gpt-4.1-mini", PORT = 3000 } = process.env;
const client = new OpenAI();
const options = { system: "You are a helpful assistant.", budget: 4000, facts: true };

/** Put your own check of the session here. Until then, anyone who can reach the port can be any user. */
function userOf(request) {
  const user = request.headers["x-user"];
  if (!user) throw new Refusal(401, "Name the user in the header X-User.");
  return user;
}

async function chat({ memory, id: thread, request, response }) {
  const content = await readText(request);
  const hungUp = new AbortController();
  response.on("close", () => hungUp.abort());

  const messages = await withMemory(memory, [{ role: "user", content }], { thread });
  const stream = await client.chat.completions
    .create({ model: MODEL, messages, stream: true }, { signal: hungUp.signal })
    .catch((cause) => Promise.reject(new Refusal(502, "The model did not answer.", { cause })));
  response.setHeader("content-type", "text/plain; charset=utf-8");
  for await (const { choices } of rememberStream(memory, stream, { thread })) {
    response.write(choices[0]?.delta?.content ?? "");
  }
}

async function facts({ memory }) {
  const units = await memory.units();
  return units
    .filter(({ type, status }) => type === "user_profile" && status === "active")
    .map(({ id, summary }) => ({ id, summary }));
}

/** What a route returns is sent as JSON. */
const routes = {
  "POST /threads/:id": chat,
  "GET /threads": ({ memory }) => memory.threads(),
  "GET /threads/:id": ({ memory, id }) => memory.turns({ thread: id }),
  "DELETE /threads/:id": async ({ memory, id }) => void (await memory.deleteThread(id)),
  "GET /facts": facts,
  "POST /facts": async ({ memory, request }) => void (await memory.remember(await readText(request))),
  "DELETE /facts/:id": async ({ memory, id }) => void (await memory.forget({ id })),
  "GET /search": ({ memory, query }) => memory.recall(query.get("q") ?? ""),
  "DELETE /me": ({ storage }) => storage.delete(),
};

async function serve(request, response) {
  const storage = storeOf(userOf(request));
  const { route, id, query } = routeOf(routes, request);
  const memory = await Memory.open({ ...options, storage });
  const result = await route({ memory, storage, id, query, request, response }).finally(() => memory.close());
  if (result === undefined) response.end();
  else response.setHeader("content-type", "application/json").end(JSON.stringify(result));
}

const server = createServer((request, response) => {
  serve(request, response).catch((error) => fail(response, error));
});
server.listen(PORT, "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${server.address().port}`));

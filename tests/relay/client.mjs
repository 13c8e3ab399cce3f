// A plain HTTP client of the relay, shared by these tests.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const ACCESS_KEY = "dummy-access-key";
export const question = (content = "Hello") => ({ messages: [{ role: "user", content }] });
export const syncKey = () => ({ "x-sync-key": randomBytes(16).toString("hex") });

/** `send("PUT /api/class", body, headers)` gives `{ status, headers, body, code, detail }`. */
export function client(relay, token, always = {}) {
  const open = (route, body, headers, signal) => {
    const [method, path] = route.split(" ");
    const all = { ...(token && { authorization: `Bearer ${token}` }), ...always, ...headers };
    const text = typeof body === "string" ? body : JSON.stringify(body);
    return fetch(relay.url + path, { method, headers: all, body: text, signal });
  };
  async function send(route, body, headers) {
    const response = await open(route, body, headers);
    const json = response.status === 204 ? undefined : await response.json();
    const { code, detail } = json?.error ?? {};
    return { status: response.status, headers: response.headers, body: json, code, detail };
  }
  /** The body of a call that must succeed. */
  send.ok = async (...call) => {
    const { status, body } = await send(...call);
    assert.ok(status < 300, `${call[0]} gave ${status} ${JSON.stringify(body)}`);
    return body;
  };
  send.refused = async (expected, ...call) => {
    const answer = await send(...call);
    assert.equal(`${answer.status} ${answer.code}`, expected, call[0]);
    return answer;
  };
  /** The events of a streamed reply, as they arrive. */
  send.stream = async function* (body = question(), signal = undefined) {
    const response = await open("POST /v1/messages", { ...body, stream: true }, {}, signal);
    assert.equal(response.headers.get("content-type"), "text/event-stream");
    let pending = "";
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const frames = (pending + text).split("\n\n");
      pending = frames.pop();
      for (const frame of frames) {
        const [, name, data] = frame.match(/^event: (.+)\ndata: (.+)$/);
        assert.equal(JSON.parse(data).type, name);
        if (name !== "ping") yield JSON.parse(data);
      }
    }
  };
  send.token = token;
  return send;
}

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return Object.assign(all, { text: all.map((event) => event.delta?.text ?? "").join("") });
}

/** Reads a stream as far as its first text, and leaves it open. */
export async function firstText(events) {
  for (;;) {
    const { value } = await events.next();
    if (value.delta?.text) return value.delta.text;
  }
}

/** For what fetch hides or forbids: the Host header, encodings and unnormalised paths. */
export async function raw(relay, path, headers = {}) {
  const [response] = await once(request(relay.url, { path, headers, agent: false }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

const SPACES = Buffer.alloc(1 << 20, " ");

/**
 * Sends a request's head and `sent` of its body's `length` bytes, and reads only the start of the answer.
 * `answer` is its status, with its finest code if it is a refusal.
 */
export function stall(relay, { token }, route, headers = {}, length = 0, sent = 0) {
  const socket = connect(Number(relay.port), "127.0.0.1").unref();
  const all = { host: "127.0.0.1", authorization: `Bearer ${token}`, "content-length": length, ...headers };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.on("error", () => {}).write(`${route} HTTP/1.1\r\n${lines.join("")}\r\n`);
  for (let left = sent; left > 0; left -= SPACES.length) socket.write(SPACES.subarray(0, left));
  const answer = new Promise((resolve) => {
    socket.once("data", (start) => {
      socket.pause();
      const field = (name) => String(start).match(`"${name}":"(\\w+)"`)?.[1];
      resolve([String(start).split(" ")[1], field("detail") ?? field("code")].join(" ").trim());
    });
  });
  return { socket, answer };
}

/** Quotas renew at midnight UTC, which must not fall inside a test. */
export async function awayFromMidnight() {
  const left = 86_400_000 - (Date.now() % 86_400_000);
  if (left < 30_000) await sleep(left + 100);
}

/** A member's sync space, to which `push` adds a record of so many bytes. */
export async function newSpace(relay, member, key = syncKey()) {
  const device = client(relay, member.token, key);
  const { token } = await device.ok("GET /api/sync");
  const record = (bytes) => ({ id: randomBytes(8).toString("hex"), seq: 0, data: "x".repeat(bytes) });
  const call = (bytes) => ["POST /api/sync", { after: token, records: [record(bytes)] }];
  return {
    device,
    key,
    token,
    push: (bytes) => device.ok(...call(bytes)),
    tryPush: (bytes) => device(...call(bytes)),
  };
}

export async function until(condition) {
  for (;;) {
    const value = await condition();
    if (value) return value;
    await sleep(25);
  }
}

/** A new class: its teacher's client, and a way for students to join. */
export async function newClass(relay, settings = { course: "大学物理" }) {
  const made = await client(relay, ACCESS_KEY).ok("POST /api/classes", settings);
  async function join(nickname, code = made.class.code) {
    const joined = await client(relay).ok("POST /api/join", { code, nickname });
    return Object.assign(client(relay, joined.token), { id: joined.class.student.id });
  }
  return { ...made.class, teacher: client(relay, made.token), join };
}

// A scripted model server on loopback. It speaks Anthropic's protocol and OpenAI's, and records what it is asked.
//
// Each call takes the next step from `script(...)`, or else from `reply`. A step is the reply's text, or:
//   { text | chunks, thinking, stop, usage }   a reply, in Anthropic's terms whichever protocol asks
//   { split, crlf }                            sent a byte at a time; with CRLF line ends
//   { wait }                                   a promise to await before sending anything
//   { hold, rest }                             a promise to await after the text, and the text that follows it
//   { linger }                                 a promise to await between the end event and the response's end
//   { cut } or { error }                       no end event; an error event of this type instead
//   { status, message, headers, body }         an HTTP error
//   { events }                                 the stream's events, exactly as given
//   { tooLong }                                the protocol's own refusal of a long prompt
//
// A request's `pictures` are its `{ mediaType, data, message }` in order, `message` being an index into `messages`.
// The model says that it sees only with `sees: true`. If `pages` hide that, the relay tests it with a picture: that call
// goes to `probes`, not to `requests`, and takes the step `probe`, not one from the script.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A promise and the function that fulfils it, for `wait` and `hold`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}

export async function startProvider(options = {}) {
  const { window = 200_000, reply = "OK.", pages = {}, sees = false } = options;
  const { probe = sees ? "7392" : "I see no picture." } = options;
  const steps = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  const model = {
    id: "scripted",
    max_input_tokens: window,
    capabilities: { image_input: { supported: sees } },
  };
  const documents = { "/v1/models": { data: [model] }, ...pages };

  function nextStep(request) {
    if (request.pictures.length > 0 && request.text.includes("What number is written in this picture?")) {
      provider.probes.push(request);
      return probe;
    }
    provider.requests.push(request);
    arrivals.emit("request");
    return steps.shift() ?? provider.reply;
  }

  async function answer(incoming, response) {
    if (incoming.method === "GET") {
      const page = documents[incoming.url] ?? 404;
      return typeof page === "number" ? send(response, page, {}) : send(response, 200, page);
    }
    const protocol = incoming.url.includes("/chat/completions") ? "openai" : "anthropic";
    const request = describe(protocol, incoming, await json(incoming), response);
    if (incoming.url.endsWith("/count_tokens")) {
      provider.counts.push(request);
      return send(response, 200, { input_tokens: count(request.text) });
    }
    const next = nextStep(request);
    const chosen = typeof next === "function" ? await next(request) : next;
    const step = typeof chosen === "string" ? { text: chosen } : chosen;
    await step.wait;
    if (step.tooLong) return send(response, 400, PROTOCOLS[protocol].tooLong(window));
    if (step.status) {
      const error = {
        type: ERROR_TYPES[step.status] ?? "api_error",
        message: step.message ?? "Scripted failure",
      };
      return send(response, step.status, step.body ?? { type: "error", error }, step.headers);
    }
    await stream(response, request, step);
  }

  const server = createServer((incoming, response) =>
    answer(incoming, response).catch((error) => response.destroy(error)),
  );
  server.keepAliveTimeout = 0;
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening");

  const provider = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    counts: [],
    probes: [],
    pages: documents,
    reply,
    script: (...more) => void steps.push(...more),
    async request(index) {
      while (provider.requests.length <= index) await once(arrivals, "request");
      return provider.requests[index];
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  return provider;
}

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const count = (text) => Math.ceil(Buffer.byteLength(text) / 4);
const textOf = (content = "") =>
  typeof content === "string" ? content : content.map((block) => block.text).join("");

/** The picture in a block, if it has the form that the protocol documents. */
function pictureIn(protocol, block) {
  if (protocol === "anthropic" && block.type === "image" && block.source.type === "base64") {
    return [{ mediaType: block.source.media_type, data: block.source.data }];
  }
  if (protocol === "openai" && block.type === "image_url") {
    const [, mediaType, data] = block.image_url.url.match(/^data:(.+?);base64,(.+)$/);
    return [{ mediaType, data }];
  }
  return [];
}

function describe(protocol, incoming, body, response) {
  const all = body.messages.map(({ role, content }) => ({ role, content: textOf(content) }));
  const system = textOf(body.system ?? all.find(({ role }) => role === "system")?.content);
  const messages = all.filter(({ role }) => role !== "system");
  const text = [system, ...messages.map(({ content }) => content)].join("\n");
  const pictures = body.messages
    .filter(({ role }) => role !== "system")
    .flatMap(({ content }, message) =>
      (Array.isArray(content) ? content : [])
        .flatMap((block) => pictureIn(protocol, block))
        .map((picture) => ({ ...picture, message })),
    );
  const closed = new Promise((resolve) =>
    response.on("close", () => resolve(response.writableEnded ? "finished" : "cancelled")),
  );
  const { url: path, headers } = incoming;
  return { protocol, path, headers, body, system, messages, pictures, text, closed };
}

function send(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

async function stream(response, request, step) {
  const protocol = PROTOCOLS[request.protocol];
  const chunks = step.chunks ?? (step.text ? [step.text] : []);
  const output_tokens = count(chunks.join("") + (step.rest ?? ""));
  const usage = { input_tokens: count(request.text), output_tokens, ...step.usage };
  const index = step.thinking ? 1 : 0;

  async function write(events) {
    const text = events.map(protocol.frame).join("");
    const bytes = Buffer.from(step.crlf ? text.replaceAll("\n", "\r\n") : text);
    for (const piece of step.split ? Array.from(bytes, (byte) => Buffer.of(byte)) : [bytes]) {
      await Promise.race([new Promise((resolve) => response.write(piece, resolve)), request.closed]);
    }
  }

  response.writeHead(200, { "content-type": "text/event-stream" });
  if (step.events) return write(step.events).then(() => response.end());
  await write([
    ...protocol.start(usage, step.thinking, index),
    ...chunks.map((text) => protocol.text(text, index)),
  ]);
  await step.hold;
  if (step.rest) await write([protocol.text(step.rest, index)]);
  if (step.error) await write([{ type: "error", error: { type: step.error, message: "Scripted failure" } }]);
  else if (!step.cut) await write(protocol.end(step.stop ?? "end_turn", usage, index));
  await step.linger;
  response.end();
}

const choice = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

const PROTOCOLS = {
  anthropic: {
    frame: (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    start: (usage, thinking, index) => [
      {
        type: "message_start",
        message: { role: "assistant", content: [], usage: { ...usage, output_tokens: 1 } },
      },
      ...(thinking
        ? [
            { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
            { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking } },
            { type: "content_block_stop", index: 0 },
          ]
        : []),
      { type: "content_block_start", index, content_block: { type: "text", text: "" } },
      { type: "ping" },
    ],
    text: (text, index) => ({ type: "content_block_delta", index, delta: { type: "text_delta", text } }),
    end: (stop_reason, { output_tokens }, index) => [
      { type: "content_block_stop", index },
      { type: "message_delta", delta: { stop_reason }, usage: { input_tokens: null, output_tokens } },
      { type: "message_stop" },
    ],
    tooLong: (window) => ({
      type: "error",
      error: {
        type: "invalid_request_error",
        message: `prompt is too long: ${window + 1} tokens > ${window} maximum`,
      },
    }),
  },
  openai: {
    frame: (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
    start: (_usage, thinking) => [choice({ role: "assistant", content: "", reasoning_content: thinking })],
    text: (content) => choice({ content }),
    end(stop, usage) {
      const cached_tokens = usage.cache_read_input_tokens ?? 0;
      const prompt_tokens = usage.input_tokens + cached_tokens + (usage.cache_creation_input_tokens ?? 0);
      return [
        choice({}, { max_tokens: "length", refusal: "content_filter" }[stop] ?? "stop"),
        {
          choices: [],
          usage: {
            prompt_tokens,
            completion_tokens: usage.output_tokens,
            prompt_tokens_details: { cached_tokens },
          },
        },
        "[DONE]",
      ];
    },
    tooLong: (window) => ({
      error: {
        code: "context_length_exceeded",
        message: `This model's maximum context length is ${window} tokens. However, your messages resulted in ${window + 1} tokens.`,
      },
    }),
  },
};

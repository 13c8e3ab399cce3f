// What a web framework would do: routes, bodies and errors.

const BODY_BYTES = 2 ** 16;
/** The memory's errors that are the caller's fault. */
const STATUSES = { invalid_argument: 400, not_found: 404, too_large: 413, budget_too_small: 413 };

export class Refusal extends Error {
  constructor(status, message, options) {
    super(message, options);
    this.status = status;
  }
}

export function routeOf(routes, request) {
  const [, name, id, query] = /^\/(\w+)(?:\/([^/?]+))?(?:\?(.*))?$/.exec(request.url) ?? [];
  const route = routes[`${request.method} /${name}${id ? "/:id" : ""}`];
  if (!route) throw new Refusal(404, "There is no such route.");
  try {
    return { route, id: id && decodeURIComponent(id), query: new URLSearchParams(query) };
  } catch {
    throw new Refusal(400, "The address is not well encoded.");
  }
}

export async function readText(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= BODY_BYTES) chunks.push(chunk);
  }
  if (size > BODY_BYTES) throw new Refusal(413, `The text is longer than ${BODY_BYTES} bytes.`);
  const text = Buffer.concat(chunks).toString().trim();
  if (!text) throw new Refusal(400, "Send some text as the body.");
  return text;
}

export function fail(response, error) {
  const status = error instanceof Refusal ? error.status : (STATUSES[error.code] ?? 500);
  if (status >= 500) console.error(error);
  // A reply that broke off must not look whole.
  if (response.headersSent) response.destroy();
  else response.writeHead(status).end(`${status === 500 ? "The server failed." : error.message}\n`);
}

// A stand-in for Hugging Face that serves the given files, with ranges, and refuses all others.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const DEFAULT_FOLDER = "Qwen/Qwen3-VL-4B-Instruct-GGUF/resolve/main";
/** Where the relay looks for its default model. */
export const DEFAULT_FILES = {
  model: `${DEFAULT_FOLDER}/Qwen3VL-4B-Instruct-Q4_K_M.gguf`,
  projector: `${DEFAULT_FOLDER}/mmproj-Qwen3VL-4B-Instruct-Q8_0.gguf`,
};

/** With `linked`, it redirects as the real hub does for a large file, to a server that gives no ETag. */
export async function startHub(files, { linked = false } = {}) {
  const requests = [];
  let cut, substitute;
  const server = createServer(async ({ url, headers }, response) => {
    const file = files[url.slice(1).replace(/^storage\//, "")];
    if (file && linked && !url.startsWith("/storage/")) {
      const hash = createHash("sha256").update(file).digest("hex");
      const link = { location: `/storage${url}`, "x-linked-etag": `"${hash}"`, "x-linked-size": file.length };
      return response.writeHead(302, link).end();
    }
    requests.push({ url, range: headers.range });
    if (!file) return response.writeHead(403).end();
    const [when, other] = [cut, substitute];
    [cut, substitute] = [];
    if (other) return response.writeHead(200, { "content-type": other.type }).end(other.body);
    const resumes = headers["if-range"] === (linked ? undefined : '"v1"');
    const from = resumes ? Number(headers.range?.match(/\d+/) ?? 0) : 0;
    response.writeHead(from ? 206 : 200, {
      "content-length": file.length - from,
      ...(!linked && { etag: '"v1"' }),
      ...(from && { "content-range": `bytes ${from}-${file.length - 1}/${file.length}` }),
    });
    if (!when) return response.end(file.subarray(from));
    response.write(file.subarray(from, file.length >> 1));
    await when;
    response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** The next download stalls halfway, and breaks when the promise is fulfilled. */
    cutHalfway: (when) => (cut = when),
    /** The next download brings this instead, as it would through a school's filter. */
    substitute: (body, type = "application/octet-stream") => (substitute = { body, type }),
    close: () => server.close().closeAllConnections(),
  };
}

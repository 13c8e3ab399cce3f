// A stand-in for Hugging Face that serves the given files, with ranges, and refuses all others.
import { once } from "node:events";
import { createServer } from "node:http";

const DEFAULT_FOLDER = "Qwen/Qwen3-VL-4B-Instruct-GGUF/resolve/main";
/** Where the relay looks for its default model. */
export const DEFAULT_FILES = {
  model: `${DEFAULT_FOLDER}/Qwen3VL-4B-Instruct-Q4_K_M.gguf`,
  projector: `${DEFAULT_FOLDER}/mmproj-Qwen3VL-4B-Instruct-Q8_0.gguf`,
};

export async function startHub(files) {
  const requests = [];
  let cut;
  const server = createServer(async ({ url, headers }, response) => {
    requests.push({ url, range: headers.range });
    const file = files[url.slice(1)];
    if (!file) return response.writeHead(403).end();
    const from = headers["if-range"] === '"v1"' ? Number(headers.range.match(/\d+/)) : 0;
    response.writeHead(from ? 206 : 200, { etag: '"v1"', "content-length": file.length - from });
    const when = cut;
    cut = undefined;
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
    close: () => server.close().closeAllConnections(),
  };
}

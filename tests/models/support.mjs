import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
export const START = Date.UTC(2026, 2, 2, 9);

export async function download(relay, path) {
  const response = await fetch(relay.url + path);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The path of a file from Hugging Face, which is downloaded once to where the relay keeps its models. */
async function fromHub(repository, file) {
  const { HF_ENDPOINT = "https://huggingface.co", XDG_CACHE_HOME = join(homedir(), ".cache") } = process.env;
  const path = join(process.env.WENGU_CACHE_DIR ?? join(XDG_CACHE_HOME, "wengu"), "models", repository, file);
  if (existsSync(path)) return path;
  const bytes = await download({ url: HF_ENDPOINT }, `/${repository}/resolve/main/${file}`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.${process.pid}`, bytes);
  await rename(`${path}.${process.pid}`, path);
  return path;
}

export const MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

export const multilingualFiles = async () => ({
  model: await fromHub(MULTILINGUAL, "onnx/model_quint8_avx2.onnx"),
  tokenizer: await fromHub(MULTILINGUAL, "tokenizer.json"),
});

export async function post(relay, path, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(relay.url + path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

/** Alternating turns, the student first, half a minute apart. */
export const chat = (texts, start = START) =>
  texts.map((content, i) => ({
    role: i % 2 ? "assistant" : "user",
    content,
    time: start + (i * MINUTE) / 2,
  }));

export const textOf = ({ system, messages }) => [system, ...messages.map((m) => m.content)].join("\n");

/** Small talk about school, none of it to do with what the tests ask. */
export const FILLER = [
  "Why do leaves turn yellow in autumn?",
  "Chlorophyll breaks down, which uncovers pigments that were there all summer.",
  "Who built the first printing press in Europe?",
  "Gutenberg did, in Mainz, using metal type and an oil-based ink.",
  "How does a bill become law?",
  "It is debated, amended and voted on in each chamber, and then signed.",
  "What makes a poem a sonnet?",
  "Fourteen lines, a fixed rhyme scheme, and usually a turn in the argument.",
  "Where do most earthquakes happen?",
  "Along plate boundaries, especially around the rim of the Pacific.",
  "Why is the sea salty?",
  "Rivers carry dissolved minerals into it, and evaporation leaves them behind.",
  "How do I factor a quadratic?",
  "Look for a pair of numbers whose product and sum match its coefficients.",
  "What does a mitochondrion do?",
  "It releases energy from sugar in a form that the cell can spend.",
  "Why did Rome split its empire?",
  "It had grown too large to defend and govern from a single capital.",
  "How do vaccines work?",
  "They show the immune system a harmless sample so that it learns the shape.",
];

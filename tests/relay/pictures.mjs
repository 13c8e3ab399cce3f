// Pictures for these tests, and a relay in front of a scripted model.
import { readFileSync } from "node:fs";
import { startProvider } from "../support/provider.mjs";
import { startRelay } from "../support/relay.mjs";
import { client } from "./client.mjs";

const picture = (mediaType, bytes) => ({ mediaType, data: Buffer.from(bytes, "latin1").toString("base64") });

/** "A train travels 120 km in 3 hours. What is its average speed?" */
export const PNG = picture("image/png", readFileSync(new URL("fixtures/problem.png", import.meta.url)));
// The relay reads only how a file begins.
export const JPEG = picture("image/jpeg", "\xff\xd8\xff\xe0\0\x10JFIF\0");
export const WEBP = picture("image/webp", "RIFF\x1a\0\0\0WEBPVP8L");
export const GIF = picture("image/gif", "GIF89a\x01\0\x01\0");

export const text = (text) => ({ type: "text", text });
export const image = ({ mediaType, data }) => ({
  type: "image",
  source: { type: "base64", media_type: mediaType, data },
});

/** Both last for one test. */
export async function relayTo(t, model, options = {}) {
  const provider = await startProvider(model);
  t.after(provider.close);
  const relay = await startRelay({ provider, ...options });
  t.after(relay.stop);
  return { provider, relay, send: client(relay, options.accessKey) };
}

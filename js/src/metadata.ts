// The engine keeps and compares tags. Metadata is one tag for each member of its JSON: `"plan":"pro"`.

import * as check from "./check.js";
import type { Metadata } from "./types.js";
import type { Engine } from "./wasm/engine.js";

const METADATA_BYTES = 2 ** 16;

export function toTags(metadata: Metadata | undefined): string[] {
  const members = Object.entries(check.object("metadata", metadata ?? {}));
  const tags = members.flatMap(([key, value]) => (value === undefined ? [] : toTag(key, value)));
  check.total("metadata", tags, METADATA_BYTES);
  return tags;
}

function toTag(key: string, value: unknown): string {
  let json: string | undefined;
  try {
    json = JSON.stringify(value, withSortedKeys);
  } catch {
    // It is circular, or has a bigint.
  }
  if (json === undefined) throw check.invalid(`metadata.${key.slice(0, 40)}`, "a JSON value", value);
  return `${JSON.stringify(key)}:${json}`;
}

/** So that equal objects make equal tags. */
function withSortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Gives each item the metadata of the record that its `field` names, if that has any. */
export function withMetadata<Field extends string, T extends Record<Field, string> & { metadata?: Metadata }>(
  engine: Engine,
  items: T[],
  field: Field,
): T[] {
  for (const item of items) {
    const members = engine.tags(item[field]);
    try {
      if (members) item.metadata = JSON.parse(`{${members}}`);
    } catch {
      // An export of the Rust library's may have tags of any form.
    }
  }
  return items;
}

// Photos lie outside the records, so that opening a memory does not read them. A setting has the key of each
// turn's. That key is random, since one store may hold many users' photos, and turns' ids may be the caller's.

import * as check from "./check.js";
import { storing, WenguError } from "./error.js";
import type { PhotoStore, Turn } from "./types.js";
import type { Engine } from "./wasm/engine.js";

/** Of all the photos of one turn, as URLs. */
const PHOTOS_BYTES = 64 * 2 ** 20;

const settingOf = (turn: string) => `wengu.images/${turn.slice(0, 256).toWellFormed()}`;

export class Photos {
  readonly #store: PhotoStore | undefined;
  /** The keys of forgotten photos that are still in the store. */
  readonly #doomed = new Set<string>();

  constructor(store: PhotoStore | undefined) {
    this.#store = check.optional(store, (store) => check.object("photos", store));
    for (const method of store ? (["get", "set", "delete"] as const) : []) {
      check.callback(`photos.${method}`, store?.[method]);
    }
  }

  get areKept(): boolean {
    return this.#store !== undefined;
  }

  /** A turn's photos as they will be stored, if it has any. */
  pack(photos: readonly string[] | undefined): string | undefined {
    const urls = check.list("photos", photos ?? []).map((url) => check.text("a photo", url, PHOTOS_BYTES));
    if (urls.length === 0) return undefined;
    if (!this.#store) throw new WenguError("invalid_argument", "to keep photos, give Memory.open `photos`");
    check.total("the photos of one turn", urls, PHOTOS_BYTES);
    return JSON.stringify(urls);
  }

  /** Stores the photos of a turn that has been added, unless it has some. */
  async keep(engine: Engine, turn: string, packed: string, at: [number, number]): Promise<void> {
    if (engine.setting(settingOf(turn))) return;
    const key = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    await storing("keep a photo", () => this.#store?.set(key, packed));
    engine.set(settingOf(turn), key, ...at);
  }

  async of(engine: Engine, id: string): Promise<string[]> {
    const key = engine.setting(settingOf(id));
    const [turn]: Turn[] = key ? JSON.parse(engine.turn(id)) : [];
    if (!key || !turn || turn.erased) return [];
    return storing("read a photo", async () => JSON.parse((await this.#store?.get(key)) ?? "[]"));
  }

  /** A photo may show whatever its turn said, so it goes when any of that is forgotten. */
  condemn(engine: Engine, erased: readonly string[]): void {
    for (const key of erased.map((turn) => engine.setting(settingOf(turn)))) if (key) this.#doomed.add(key);
  }

  /** Deletes what was condemned, including what an earlier try could not. */
  async sweep(): Promise<void> {
    for (const key of this.#doomed) {
      await storing("delete a photo", () => this.#store?.delete(key));
      this.#doomed.delete(key);
    }
  }
}

// What lies between a Memory's methods and the engine: one queue, so that calls run in the order they
// were made, and the steps that follow every write.

import * as check from "./check.js";
import { fromEngine, WenguError } from "./error.js";
import { withMetadata } from "./metadata.js";
import type { Photos } from "./photos.js";
import type { Backend } from "./storage.js";
import type { Change, Events } from "./types.js";
import type { Engine } from "./wasm/engine.js";
import type { Zone } from "./zone.js";

/** A change as the engine tells it, with the records that it erased from. */
type Outline = Change & { changed: boolean; erased: string[] };
type Listeners = { [Name in keyof Events]: Set<(event: Events[Name]) => void> };

export class Host {
  readonly #backend: Backend;
  readonly #photos: Photos;
  readonly #zone: Zone;
  readonly #listeners: Listeners = { change: new Set(), error: new Set() };
  #last: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(backend: Backend, photos: Photos, zone: Zone) {
    this.#photos = photos;
    this.#backend = backend;
    this.#zone = zone;
  }

  /** Runs `work` once the calls before it are over. */
  read<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    if (this.#closing) return Promise.reject(new WenguError("closed", "this memory is closed"));
    const result = this.#last
      .then(() => work(this.#backend.engine))
      .catch((error) => {
        throw fromEngine(error);
      });
    this.#last = result.catch(() => {});
    return result;
  }

  /** Like `read`, for work that outlines a change: it is stored, then announced. `besides` is stored with it. */
  write(
    work: (engine: Engine) => string | Promise<string>,
    besides?: (engine: Engine, change: Change) => Promise<void>,
  ): Promise<Change> {
    return this.read(async (engine) => {
      const { changed, erased, ...change }: Outline = JSON.parse(await work(engine));
      withMetadata(engine, change.units, "turn");
      this.#photos.condemn(engine, erased);
      try {
        await (besides ? besides(engine, change).finally(this.#save) : this.#save());
      } finally {
        // The memory has changed even if the store is full, and views must show it.
        if (changed) this.#emit("change", change);
      }
      return change;
    });
  }

  load(): Promise<void> {
    return this.read(() => this.#backend.load(this));
  }

  refresh(): Promise<Change> {
    return this.write(() => this.#backend.refresh());
  }

  flush(): Promise<void> {
    return this.read(this.#save);
  }

  close(): Promise<void> {
    this.#closing ??= this.read(() => this.#backend.close());
    return this.#closing;
  }

  readonly #save = async (): Promise<void> => {
    await this.#backend.save();
    await this.#photos.sweep();
  };

  /** A time, or the present, with its offset in the memory's zone. */
  at(time: number = Date.now()): [ms: number, offset: number] {
    return [time, this.#zone(time)];
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    check.oneOf("the event's name", name, ["change", "error"]);
    this.#listeners[name].add(check.callback("listener", listener));
    return () => void this.#listeners[name].delete(listener);
  }

  /** Announces a failure that no caller is waiting for. */
  report(error: unknown): void {
    if (!this.#closing) this.#emit("error", fromEngine(error));
  }

  #emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of [...this.#listeners[name]]) {
      try {
        listener(event);
      } catch (error) {
        console.error(`A "${name}" listener of a Wengu memory threw`, error);
      }
    }
  }
}

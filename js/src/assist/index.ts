// The optional work that a model does for a memory.

import type { Host } from "../host.js";
import type { Change } from "../types.js";
import type { Engine } from "../wasm/engine.js";

export type AssistOptions = Record<never, never>;

export class Assistant {
  /** @internal */
  constructor(_host: Host, _options: AssistOptions) {}

  /** @internal */
  header(system: string): string {
    return system;
  }

  /** @internal */
  accept<T extends { role: string; content: string; id?: string | undefined }>(turn: T): T {
    return turn;
  }

  /** @internal */
  prepare(_engine: Engine, _question: string | undefined, _now: number): Promise<void> | undefined {
    return undefined;
  }

  /** @internal */
  changed(_change: Change): void {}

  /** @internal */
  close(): void {}
}

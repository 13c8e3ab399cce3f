/** The kinds of failure. They stay the same between versions; messages may not. */
export type ErrorCode =
  | "invalid_argument"
  | "too_large"
  | "budget_too_small"
  | "not_found"
  | "damaged"
  | "newer_format"
  | "counter_failed"
  | "model_failed"
  | "closed"
  | "deleted"
  | "quota_exceeded"
  | "storage_unavailable"
  | "storage_failed"
  | "load_failed"
  | "internal";

/** Every error that Wengu throws. */
export class WenguError extends Error {
  override readonly name = "WenguError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** @internal Wraps what someone else's code threw. */
export function wrap(code: ErrorCode, what: string, cause: unknown): WenguError {
  const detail = cause instanceof Error ? cause.message : typeof cause === "string" ? cause : typeof cause;
  return new WenguError(code, `${what}: ${detail}`, { cause });
}

const warned = new Set<string>();
const MOST_WARNINGS = 100;

/** @internal Tells the developer, once, of something that is likely a mistake but fails no call. */
export function warn(message: string): void {
  if (warned.has(message) || warned.size === MOST_WARNINGS) return;
  warned.add(message);
  console.warn(`wengu: ${message}`);
}

/** @internal */
export const deleted = () => new WenguError("deleted", "this memory was deleted from its store");

/** @internal Runs a call to the caller's store. One that knows its own error keeps it. */
export async function storing<T>(what: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof WenguError) throw error;
    throw wrap("storage_failed", `the store could not ${what}`, error);
  }
}

/** @internal The engine throws plain errors that carry a code. Anything else is a bug of ours. */
export function fromEngine(error: unknown): WenguError {
  if (error instanceof WenguError) return error;
  if (error instanceof Error && "code" in error) {
    const code = error.code as ErrorCode;
    return "cause" in error ? wrap(code, error.message, error.cause) : new WenguError(code, error.message);
  }
  return wrap("internal", "the engine failed", error);
}

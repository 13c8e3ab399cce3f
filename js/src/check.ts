// Arguments are checked before they reach the wasm, whose glue would coerce or trap on a wrong type.

import { WenguError, warn } from "./error.js";

/** The last millisecond of the year 9999, after which a date has no `YYYY-MM-DD`. */
const LAST_TIME = 253_402_300_799_999;
const FIRST_TIME = -62_135_596_800_000;
/** Names, ids and the like. */
const NAME_LENGTH = 1024;

export function invalid(name: string, wanted: string, value: unknown): WenguError {
  const plain = value == null || typeof value === "number" || typeof value === "boolean";
  const got = typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : plain ? value : typeof value;
  return new WenguError("invalid_argument", `${name} must be ${wanted} (got ${got})`);
}

/**
 * A string, with any lone surrogate replaced by U+FFFD. The engine has the last word on size; refusing
 * here what it surely would saves copying it into wasm memory, which never shrinks.
 */
export function text(name: string, value: unknown, maxBytes: number): string {
  if (typeof value !== "string") throw invalid(name, "a string", value);
  if (value.length > maxBytes) throw tooLarge(name, maxBytes);
  return value.toWellFormed();
}

/** Refuses texts that are each within their limit, but not together. */
export function total(name: string, texts: readonly string[], maxBytes: number): void {
  if (texts.reduce((sum, text) => sum + text.length, 0) > maxBytes) throw tooLarge(name, maxBytes);
}

function tooLarge(name: string, maxBytes: number): WenguError {
  return new WenguError("too_large", `${name} is longer than the limit of ${maxBytes} bytes`);
}

export function name(what: string, value: unknown): string {
  if (value === "") throw invalid(what, "a string that is not empty", value);
  return text(what, value, NAME_LENGTH);
}

/** A size or a position. Anything beyond 32 bits, such as `Infinity`, means "no limit". */
export function count(name: string, value: unknown): number {
  if (typeof value !== "number" || !(value >= 0)) throw invalid(name, "a number, zero or more", value);
  return Math.min(Math.floor(value), 2 ** 31 - 1);
}

export function time(name: string, value: unknown): number {
  const ms = value instanceof Date ? value.getTime() : value;
  if (typeof ms !== "number" || !(ms >= FIRST_TIME && ms <= LAST_TIME)) {
    throw invalid(name, "a Date or epoch milliseconds, in the years 1 to 9999", ms);
  }
  return Math.floor(ms);
}

export function flag(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw invalid(name, "true or false", value);
  return value;
}

export function object<T>(name: string, value: T): T & object {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw invalid(name, "an object", value);
  }
  return value;
}

/** A copy of an array, with its holes filled so that they are checked too. */
export function list<T>(name: string, value: readonly T[]): T[] {
  if (!Array.isArray(value)) throw invalid(name, "an array", value);
  return Array.from(value);
}

export function callback<T>(name: string, value: T): T {
  if (typeof value !== "function") throw invalid(name, "a function", value);
  return value;
}

export function oneOf<const T>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw invalid(name, `one of ${choices.map((choice) => JSON.stringify(choice)).join(", ")}`, value);
}

/** The names of an options object, all of them, so that the compiler notices a new one. */
export type Known<T> = { [Name in keyof Required<T>]: true };

/** An options object, which may be left out. An option that `where` does not have draws a warning. */
export function options<T extends object>(where: string, given: T | undefined, known: Known<T>): Partial<T> {
  const checked: Partial<T> = object("options", given ?? {});
  for (const name of Object.keys(checked).filter((name) => !Object.hasOwn(known, name))) {
    const names = Object.keys(known).join(", ") || "none";
    warn(`${where} has no option ${JSON.stringify(name.slice(0, 40))}, and ignores it. It has: ${names}.`);
  }
  return checked;
}

export function optional<T, U>(value: T | undefined, read: (value: T) => U): U | undefined {
  return value == null ? undefined : read(value);
}

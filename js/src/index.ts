export type * from "./assist/index.js";
export { type ErrorCode, WenguError } from "./error.js";
export { Memory } from "./memory.js";
export type * from "./types.js";

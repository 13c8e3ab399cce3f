// What wasm-bindgen makes of `modules/worker`. `bundle.mjs` gives it this name.

declare module "wengu-worker" {
  export function initSync(options: { module: WebAssembly.Module }): void;

  export class CourseWorker {
    constructor(browser: object);
    take(order: string, parameters: string): void;
  }
}

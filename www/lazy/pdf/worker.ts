// The worker of pdf.js. If no worker can be started, pdf.js imports this for its export instead.

import { supplyWhatIsMissing } from "./polyfills.ts";

// @ts-expect-error: the package declares no types for its worker.
export { WorkerMessageHandler } from "pdfjs-dist/legacy/build/pdf.worker.mjs";

supplyWhatIsMissing();

/** Why a file cannot be read. The app has a sentence for each code. */
export class Refusal extends Error {
  constructor(readonly code: "damaged" | "inflates" | "password" | "too_large") {
    super(code);
  }
}

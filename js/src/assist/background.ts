/** Work that is done a step at a time, off the memory's queue, whenever there may be some. */
export class Background {
  readonly #step: () => Promise<boolean>;
  readonly #report: (error: unknown) => void;
  #running: Promise<void> | undefined;
  #wanted = false;

  /** `step` says whether it found anything to do. After a failure, work rests until the next `wake`. */
  constructor(step: () => Promise<boolean>, report: (error: unknown) => void) {
    this.#step = step;
    this.#report = report;
  }

  /** Resolves once no work is left, or it has failed. */
  wake(): Promise<void> {
    this.#wanted = true;
    this.#running ??= this.#run();
    return this.#running;
  }

  async #run(): Promise<void> {
    try {
      while (this.#wanted) {
        this.#wanted = false;
        if (await this.#step()) this.#wanted = true;
      }
    } catch (error) {
      this.#report(error);
    } finally {
      this.#running = undefined;
    }
  }
}

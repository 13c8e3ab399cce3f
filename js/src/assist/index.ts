// The optional work that models do for a memory. A failure here is reported as an "error" event, and
// the call that met it goes on as if there were no model.

import * as check from "../check.js";
import type { Host } from "../host.js";
import type { Change, Context, Turn } from "../types.js";
import { type Engine, HiddenNotes, isNearLimit, tighterBudget } from "../wasm/engine.js";
import { Background } from "./background.js";
import { Calls, type EngineRequest } from "./calls.js";
import { factsJob, MESSAGES } from "./facts.js";
import { promptTokens, type Settings } from "./options.js";
import type { NotesFilter, Prompt, Usage } from "./types.js";

export type * from "./types.js";

/** How long a model may take: in the background, and while a prompt waits for it. */
const BACKGROUND_MS = 120_000;
const PROMPT_MS = 5000;
const TEXT_BYTES = 16 * 2 ** 20;

/** `memory.assist`. What it does is chosen by the options of `Memory.open`. */
export class Assistant {
  /** @internal What to append to a header to ask for notes, and whether the memory does so by itself. */
  readonly notesHeader: string;
  /** @internal */
  readonly asksForNotes: boolean;
  /** @internal Whether facts in passing are kept, and whether a model is asked for them too. */
  readonly keepsFacts: boolean;
  /** @internal */
  readonly extractsFacts: boolean;

  readonly #host: Host;
  readonly #settings: Settings;
  readonly #budget: number;
  readonly #calls = new Calls();
  readonly #vectors: Background;
  readonly #answers: Background;
  readonly #facts: Background;
  /** The ids of the user's turns that have yet to be read for facts. */
  readonly #unread: string[] = [];

  /** @internal */
  constructor(host: Host, engine: Engine, budget: number, settings: Settings) {
    this.#host = host;
    this.#budget = budget;
    this.#settings = settings;
    const { model, template, embedModel, englishOnly } = settings;
    this.notesHeader = engine.configureAssist(model, template, embedModel, englishOnly);
    this.asksForNotes = settings.notes;
    this.keepsFacts = settings.facts;
    this.extractsFacts = settings.extract !== undefined;
    this.#facts = new Background(() => this.#extractOnce(), this.#report);
    this.#vectors = new Background(() => this.#embedBatch(), this.#report);
    this.#answers = new Background(() => this.#callOnce(), this.#report);
    host.on("change", (change) => this.#changed(change));
  }

  /** Fits the estimate to the `model` option's model, from the usage reported for a prompt as it was sent. */
  async calibrate(prompt: Prompt, usage: Usage): Promise<void> {
    const { system, messages } = check.object("prompt", prompt);
    const contents = check
      .list("messages", messages)
      .map((message) => check.object("a message", message).content);
    const texts = [system, ...contents].map((text) => check.text("a prompt's text", text, TEXT_BYTES));
    const [tokens, at] = [promptTokens(usage), this.#host.at()];
    await this.#host.write((engine) => engine.calibrate(texts, tokens, ...at));
  }

  /** Hides the notes in one reply as it streams. `add` still needs the reply as the model wrote it. */
  hideNotes(): NotesFilter {
    const filter = new HiddenNotes();
    let half = "";
    return {
      push(chunk) {
        // A chunk may end between the halves of a surrogate pair.
        const text = typeof chunk === "string" ? half + chunk : chunk;
        half = /[\ud800-\udbff]$/.test(text) ? text.slice(-1) : "";
        return filter.push(check.text("a chunk", half ? text.slice(0, -1) : text, TEXT_BYTES));
      },
      finish: () => filter.finish(),
    };
  }

  /** Resolves once no vector, reading, fact or summary is left to make, or a model has failed. */
  async idle(): Promise<void> {
    await Promise.all([this.#vectors.wake(), this.#answers.wake(), this.#facts.wake()]);
  }

  /** @internal Passages in the store may have no vectors yet. */
  opened(): void {
    this.#vectors.wake();
  }

  /** @internal The user has said these. */
  heard(turns: readonly Turn[]): void {
    if (!this.extractsFacts) return;
    for (const { id, label, partial } of turns) if (label !== "low" && !partial) this.#unread.push(id);
    this.#facts.wake();
  }

  /** @internal Gives the ranker what models make of a question. */
  async prepare(engine: Engine, asked: () => string | undefined, now: [number, number]): Promise<void> {
    const { embed, embedWait, rerank } = this.#settings;
    if (!embed && !rerank) return;
    engine.beginQuestion();
    const question = asked();
    if (!question) return;
    const input = engine.embedderInput(question);
    if (embed && input) {
      await this.#calls
        .embed(embed, [input], embedWait)
        .then((vector) => engine.hintSimilar(question, vector))
        .catch(this.#report);
    }
    const request = rerank && engine.rerankJob(question, ...now);
    if (request) {
      await this.#calls
        .complete("rerank", rerank, JSON.parse(request), PROMPT_MS)
        .then((answer) => engine.applyRerank(answer))
        .catch(this.#report);
    }
  }

  /** @internal A smaller budget to assemble to, if the provider counts this prompt as over `budget`. */
  async tighterBudget({ system, messages, tokens }: Context, budget: number): Promise<number | undefined> {
    const { countPrompt } = this.#settings;
    if (!countPrompt || !isNearLimit(tokens, budget)) return undefined;
    const count = async (signal: AbortSignal) =>
      promptTokens(await countPrompt({ system, messages }, { signal }));
    const counted = await this.#calls.within("countPrompt", PROMPT_MS, count).catch(this.#report);
    return tighterBudget(tokens, counted ?? tokens, budget);
  }

  /** @internal */
  close(): void {
    this.#calls.close();
  }

  readonly #report = (error: unknown): undefined => void this.#host.report(error);

  #changed(change: Change): void {
    this.#vectors.wake();
    if (change.turns.length > 0) this.#answers.wake();
  }

  async #embedBatch(): Promise<boolean> {
    const { embed } = this.#settings;
    const texts = embed && (await this.#host.read((engine) => engine.vectorJob()));
    if (!texts) return false;
    const vectors = await this.#calls.embed(embed, texts, BACKGROUND_MS);
    await this.#host.write((engine) => engine.addVectors(vectors, ...this.#host.at()));
    return true;
  }

  /** Asks about the oldest unread turns. If that fails, the rules' reading of them stands. */
  async #extractOnce(): Promise<boolean> {
    const { extract } = this.#settings;
    const ids = this.#unread.splice(0, MESSAGES);
    if (!extract || ids.length === 0) return false;
    const { request, quotations } = await this.#host.read((engine) =>
      factsJob(
        ids.flatMap((id) => JSON.parse(engine.turn(id))),
        JSON.parse(engine.units()),
      ),
    );
    const answer = await this.#calls.complete("facts", extract, request, BACKGROUND_MS);
    for (const { quote, replaces } of await this.#calls.within("facts", PROMPT_MS, async () =>
      quotations(answer),
    )) {
      for (const id of ids) {
        await this.#host.write((engine) => engine.noticeFact(id, quote, replaces, ...this.#host.at()));
      }
    }
    return true;
  }

  /** Makes the engine's next call to a chat model, if it has one. A call that fails is recorded too. */
  async #callOnce(): Promise<boolean> {
    const { read, summarize, summaryTokens } = this.#settings;
    const next = (engine: Engine) =>
      engine.nextCall(Boolean(read), Boolean(summarize), this.#budget, summaryTokens, ...this.#host.at());
    const call = (read || summarize) && (await this.#host.read(next));
    if (!call) return false;
    const { isReading, request }: { isReading: boolean; request: EngineRequest } = JSON.parse(call);
    const [name, model] = isReading ? ["read", read] : ["summarize", summarize];
    let answer: string | undefined;
    try {
      answer = model && (await this.#calls.complete(name, model, request, BACKGROUND_MS));
    } finally {
      await this.#host.write((engine) => engine.endCall(answer, ...this.#host.at()));
    }
    return true;
  }
}

import { Assistant } from "./assist/index.js";
import * as check from "./check.js";
import { fromEngine } from "./error.js";
import { Host } from "./host.js";
import { loader } from "./load.js";
import { backend, hasIndexedDb } from "./storage.js";
import type {
  Change,
  Context,
  ContextOptions,
  Document,
  Erasure,
  Events,
  Forget,
  Graph,
  NewDocument,
  NewTurn,
  Onboarding,
  OpenOptions,
  Passage,
  Progress,
  Rating,
  RecallOptions,
  Report,
  Session,
  Time,
  Turn,
  Unit,
} from "./types.js";
import init, { Database, Engine, limits } from "./wasm/engine.js";
import { zone } from "./zone.js";

const actions = Engine.prototype;
const loadEngine = loader(init, () => import("./wasm/engine.packed.js"));

/**
 * One conversation's memory. It keeps every turn, and builds from them the prompt that each question
 * needs, within a budget of tokens.
 *
 * Calls run in the order they were made, awaited or not. A call that changes the memory resolves once
 * the change is stored. Every failure is a {@link WenguError}, and leaves the memory usable.
 *
 * @example
 * const memory = await Memory.open({ name: "physics", system: "You are a tutor." });
 * await memory.add({ role: "user", content: question });
 * const { system, messages } = await memory.context();
 * await memory.add({ role: "assistant", content: await yourModel(system, messages) });
 */
export class Memory {
  /** The header of every prompt, as given to {@link Memory.open}. */
  readonly system: string;
  /** What a model can add: calibration, notes, summaries and semantic recall. */
  readonly assist: Assistant;

  readonly #host: Host;
  readonly #budget: number;
  readonly #countTokens: OpenOptions["countTokens"];
  readonly #limits = byteLimits();

  private constructor(options: OpenOptions) {
    this.system = check.text("system", options.system ?? "", this.#limits.turn);
    this.#budget = check.count("budget", options.budget ?? 12_000);
    this.#countTokens =
      options.countTokens == null ? undefined : check.callback("countTokens", options.countTokens);
    const caps = Object.entries(check.object("caps", options.caps ?? {}))
      .filter(([, cap]) => cap != null)
      .map(([kind, cap]) => [kind, check.count(`caps.${kind}`, cap)]);
    const markers = check.oneOf("markers", options.markers ?? "xml", ["xml", "tokens"]);
    const timeZone = zone(options.timeZone);

    const engine = new Engine(JSON.stringify(Object.fromEntries(caps)), JSON.stringify(markers));
    this.#host = new Host(engine, backend(engine, options), timeZone);
    this.assist = new Assistant(this.#host, engine, this.#budget, options);
  }

  /** Opens a memory, with whatever its store already holds. */
  static async open(options?: OpenOptions): Promise<Memory> {
    const given = check.object("options", options ?? {});
    await loadEngine(given.wasm);
    const memory = new Memory(given);
    try {
      await memory.#host.load();
    } catch (error) {
      await memory.close().catch(() => {});
      throw error;
    }
    memory.assist.opened();
    return memory;
  }

  /** Deletes the IndexedDB database of a name. A memory that has it open can no longer store. */
  static async delete(name: string, options?: Pick<OpenOptions, "wasm">): Promise<void> {
    const checked = check.name("name", name);
    if (!hasIndexedDb()) return;
    await loadEngine(options?.wasm);
    await Database.delete(checked).catch((error) => Promise.reject(fromEngine(error)));
  }

  // The conversation

  /** Adds turns, all or none. Roles other than `user` and `assistant` are ignored. */
  async add(turns: NewTurn | readonly NewTurn[]): Promise<Change> {
    const spoken = (Array.isArray(turns) ? check.list("turns", turns) : [turns]).flatMap((turn: NewTurn) => {
      const role = check.name("role", check.object("a turn", turn).role);
      if (role !== "user" && role !== "assistant") return [];
      return {
        role,
        content: check.text("content", turn.content, this.#limits.turn),
        at: this.#at("time", turn.time),
        id: turn.id == null ? undefined : check.name("id", turn.id),
        speaker: turn.speaker ? check.name("speaker", turn.speaker) : undefined,
        partial: check.flag("partial", turn.partial ?? false),
      };
    });
    const contents = spoken.map((turn) => turn.content);
    check.total("the text of one call to add", contents, this.#limits.import);
    const json = JSON.stringify(spoken);
    return this.#host.write((engine) => engine.add(json));
  }

  /**
   * Builds the prompt for a question that has not been added yet or, without one, for the last user
   * turn. It changes nothing.
   */
  async context(question?: string, options?: ContextOptions): Promise<Context> {
    const asked = question == null ? undefined : check.text("question", question, this.#limits.turn);
    const given = check.object("options", options ?? {});
    const budget = check.count("budget", given.budget ?? this.#budget);
    const system = given.system == null ? this.system : check.text("system", given.system, this.#limits.turn);
    const header = check.flag("notes", given.notes ?? true) ? this.assist.header(system) : system;
    const [now, offset] = this.#at("now", given.now);

    return this.#host.read(async (engine) => {
      const build = (room: number) =>
        toContext(engine.context(header, asked, room, now, offset, this.#countTokens));
      await this.assist.prepare(engine, asked, [now, offset]);
      const context = build(budget);
      const tighter = await this.assist.tighterBudget(context, budget);
      return tighter === undefined ? context : build(tighter);
    });
  }

  /** The passages of turns and documents that best match a query, best first. */
  async recall(query: string, options?: RecallOptions): Promise<Passage[]> {
    const asked = check.text("query", query, this.#limits.turn);
    const given = check.object("options", options ?? {});
    const limit = check.count("limit", given.limit ?? 10);
    const [now, offset] = this.#at("now", given.now);
    return this.#view(async (engine) => {
      await this.assist.prepare(engine, asked, [now, offset]);
      return engine.recall(asked, now, offset, limit);
    });
  }

  /** The history, oldest first: all of it, or its `last` few turns. */
  async turns(options?: { last?: number | undefined }): Promise<Turn[]> {
    const last = check.count("last", check.object("options", options ?? {}).last ?? Infinity);
    return this.#view((engine) => engine.turns(last));
  }

  /** Withdraws a turn or a document, and undoes what it caused. */
  async retract(id: string): Promise<Change> {
    return this.#act(actions.retract, check.name("id", id));
  }

  /**
   * Erases words for good: importing an older export does not bring them back. What is about the user goes,
   * and what is about the subject stays, unless `also` names it among the `doubtful` of a preview.
   */
  async forget(what: Forget, options?: { also?: readonly string[] | undefined }): Promise<Change> {
    const target = this.#toForget(what);
    const listed = check.list("also", check.object("options", options ?? {}).also ?? []);
    const also = listed.map((id) => check.text("an excerpt's id", id, this.#limits.turn));
    return this.#host.write((engine) => engine.forget(...target, also));
  }

  /** What `forget` would erase, and what it would leave in doubt. It changes nothing. */
  async previewForget(what: Forget): Promise<Erasure> {
    const target = this.#toForget(what);
    return this.#view((engine) => engine.previewForget(...target));
  }

  // Units

  /** What was extracted, including what has been superseded or archived. */
  units(): Promise<Unit[]> {
    return this.#view((engine) => engine.units());
  }

  /** Sets what the user is studying, what they need and how they like to be taught. */
  async onboard(answers: Onboarding): Promise<Change> {
    check.object("answers", answers);
    const given = (["course", "need", "style"] as const)
      .filter((field) => answers[field] != null)
      .map((field) => [JSON.stringify(field), check.text(field, answers[field], this.#limits.turn)] as const);
    const changes = await Promise.all(given.map(([field, text]) => this.#act(actions.onboard, field, text)));
    return {
      cause: changes.length === 1 ? (changes[0]?.cause ?? null) : null,
      turns: [],
      units: changes.flatMap((change) => change.units),
      removed: changes.flatMap((change) => change.removed),
      events: changes.flatMap((change) => change.events),
    };
  }

  /** Keeps a unit in every prompt until it is unpinned. */
  async pin(unit: string): Promise<Change> {
    return this.#act(actions.pin, this.#unit(unit));
  }

  /** Removes a pin, whether `pin` or a reference in the conversation made it. */
  async unpin(unit: string): Promise<Change> {
    return this.#act(actions.unpin, this.#unit(unit));
  }

  /** Rewrites a unit in the user's own words. */
  async edit(unit: string, text: string): Promise<Change> {
    return this.#act(actions.edit, this.#unit(unit), check.text("text", text, this.#limits.turn));
  }

  /** Records that the user does not accept a correction. */
  async dispute(unit: string): Promise<Change> {
    return this.#act(actions.dispute, this.#unit(unit));
  }

  /** Confirms a `suggested` unit, or takes back a dispute. */
  async keep(unit: string): Promise<Change> {
    return this.#act(actions.keep, this.#unit(unit));
  }

  /** Says that this reply corrected a mistake, where no reader saw one. */
  async markMistake(reply: string): Promise<Change> {
    return this.#act(actions.markMistake, check.name("reply", reply));
  }

  /** How the user stands on each concept, weakest first. */
  progress(): Promise<Progress[]> {
    return this.#view((engine) => engine.progress());
  }

  /** Records how well the user recalled a correction. */
  async review(unit: string, rating: Rating): Promise<Change> {
    return this.#act(actions.review, this.#unit(unit), check.oneOf("rating", rating, [1, 2, 3, 4]));
  }

  /** Undoes the `cause` of a change or an event: an action is cancelled; a turn stays, without its effects. */
  async undo(cause: string): Promise<Change> {
    return this.#act(actions.undo, check.name("cause", cause));
  }

  /** The text behind an entry of a {@link Report}. */
  async describe(entry: string): Promise<string | undefined> {
    const checked = check.text("entry", entry, this.#limits.turn);
    return this.#host.read((engine) => engine.describe(checked));
  }

  // Documents

  /** Adds a document's text. Its id is `turns[0]` of the change; the same text twice is one document. */
  async addDocument(document: NewDocument): Promise<Change> {
    const { name, time, text, pages }: NewDocument & { text?: string; pages?: readonly string[] } =
      check.object("document", document);
    const title = check.name("name", name);
    const given = pages == null ? [text] : check.list("pages", pages);
    const texts = given.map((page) => check.text("a document's text", page, this.#limits.document));
    check.total("a document's text", texts, this.#limits.document);
    const at = this.#at("time", time);
    return this.#host.write((engine) => engine.addDocument(title, texts, ...at));
  }

  /** The documents, oldest first. */
  documents(): Promise<Document[]> {
    return this.#view((engine) => engine.documents());
  }

  /** The text of a document's page, counting from 1. */
  async page(document: string, page: number): Promise<string | undefined> {
    const [id, number] = [check.name("document", document), check.count("page", page)];
    return this.#host.read((engine) => engine.page(id, number));
  }

  // Sessions and the graph

  /** The sessions, oldest first. */
  sessions(): Promise<Session[]> {
    return this.#view((engine) => engine.sessions());
  }

  /** Makes the next turn the first of a new session. */
  async newSession(): Promise<Change> {
    return this.#act(actions.newSession);
  }

  /** Marks a session as solved, or as open again. */
  async solve(session: string, solved = true): Promise<Change> {
    return this.#act(actions.solve, check.name("session", session), check.flag("solved", solved));
  }

  /** Sets the names that units' subjects are matched against first. */
  async setConcepts(names: readonly string[]): Promise<Change> {
    const checked = check.list("names", names).map((name) => check.name("a concept", name));
    return this.#act(actions.setConcepts, checked);
  }

  /** Sessions and units, and the edges that join them. */
  graph(): Promise<Graph> {
    return this.#view((engine) => engine.graph());
  }

  // The memory as a whole

  /**
   * Stores a setting of your own with the memory. It is exported, but never sent or forgotten.
   * Keys that begin `wengu.` are reserved.
   */
  async set(key: string, value: string): Promise<Change> {
    return this.#act(actions.set, check.name("key", key), check.text("value", value, this.#limits.turn));
  }

  /** The last value that was `set` for a key. */
  async get(key: string): Promise<string | undefined> {
    const checked = check.name("key", key);
    return this.#host.read((engine) => engine.setting(checked));
  }

  /** Everything, as JSON. */
  export(): Promise<string> {
    return this.#host.read((engine) => engine.export());
  }

  /** Merges an export into this memory. One that is damaged or too new changes nothing. */
  async import(json: string): Promise<Change> {
    const checked = check.text("an export", json, this.#limits.import);
    return this.#host.write((engine) => engine.import(checked));
  }

  /** Listens for changes, made here or in another tab, or for errors. Returns the function that stops it. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    return this.#host.on(name, listener);
  }

  /** Tries again to store what a failed call left unstored. Any later change does so too. */
  flush(): Promise<void> {
    return this.#host.flush();
  }

  /** Finishes the calls made so far, then frees the memory. Closing twice is harmless. */
  close(): Promise<void> {
    this.assist.close();
    return this.#host.close();
  }

  #at(name: string, time: Time | undefined): [ms: number, offset: number] {
    return this.#host.at(time == null ? undefined : check.time(name, time));
  }

  #toForget(what: Forget): [by: string, words: string] {
    const given: Partial<Record<"text" | "id" | "request", string>> = check.object("what to forget", what);
    const [by, ...others] = (["text", "id", "request"] as const).filter((key) => given[key] != null);
    if (!by || others.length > 0)
      throw check.invalid("what to forget", "either { text } or { id }, or else { request }", what);
    return [by, check.text(by, given[by], this.#limits.turn)];
  }

  /** A unit's id is its turn's and more, so it may be longer than a name. */
  #unit(id: string): string {
    return check.text("unit", id, this.#limits.turn);
  }

  /** Records an action, as of the time of the call. */
  #act<Args extends unknown[]>(
    action: (this: Engine, ...args: [...Args, ms: number, offset: number]) => string,
    ...args: NoInfer<Args>
  ): Promise<Change> {
    const at = this.#host.at();
    return this.#host.write((engine) => action.call(engine, ...args, ...at));
  }

  async #view<T>(read: (engine: Engine) => string | Promise<string>): Promise<T> {
    return JSON.parse(await this.#host.read(read));
  }
}

function byteLimits(): { turn: number; document: number; import: number } {
  const [turn = 0, document = 0, whole = 0] = limits();
  return { turn, document, import: whole };
}

function toContext([tokens, held, system, ...contents]: ReturnType<Engine["context"]>): Context {
  let report: Report | undefined;
  return {
    system,
    messages: contents.map((content, i) => ({ role: i % 2 === 0 ? "user" : "assistant", content })),
    tokens,
    // Most callers never look at it.
    get report() {
      report ??= JSON.parse(held.intoJson()) as Report;
      return report;
    },
  };
}

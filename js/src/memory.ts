import { Assistant } from "./assist/index.js";
import { settingsOf } from "./assist/options.js";
import * as check from "./check.js";
import { fromEngine, WenguError, warn } from "./error.js";
import { Host } from "./host.js";
import { loader } from "./load.js";
import { toTags, withMetadata } from "./metadata.js";
import { Photos } from "./photos.js";
import { engineMaker, OPEN_OPTIONS } from "./setup.js";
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
  NewToolResult,
  NewTurn,
  Onboarding,
  OpenOptions,
  Passage,
  Progress,
  Rating,
  RecallOptions,
  RememberOptions,
  Report,
  Session,
  Thread,
  Time,
  Turn,
  TurnsOptions,
  Unit,
} from "./types.js";
import init, { Among, Database, Engine, limits } from "./wasm/engine.js";
import { zone } from "./zone.js";

const actions = Engine.prototype;
const loadEngine = loader(init, () => import("./wasm/engine.packed.js"));

/** Only `open` has this, since a memory that `new` made would not have read its store. */
const OPENING = Symbol();
/** What other memories call the user and the chat. Any other field of a caller's own messages is let be. */
const MISTAKEN_FIELD = /^(user|agent|run|thread|chat|conversation|session)_?id$/i;

/** @internal What the adapters need of a memory, besides its public methods. */
export interface Internals {
  budget: number;
  keepsPhotos: boolean;
  /** Whether its store is shared with other processes, and can say cheaply what they have added. */
  isShared: boolean;
  /** With `notes`, the replies are as the model wrote them. */
  add(turns: readonly NewTurn[], notes: boolean): Promise<Change>;
  /** The prompt for a turn that has been added. `header` is sent as it is. */
  contextFor(turn: string, header: string, budget: number): Promise<Context>;
  /** The last turns of a thread, or of those that name none. */
  turnsOf(thread: string | undefined, last: number): Promise<Turn[]>;
  hasHadThread(thread: string): Promise<boolean>;
  /** The size of these texts, each as a message. */
  count(texts: readonly string[]): Promise<number>;
}

/** What a prompt is for: a new question, a turn, or else the last of the user's turns. */
interface Asked {
  question?: string | undefined;
  turn?: string | undefined;
  thread?: string | undefined;
}

/**
 * One user's memory. It keeps every turn of their chats, and builds from them the prompt that each question
 * needs, within a budget of tokens.
 *
 * Calls run in the order they were made, awaited or not. A call that changes the memory resolves once
 * the change is stored. Every failure is a {@link WenguError}, and leaves the memory usable.
 *
 * @example
 * const memory = await Memory.open({ system: "You are a tutor." });
 * await memory.add({ role: "user", content: question });
 * const { system, messages } = await memory.context();
 * await memory.add({ role: "assistant", content: await yourModel(system, messages) });
 */
export class Memory {
  /** The header of every prompt, as given to {@link Memory.open}. */
  readonly system: string;
  /** What a model can add: calibration, notes, summaries and semantic recall. */
  readonly assist: Assistant;

  /** @internal */
  readonly internals: Internals;

  readonly #host: Host;
  readonly #photos: Photos;
  readonly #budget: number;
  readonly #countTokens: OpenOptions["countTokens"];
  readonly #limits: ReturnType<typeof byteLimits>;

  private constructor(options: OpenOptions, maker: typeof OPENING) {
    if (maker !== OPENING) {
      throw new WenguError(
        "invalid_argument",
        "a memory is made by `await Memory.open(options)`, not by `new`",
      );
    }
    this.#limits = byteLimits();
    this.system = check.text("system", options.system ?? "", this.#limits.turn);
    this.#budget = check.count("budget", options.budget ?? 12_000);
    this.#countTokens =
      options.countTokens == null ? undefined : check.callback("countTokens", options.countTokens);
    this.#photos = new Photos(options.photos);
    const [timeZone, settings] = [zone(options.timeZone), settingsOf(options)];

    const stored = backend(engineMaker(options), options);
    this.#host = new Host(stored, this.#photos, timeZone);
    this.assist = new Assistant(this.#host, stored.engine, this.#budget, settings);
    this.internals = {
      budget: this.#budget,
      keepsPhotos: this.#photos.areKept,
      isShared: typeof options.storage === "object" && options.storage?.key !== undefined,
      add: async (turns, notes) => this.#add(turns, notes),
      contextFor: async (turn, header, budget) =>
        this.#context({ turn }, check.text("system", header, this.#limits.turn), budget, this.#host.at()),
      turnsOf: (thread, last) => this.#view((engine) => engine.turns(last, thread ?? "")),
      hasHadThread: (thread) => this.#host.read((engine) => engine.hasHadThread(thread)),
      count: (texts) =>
        this.#host.read((engine) =>
          texts.reduce((sum, text) => sum + engine.count(text, this.#countTokens), 0),
        ),
    };
  }

  /** Opens a memory, with whatever its store already holds. */
  static async open(options?: OpenOptions): Promise<Memory> {
    const given = check.options("Memory.open", options, OPEN_OPTIONS);
    await loadEngine(given.wasm);
    return Memory.#load(given).catch((error) => {
      // What this process had kept of the store was deleted elsewhere, and is now dropped.
      if (error instanceof WenguError && error.code === "deleted") return Memory.#load(given);
      throw error;
    });
  }

  static async #load(options: OpenOptions): Promise<Memory> {
    const memory = new Memory(options, OPENING);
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
    if (!hasIndexedDb()) {
      return warn(
        "there is no IndexedDB here, so Memory.delete deletes nothing. A SQL store has its own delete().",
      );
    }
    await loadEngine(options?.wasm);
    await Database.delete(checked).catch((error) => Promise.reject(fromEngine(error)));
  }

  // The conversation

  /** Adds turns, all or none. Roles other than `user` and `assistant` are ignored. */
  add(turns: NewTurn | readonly NewTurn[]): Promise<Change>;
  async add(turns: NewTurn | readonly NewTurn[], options?: unknown): Promise<Change> {
    // Other memories take the user and the chat here.
    if (options?.constructor === Object) Object.keys(options).forEach(warnOfField);
    return this.#add(Array.isArray(turns) ? check.list("turns", turns) : [turns], this.assist.asksForNotes);
  }

  /**
   * Adds a fact to the user's profile, which goes with every question. The change's `turns` has the id to
   * `retract` or `forget` it by.
   */
  async remember(text: string, options?: RememberOptions): Promise<Change> {
    const fact = check.text("text", text, this.#limits.turn);
    const given = check.options("remember", options, { replaces: true, metadata: true });
    const replaces = check.optional(given.replaces, (unit) => this.#unit(unit));
    return this.#act(actions.remember, fact, replaces, toTags(given.metadata));
  }

  /** Keeps what a tool gave, to be recalled later. It is never among the recent turns, and yields no units. */
  async addToolResult(result: NewToolResult): Promise<Change> {
    const { question, tool, content, id } = check.object("result", result);
    return this.#act(
      actions.addToolResult,
      check.name("question", question),
      check.name("tool", tool),
      check.text("content", content, this.#limits.turn),
      check.optional(id, (id) => check.name("id", id)),
    );
  }

  /**
   * Builds the prompt for a question that has not been added yet or, without one, for the last user
   * turn. It changes nothing.
   */
  async context(question?: string, options?: ContextOptions): Promise<Context> {
    const asked = check.optional(question, (text) => check.text("question", text, this.#limits.turn));
    const known = { thread: true, budget: true, now: true, system: true, notes: true } as const;
    const given = check.options("context", options, known);
    const budget = check.count("budget", given.budget ?? this.#budget);
    const system = given.system == null ? this.system : check.text("system", given.system, this.#limits.turn);
    const notes = check.flag("notes", given.notes ?? true) && this.assist.asksForNotes;
    const header = notes ? system + this.assist.notesHeader : system;
    const thread = threadOf(given);
    return this.#context({ question: asked, thread }, header, budget, this.#at("now", given.now));
  }

  /** The passages of turns, facts, documents and tools' results that best match a query, best first. */
  async recall(query: string, options?: RecallOptions): Promise<Passage[]> {
    const asked = check.text("query", query, this.#limits.turn);
    const given = check.options("recall", options, RECALL_OPTIONS);
    const limit = check.count("limit", given.limit ?? 10);
    const now = this.#at("now", given.now);
    const filter: ConstructorParameters<typeof Among> = [
      check.optional(given.since, (time) => check.time("since", time)),
      check.optional(given.until, (time) => check.time("until", time)),
      check.optional(given.role, (role) => check.oneOf("role", role, ["user", "assistant"]) === "user"),
      threadOf(given),
      toTags(given.metadata),
      check.list("except", given.except ?? []).map((id) => check.name("an id in except", id)),
    ];
    return this.#host.read(async (engine) => {
      await this.assist.prepare(engine, () => asked, now);
      const passages: Passage[] = JSON.parse(engine.recall(asked, ...now, limit, new Among(...filter)));
      return withMetadata(engine, passages, "source");
    });
  }

  /** The history, oldest first: all of it or one `thread`'s, and perhaps only the `last` few turns. */
  async turns(options?: TurnsOptions): Promise<Turn[]> {
    const given = check.options("turns", options, { last: true, thread: true });
    const [last, thread] = [check.count("last", given.last ?? Infinity), threadOf(given)];
    return this.#host.read((engine) =>
      withMetadata<"id", Turn>(engine, JSON.parse(engine.turns(last, thread)), "id"),
    );
  }

  /** The photos that a turn was given, unless any of it has been forgotten. */
  async photos(turn: string): Promise<string[]> {
    const id = check.name("turn", turn);
    return this.#host.read((engine) => this.#photos.of(engine, id));
  }

  /** The threads that have turns, oldest first. */
  threads(): Promise<Thread[]> {
    return this.#view((engine) => engine.threads());
  }

  /** Erases a thread's turns for good, with the facts, mistakes, photos and tools' results that came of them. */
  async deleteThread(thread: string): Promise<Change> {
    return this.#act(actions.deleteThread, check.name("thread", thread));
  }

  /** Withdraws a turn, a fact or a document, and undoes what it caused. */
  async retract(id: string): Promise<Change> {
    return this.#act(actions.retract, check.name("id", id));
  }

  /**
   * Erases words for good: importing an older export does not bring them back. What is about the user goes,
   * and what is about the subject stays, unless `also` names it among the `doubtful` of a preview.
   */
  async forget(what: Forget, options?: { also?: readonly string[] | undefined }): Promise<Change> {
    const target = this.#toForget(what);
    const listed = check.list("also", check.options("forget", options, { also: true }).also ?? []);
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
    return this.#host.read((engine) =>
      withMetadata<"turn", Unit>(engine, JSON.parse(engine.units()), "turn"),
    );
  }

  /** Sets what the user is studying, what they need and how they like to be taught. */
  async onboard(answers: Onboarding): Promise<Change> {
    check.options("onboard", check.object("answers", answers), { course: true, need: true, style: true });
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
    check.options("addDocument", document, { name: true, time: true, text: true, pages: true });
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
    return this.#host.read((engine) => {
      const graph: Graph = JSON.parse(engine.graph());
      return { ...graph, units: withMetadata(engine, graph.units, "turn") };
    });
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

  /**
   * Takes in what other processes have stored, or forgotten, since this memory was opened or last refreshed.
   * A store that numbers its writes is read only from there on.
   */
  refresh(): Promise<Change> {
    return this.#host.refresh();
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

  #add(turns: readonly NewTurn[], notes: boolean): Promise<Change> {
    const spoken = turns.flatMap((turn) => {
      const role = check.name("role", check.object("a turn", turn).role);
      if (role !== "user" && role !== "assistant") return [];
      for (const field in turn) if (MISTAKEN_FIELD.test(field)) warnOfField(field);
      return {
        role,
        content: check.text("content", turn.content, this.#limits.turn),
        at: this.#at("time", turn.time),
        id: check.optional(turn.id, (id) => check.name("id", id)),
        speaker: turn.speaker ? check.name("speaker", turn.speaker) : undefined,
        partial: check.flag("partial", turn.partial ?? false),
        answers: check.optional(turn.answers, (id) => check.name("answers", id)),
        thread: threadOf(turn),
        facts: this.assist.keepsFacts,
        tags: toTags(turn.metadata),
        photos: role === "user" ? this.#photos.pack(turn.photos) : undefined,
      };
    });
    const contents = spoken.map((turn) => turn.content);
    check.total("the text of one call to add", contents, this.#limits.import);
    const json = JSON.stringify(spoken.map((turn) => (turn.photos ? { ...turn, photos: undefined } : turn)));
    const questions = spoken.filter((turn) => turn.role === "user");
    if (!this.assist.extractsFacts && questions.every((turn) => !turn.photos)) {
      return this.#host.write((engine) => engine.add(json, notes));
    }
    let known = 0;
    const add = (engine: Engine) => {
      known = engine.recordCount();
      return engine.add(json, notes);
    };
    return this.#host.write(add, async (engine, change) => {
      // The engine skips some replies, but none of the user's turns.
      const added: Turn[] = change.turns.flatMap((id) => JSON.parse(engine.turn(id)));
      const asked = added.filter((turn) => turn.role === "user");
      if (engine.recordCount() > known) this.assist.heard(asked);
      for (const [i, { photos, at }] of questions.entries()) {
        const turn = asked.length === questions.length ? asked[i] : undefined;
        if (turn && photos && !turn.erased) await this.#photos.keep(engine, turn.id, photos, at);
      }
    });
  }

  #context(asked: Asked, header: string, budget: number, now: [number, number]): Promise<Context> {
    const { question, turn, thread } = asked;
    return this.#host.read(async (engine) => {
      const build = (room: number) =>
        toContext(engine.context(header, question, turn, thread, room, ...now, this.#countTokens));
      await this.assist.prepare(engine, () => question ?? storedQuestion(engine, asked), now);
      const context = build(budget);
      const tighter = await this.assist.tighterBudget(context, budget);
      return tighter === undefined ? context : build(tighter);
    });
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

const RECALL_OPTIONS: check.Known<RecallOptions> = {
  limit: true,
  now: true,
  since: true,
  until: true,
  role: true,
  thread: true,
  metadata: true,
  except: true,
};

function warnOfField(field: string): void {
  warn(
    `add ignores ${JSON.stringify(field.slice(0, 40))}. Each user has a Memory of their own, ` +
      "and `thread` and `metadata` are fields of a turn.",
  );
}

function threadOf({ thread }: { thread?: string | null | undefined }): string | undefined {
  return thread == null ? undefined : check.name("thread", thread);
}

/** The text of the turn that a prompt is for. It has few replies after it, if any. */
function storedQuestion(engine: Engine, { turn, thread }: Asked): string | undefined {
  const turns: Turn[] = JSON.parse(turn ? engine.turn(turn) : engine.turns(16, thread));
  return turns.findLast(({ role }) => role === "user")?.content;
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

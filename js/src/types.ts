// The data that goes into and comes out of a memory. All of it is plain JSON.

import type { AssistOptions } from "./assist/index.js";
import type { WenguError } from "./error.js";

/** A `Date`, or epoch milliseconds. */
export type Time = Date | number;

/** A wasm binary: compiled, as bytes, or where to fetch it. */
export type Wasm = object | string;

export interface OpenOptions extends AssistOptions {
  /** Which IndexedDB database to use. Default: `"default"`. In Node it keeps nothing: give a `storage`. */
  name?: string | undefined;
  /** Default: IndexedDB where there is one, and otherwise `"memory"`, which lasts until `close()`. */
  storage?: "indexeddb" | "memory" | Store | undefined;
  /** The header of every prompt. It is never cut. */
  system?: string | undefined;
  /** The most tokens that a prompt may have. Default: 12,000. */
  budget?: number | undefined;
  /** The IANA zone in which dates are read and written. Default: the host's. */
  timeZone?: string | undefined;
  /** Your model's tokenizer. Default: an estimate that leans high. */
  countTokens?: ((text: string) => number) | undefined;
  /** How blocks are marked: `<name>…</name>` (the default) or `<|name|>…<|name_end|>`. */
  markers?: "xml" | "tokens" | undefined;
  /** The tokens that a unit's summary aims to stay within. Defaults: 64, 96 and 128. */
  caps?: { profile?: number; task?: number; document?: number } | undefined;
  /** Lets the forms of a word find each other, in a language other than English. */
  stemmer?: Stemmer | undefined;
  /** Where to keep the photos of turns. Without it, none is kept. */
  photos?: PhotoStore | undefined;
  /** `wengu/engine.wasm`, for a runtime that will not compile the built-in copy. */
  wasm?: Wasm | undefined;
}

export interface Stemmer {
  /** A stored index that was made under another name is made again. */
  name: string;
  /** Gets a word in lower case. `undefined` leaves it to the built-in English stemmer. */
  stem(word: string): string | undefined;
}

/** A `Map`, or anything like one. Its methods may be asynchronous, and many memories may share it. */
export interface PhotoStore {
  get(key: string): string | null | undefined | Promise<string | null | undefined>;
  set(key: string, photos: string): unknown;
  delete(key: string): unknown;
}

/** JSON values of your own. They are never sent to a model. */
export type Metadata = Record<string, unknown>;

/** A place of your own to keep a memory: a table or a map from ids to strings. */
export interface Store {
  /**
   * Every record, in any order. A store that gives each a `seq` is asked by `refresh` for only those whose `seq` is
   * greater than `since`.
   */
  load(since?: number): Iterable<StoredRecord> | Promise<Iterable<StoredRecord>>;
  /**
   * Stores all of these or none, each replacing the record with its id. If several memories write to
   * one store at once, store `merge(existing, data)` instead, so that erased text cannot return.
   */
  save(records: StoredRecord[], merge: (existing: string, data: string) => string): unknown;
  close?(): unknown;
  /**
   * For a store that gives `seq`: a text that is the same for all stores of this memory in this process, and for no
   * others. Opening it again then reads only what is new, and the adapters refresh before each question.
   */
  readonly key?: string | undefined;
}

export interface StoredRecord {
  id: string;
  /** Opaque JSON. */
  data: string;
  /** From `load`: the number of the record's last write. No write may become visible after one with a greater. */
  seq?: number | undefined;
}

export type Role = "user" | "assistant";

export interface NewTurn {
  /** Any other role is ignored. */
  role: Role | (string & {});
  content: string;
  /** Adding an id again changes nothing, except that a partial turn grows or completes. */
  id?: string | undefined;
  /** Default: now. */
  time?: Time | undefined;
  /** A name, for a conversation between several people. */
  speaker?: string | undefined;
  /** The turn is still arriving, or was cut off. It yields no units. */
  partial?: boolean | undefined;
  /** Which of the user's chats it is in. Recent turns and the task are a thread's own, and the rest is shared. */
  thread?: string | null | undefined;
  /** For a reply, the id of its question. It joins that thread, in place of any reply that the question has. */
  answers?: string | undefined;
  /** For `recall` to filter by. It is erased when the whole turn is. */
  metadata?: Metadata | undefined;
  /** For a user's turn: images, as `data:` or other URLs. The memory needs a `photos` store. */
  photos?: readonly string[] | undefined;
}

export interface NewToolResult {
  /** The id of the user's turn that was being answered. The result is withdrawn and erased with it. */
  question: string;
  /** The tool's name. */
  tool: string;
  content: string;
  /** Adding an id again changes nothing. */
  id?: string | undefined;
}

export interface RememberOptions {
  /** The id of the unit that this one supersedes. Left out, it supersedes only a fact that it plainly changes. */
  replaces?: string | undefined;
  metadata?: Metadata | undefined;
}

export interface TurnsOptions {
  last?: number | undefined;
  thread?: string | undefined;
}

/** One of a user's chats. */
export interface Thread {
  id: string;
  /** How many turns it has, and the times of the first and the last. */
  turns: number;
  start: number;
  end: number;
}

export interface Turn {
  id: string;
  role: Role;
  /** What was said, less anything forgotten. */
  content: string;
  speaker: string | null;
  time: number;
  session: string;
  partial: boolean;
  /** `high` holds a definition, step or value; `low` is only an acknowledgement. */
  label: "high" | "neutral" | "low";
  thread: string | null;
  /** Whether any of it has been forgotten. */
  erased: boolean;
  metadata?: Metadata;
}

/** What a call did. */
export interface Change {
  /** The ids of the turns, the fact or the document that were given. */
  turns: string[];
  /** What to pass to `undo`, after a call that recorded one turn or action. */
  cause: string | null;
  /** The units that were made or changed. */
  units: Unit[];
  /** The ids of the units that are gone. */
  removed: string[];
  /** What is worth telling the user. */
  events: UnitEvent[];
}

export interface UnitEvent {
  kind: "stored" | "replaced" | "archived" | "pinned" | "restored" | "resolved";
  unit: string;
  /** What to pass to `undo`. */
  cause: string;
}

export interface Events {
  /** The memory changed, through this object or in another tab. */
  change: Change;
  /** Something failed that no call was waiting for, such as storage or a model in the background. */
  error: WenguError;
}

export type UnitType =
  | "user_context"
  | "user_profile"
  | "user_preference"
  | "instruction_context"
  | "concept_definition"
  | "error_correction"
  | "task_state"
  | "doc_summary";

/** One thing that the memory knows. */
export interface Unit {
  id: string;
  type: UnitType;
  /** A quotation that keeps its qualifiers, unless a model or the user rewrote it. */
  summary: string;
  /** What it is about. May be empty. */
  subject: string;
  status: "active" | "superseded" | "archived";
  pinned: boolean;
  /** Who wrote the summary. */
  author: "rule" | "model" | "student";
  /** For a preference: whether the onboarding asked for it, or it came up in conversation, as a fact may too. */
  source: "guided" | "discovered" | null;
  /** The turn, document or action that it came from. */
  turn: string;
  session: string | null;
  time: number;
  /** The round it was made in. Each user turn starts a round. */
  sourceRound: number;
  /** The last round that repeated, used or referred to it. */
  lastReferenced: number;
  /** From 1 down to 0, as rounds pass since `lastReferenced`. */
  weight: number;
  /** The earlier version that it superseded. */
  replaces: string | null;
  /** The parts of an `error_correction`. */
  mistake: Mistake | null;
  /** How a `task_state` stands. */
  outcome: "open" | "solved" | "left" | null;
  /** Whether it is only the classifier's guess, which the user has not kept. */
  suggested: boolean;
  /** That of its `turn`. */
  metadata?: Metadata;
}

export interface Mistake {
  /** The problem and the question that the wrong answer was given to, or `""`. */
  question: string;
  claim: string;
  correction: string;
  claimTurn: string;
  state: "open" | "recurred" | "resolved" | "disputed";
  /** Whether the user has since got it right. Just after a hint, that leaves it open. */
  corrected: boolean;
  reviews: { time: number; rating: Rating }[];
}

/** The attempts on one concept, summed up. */
export interface Progress {
  /** Its name. Where no reader could name it, the first words of the problem. */
  concept: string;
  /** `corrected` is right after a hint; `mastered` takes a right answer on a later day. */
  state: "recurring" | "weak" | "corrected" | "mastered";
  /** How many answers were wrong, were right, and could not be given. */
  wrong: number;
  right: number;
  stuck: number;
  /** The time of the last attempt, in epoch milliseconds. */
  last: number;
}

/** Again, hard, good, easy. */
export type Rating = 1 | 2 | 3 | 4;

export interface Onboarding {
  course?: string | undefined;
  /** What kind of help is wanted, such as "solving exercises". */
  need?: string | undefined;
  /** How the user likes to be taught. */
  style?: string | undefined;
}

export interface ContextOptions {
  /** The chat whose recent turns and task are sent. Default: that of the last user turn, if that is the question. */
  thread?: string | undefined;
  /** Default: the memory's. */
  budget?: number | undefined;
  /** Default: now. */
  now?: Time | undefined;
  /** A header for this prompt, in place of the memory's. */
  system?: string | undefined;
  /** `false` leaves out the request for hidden notes, for a reply that will be shown unfiltered. */
  notes?: boolean | undefined;
}

export interface Message {
  role: Role;
  content: string;
}

/** A prompt that is ready to send. */
export interface Context {
  system: string;
  /** They alternate, from user to user. All but the last can be cached by the provider. */
  messages: Message[];
  /** The count of `system` and of each `content`, plus 4 for each. It never exceeds the budget. */
  tokens: number;
  readonly report: Report;
}

/** The question and recent turns; standing units; recalled passages; the running summary. */
export type Layer = "l0" | "l1" | "l2" | "l3";

/** What went into a prompt, what did not, and why. */
export interface Report {
  budget: number;
  /** The tokens in each layer. They add up to the prompt's. */
  layers: Record<"header" | Layer, number>;
  /** What sending the whole history would have cost. */
  historyTokens: number;
  included: Entry[];
  leftOut: Entry[];
}

export interface Entry {
  /** `describe` gives its text. */
  id: string;
  layer: Layer;
  tokens: number;
  reason: Reason;
}

/** Why something went in or, for the last three, was left out. */
export type Reason =
  | "question"
  | "recent"
  | "standing"
  | "pinned"
  | "topic"
  | "key_turn"
  | "matches"
  | "pointed_at"
  | "referenced"
  | "update"
  | "mistake"
  | "recap"
  | "progress"
  | "practice"
  | "summary"
  | "no_room"
  | "weak"
  | "idle";

export interface RecallOptions {
  /** Default: 10. */
  limit?: number | undefined;
  /** What "yesterday" in the query is counted from. Default: now. */
  now?: Time | undefined;
  /** Only what was said from this time on, and before `until`. */
  since?: Time | undefined;
  until?: Time | undefined;
  /** Only turns of this role. */
  role?: Role | undefined;
  /** Only this thread's turns, and the results of its tools. */
  thread?: string | undefined;
  /** Only what has each of these values. */
  metadata?: Metadata | undefined;
  /** Nothing from these sources. */
  except?: readonly string[] | undefined;
}

/** A piece of a turn, a fact, a document or a tool's result. */
export interface Passage {
  /** The id of what it is a piece of. */
  source: string;
  /** Where in its text, in UTF-8 bytes. */
  span: { start: number; end: number };
  text: string;
  /** From 0 to 1. */
  score: number;
  time: number;
  role: Role | null;
  speaker: string | null;
  /** A document's name. */
  document: string | null;
  page: number | null;
  /** A tool's name. */
  tool: string | null;
  thread: string | null;
  /** Whether what it says has since been changed, withdrawn or corrected. */
  outdated: boolean;
  metadata?: Metadata;
}

/**
 * Every sentence that holds a `text`; the unit, turn or document with an `id`; or whatever a user's message,
 * such as "please forget that I have asthma", makes a `request` to have forgotten. Most messages make none.
 */
export type Forget = { text: string } | { id: string } | { request: string };

/** What forgetting something would do. Both lists are oldest first. */
export interface Erasure {
  erased: Excerpt[];
  /** These have some of the same words, but seem to be about something else. */
  doubtful: Excerpt[];
}

/** Some words of a turn, a document or a note. */
export interface Excerpt {
  id: string;
  /** The words, or the start of them if they are many. */
  text: string;
  role: Role | null;
  /** A document's name. */
  document: string | null;
  time: number;
}

export type NewDocument = { name: string; time?: Time | undefined } & (
  | { text: string }
  | { pages: readonly string[] }
);

export interface Document {
  id: string;
  name: string;
  pages: number;
  time: number;
}

/** A run of turns with no long silence in it. */
export interface Session {
  id: string;
  start: number;
  end: number;
  topic: string;
  /** Its slice of `turns()`. */
  turns: { start: number; end: number };
  solved: boolean;
}

export interface Graph {
  sessions: Session[];
  units: Unit[];
  edges: Edge[];
}

export interface Edge {
  kind: "HAS_MEMORY" | "REFERS_TO" | "DEFINED_AS" | "CORRECTED_TO" | "EXTENDED_BY";
  /** The id of a session or a unit. */
  from: string;
  /** The id of a unit. */
  to: string;
  /** The turn or document that made the link. */
  saidIn: string;
}

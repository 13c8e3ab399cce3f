// The data that goes into and comes out of a memory. All of it is plain JSON.

import type { AssistOptions } from "./assist/index.js";
import type { WenguError } from "./error.js";

/** A `Date`, or epoch milliseconds. */
export type Time = Date | number;

/** A wasm binary: compiled, as bytes, or where to fetch it. */
export type Wasm = object | string;

export interface OpenOptions extends AssistOptions {
  /** Which IndexedDB database to use. Default: `"default"`. */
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
  /** `wengu/engine.wasm`, for a runtime that will not compile the built-in copy. */
  wasm?: Wasm | undefined;
}

/** A place of your own to keep a memory: a table or a map from ids to strings. */
export interface Store {
  /** Every record, in any order. Called once, on opening. */
  load(): Iterable<StoredRecord> | Promise<Iterable<StoredRecord>>;
  /**
   * Stores all of these or none, each replacing the record with its id. If several memories write to
   * one store at once, store `merge(existing, data)` instead, so that erased text cannot return.
   */
  save(records: StoredRecord[], merge: (existing: string, data: string) => string): unknown;
  close?(): unknown;
}

export interface StoredRecord {
  id: string;
  /** Opaque JSON. */
  data: string;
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
}

/** What a call did. */
export interface Change {
  /** The ids of the turns, or the document, that were given. */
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
  /** For a preference: whether the onboarding asked for it, or it came up in conversation. */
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
  | "summary"
  | "no_room"
  | "weak"
  | "idle";

export interface RecallOptions {
  /** Default: 10. */
  limit?: number | undefined;
  /** What "yesterday" in the query is counted from. Default: now. */
  now?: Time | undefined;
}

/** A piece of a turn or a document. */
export interface Passage {
  /** The id of the turn or the document. */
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

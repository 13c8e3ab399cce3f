declare global {
  /** Merges with the DOM's or Node's, so that these types compile in a project that has neither. */
  interface AbortSignal {
    readonly aborted: boolean;
  }
}

/** Turns texts into vectors, one for each and in order. */
export type Embed = (texts: string[]) => Promise<ArrayLike<number>[]>;

/** The options of `Memory.open` that bring in a model. Without them, none is used. */
export interface AssistOptions {
  /** The chat model's name. `assist.calibrate` needs it, and keeps each model's figures apart. */
  model?: string | undefined;
  /** With `countTokens`: the tokens that the chat template adds, once and to each message. Default: 4 each. */
  template?: { base: number; user: number; assistant: number } | undefined;
  /** The provider's count of a prompt. `context` asks once when near the budget, and shrinks if over. */
  countPrompt?: ((prompt: Prompt, options: { signal: AbortSignal }) => Promise<Usage>) | undefined;
  /** Recalls by meaning as well as by words. `wengu/embedder` makes one from an ONNX model. */
  embed?: Embed | undefined;
  /** The name that vectors are stored under. Change it when `embed` changes, and they are made again. */
  embedModel?: string | undefined;
  /** Keeps Chinese text from `embed`. Default: whether `embedModel` is one of the all-MiniLM models. */
  embedEnglishOnly?: boolean | undefined;
  /** The milliseconds that `context` waits for the question's vector before going on without. Default: 300. */
  embedWait?: number | undefined;
  /** Asks the model to end its replies with hidden notes. Show replies through `assist.hideNotes()`. */
  notes?: boolean | undefined;
  /**
   * Adds to the profile what users say of themselves in passing, in turns that are added from now on. `true` reads
   * English and Chinese by rules. A function is asked as well, in the background, and its quotations are checked.
   */
  facts?: boolean | Complete | undefined;
  /** Is asked, in the background, what an exchange showed, where its reply came with no note. */
  read?: Complete | undefined;
  /** Writes summaries in the background. Each is checked against its source. */
  summarize?: Complete | undefined;
  /** The most tokens a day that `summarize` and `read` may cost. Default: 30,000. */
  summaryTokens?: number | undefined;
  /** Decides between passages that look alike. `context` waits up to five seconds for it. */
  rerank?: Complete | undefined;
}

/** A request to a model of yours. Throw if it fails, or if the answer was cut off. */
export type Complete = (request: ModelRequest) => Promise<string>;

/** What to ask the model. */
export interface ModelRequest {
  system: string;
  /** The one user message. */
  prompt: string;
  /** The limit to pass to the model. It leaves room for one that thinks before it answers. */
  maxTokens: number;
  /** For `read` and `facts`: a JSON Schema to hold the answer to, if your provider can. */
  schema?: Record<string, unknown>;
  /** Aborted when the answer is no longer awaited. */
  signal: AbortSignal;
}

/** The part of a `Context` that is sent. */
export interface Prompt {
  system: string;
  messages: { role: "user" | "assistant"; content: string }[];
}

/** A prompt's size in tokens, or the `usage` that Anthropic, OpenAI, the AI SDK or LangChain reports. */
export type Usage =
  | number
  | { prompt_tokens: number }
  | { inputTokens: number | undefined }
  | {
      input_tokens: number | null;
      cache_read_input_tokens?: number | null | undefined;
      cache_creation_input_tokens?: number | null | undefined;
    };

/** Takes the hidden notes out of one reply. */
export interface NotesFilter {
  /** Takes the next chunk, and returns what may now be shown. */
  push(chunk: string): string;
  /** Ends the reply, and returns the last of what may be shown. */
  finish(): string;
}

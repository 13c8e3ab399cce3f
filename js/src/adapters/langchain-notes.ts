// A LangChain model hands each token to its listeners before any middleware sees the reply. So to hide notes, the
// model is called by another, which is the only one that they hear.

import type { BaseLanguageModelInput } from "@langchain/core/language_models/base";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, AIMessageChunk, type BaseMessage } from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import type { Runnable } from "@langchain/core/runnables";
import type { Memory } from "../memory.js";
import { mapTexts, textOf } from "./format.js";
import { Streamed, shown } from "./notes.js";

type Model = Runnable<BaseLanguageModelInput, AIMessageChunk> & Partial<Pick<BaseChatModel, "bindTools">>;
type Listeners = Parameters<BaseChatModel["_generate"]>[2];

export const canHideNotes = (model: object): model is Model => "bindTools" in model;

export class HidingNotes extends BaseChatModel {
  readonly #memory: Memory;
  readonly #model: Model;
  readonly #wrote: (text: string) => void;

  /** `wrote` is given each reply as the model wrote it. */
  constructor(memory: Memory, model: Model, wrote: (text: string) => void) {
    super({});
    [this.#memory, this.#model, this.#wrote] = [memory, model, wrote];
  }

  _llmType(): string {
    return "wengu";
  }

  override bindTools(...tools: Parameters<NonNullable<BaseChatModel["bindTools"]>>): HidingNotes {
    return new HidingNotes(this.#memory, this.#model.bindTools?.(...tools) ?? this.#model, this.#wrote);
  }

  async _generate(messages: BaseMessage[], { signal }: this["ParsedCallOptions"]) {
    const reply = await this.#model.invoke(messages, { signal, callbacks: [] });
    this.#wrote(textOf(reply));
    const message = new AIMessage({ ...fieldsOf(reply), content: shown(this.#memory, reply.content) });
    return { generations: [{ message, text: textOf(message) }] };
  }

  override async *_streamResponseChunks(
    messages: BaseMessage[],
    { signal }: this["ParsedCallOptions"],
    listeners?: Listeners,
  ): AsyncGenerator<ChatGenerationChunk> {
    const reply = new Streamed(this.#memory);
    const told = async (message: AIMessageChunk) => {
      const chunk = new ChatGenerationChunk({ message, text: textOf(message) });
      await listeners?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
      return chunk;
    };
    let id: string | undefined;
    for await (const chunk of await this.#model.stream(messages, { signal, callbacks: [] })) {
      const content = mapTexts(chunk.content, (text) => reply.push(text));
      id = chunk.id;
      yield await told(
        new AIMessageChunk({ ...fieldsOf(chunk), tool_call_chunks: chunk.tool_call_chunks, content }),
      );
    }
    const rest = reply.rest();
    if (rest) yield await told(new AIMessageChunk({ id, content: rest }));
    this.#wrote(reply.text);
  }
}

function fieldsOf(message: AIMessageChunk) {
  const { id, name, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata, usage_metadata } =
    message;
  return { id, name, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata, usage_metadata };
}

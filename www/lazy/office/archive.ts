// An Office file is a zip archive of XML parts, which name each other through lists of relationships.

import { Unzip, UnzipInflate } from "fflate";
import { Refusal } from "../shared/refusal.ts";
import { attribute, children } from "./xml.ts";

/** Markup outweighs text many times over, and this much of it is several thousand pages. */
const MOST_XML_BYTES = 64 << 20;
/** Deflate packs at most about a thousand to one, so no step unpacks to more than some 16 MB. */
const STEP_BYTES = 16 << 10;

type Chunks = Uint8Array<ArrayBuffer>[];

export class Part {
  readonly root: Element;
  private links: Element[] | undefined;

  constructor(
    private readonly archive: Archive,
    private readonly path: string,
    xml: string,
  ) {
    const parsed = new DOMParser().parseFromString(xml, "application/xml");
    if (parsed.querySelector("parsererror")) throw new Refusal("damaged");
    this.root = parsed.documentElement;
  }

  /** The part that this one refers to by an identifier. */
  linked(id: string | undefined): Part | undefined {
    return this.follow((link) => attribute(link, "Id") === id);
  }

  /** The part that serves this one as its "styles", its "slideLayout" and so on. */
  related(type: string): Part | undefined {
    const linked = this.follow((link) => attribute(link, "Type")?.endsWith(`/${type}`));
    // Simple generators leave the link out, and rely on the usual name.
    return linked ?? this.archive.part(this.path.replace(/[^/]+$/, `${type}.xml`));
  }

  private follow(isWanted: (link: Element) => unknown): Part | undefined {
    this.links ??= children(this.archive.part(this.path.replace(/[^/]+$/, "_rels/$&.rels"))?.root);
    const target = attribute(this.links.find(isWanted), "Target");
    if (!target) return undefined;
    return this.archive.part(new URL(target, `file:///${this.path}`).pathname.slice(1).toLowerCase());
  }
}

export class Archive {
  private readonly parts = new Map<string, Part>();

  private constructor(private readonly entries: Map<string, Chunks>) {}

  /** Unpacks a folder's XML a step at a time, because the sizes that an archive declares may be lies. */
  static async open(file: File, folder: string): Promise<Archive> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const entries = new Map<string, Chunks>();
    let size = 0;
    let unfinished = 0;
    const unzip = new Unzip((entry) => {
      const path = entry.name.replaceAll("\\", "/").toLowerCase();
      if (!path.startsWith(`${folder}/`) || !/\.(xml|rels)$/.test(path) || entries.has(path)) return;
      const chunks: Chunks = [];
      entries.set(path, chunks);
      unfinished += 1;
      entry.ondata = (error, chunk, isLast) => {
        if (error) throw error;
        size += chunk.length;
        if (size > MOST_XML_BYTES) throw new Refusal("inflates");
        chunks.push(chunk.slice());
        if (isLast) unfinished -= 1;
      };
      entry.start();
    });
    unzip.register(UnzipInflate);
    try {
      for (let at = 0; at < bytes.length; at += STEP_BYTES) {
        unzip.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
      }
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal("damaged");
    }
    if (unfinished > 0) throw new Refusal("damaged");
    return new Archive(entries);
  }

  /** The part without which the file is not of its kind. */
  main(pattern: RegExp): Part {
    const part = this.part([...this.entries.keys()].find((path) => pattern.test(path)) ?? "");
    if (!part) throw new Refusal("damaged");
    return part;
  }

  part(path: string): Part | undefined {
    const chunks = this.entries.get(path);
    if (chunks && !this.parts.has(path)) {
      const decoder = new TextDecoder();
      const xml = chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join("");
      this.parts.set(path, new Part(this, path, xml));
    }
    return this.parts.get(path);
  }
}

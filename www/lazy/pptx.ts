// The text of a PowerPoint presentation, one page to a slide.

import { Archive } from "./office/archive.ts";
import { slide } from "./office/slide.ts";
import { child, children, isFalse } from "./office/xml.ts";
import { Refusal } from "./shared/refusal.ts";
import { unread } from "./shared/unread.ts";

/** A hidden slide is an empty page, so that the others keep their numbers. */
export async function read(file: File, mostCharacters: number): Promise<string[]> {
  const presentation = (await Archive.open(file, "ppt")).main(/^ppt\/presentation\d*\.xml$/);
  let length = 0;
  return children(child(presentation.root, "sldIdLst"), "sldId").map((entry) => {
    // The entry has two attributes called "id", and the one with a prefix names the part.
    const part = presentation.linked(
      [...entry.attributes].find((it) => it.prefix && it.localName === "id")?.value,
    );
    if (isFalse(part?.root.getAttribute("show") ?? undefined)) return "";
    const text = part ? slide(part) : unread("page");
    length += text.length;
    if (length > mostCharacters) throw new Refusal("too_large");
    return text;
  });
}

// A paragraph or a run takes what it does not say itself from its style, and that from the style it is based on.

import { attribute, child, children, isOn, isTrue, setting } from "./xml.ts";

/** Styles may be based on each other in a circle. */
const MOST_ANCESTORS = 20;

export class Styles {
  private readonly byId: Map<string | undefined, Element>;
  private readonly lineages = new Map<string | undefined, Element[]>();
  private readonly normal: string | undefined;
  private readonly defaults: Element | undefined;

  constructor(root: Element | undefined) {
    const styles = children(root, "style");
    this.byId = new Map(styles.map((it) => [attribute(it, "styleId") ?? "", it]));
    const normal = styles.find(
      (it) => attribute(it, "type") === "paragraph" && isTrue(attribute(it, "default")),
    );
    this.normal = attribute(normal, "styleId");
    this.defaults = child(root, "docDefaults", "rPrDefault");
  }

  /** A style and its ancestors, nearest first. */
  lineage(id: string | undefined): Element[] {
    let lineage = this.lineages.get(id);
    if (!lineage) {
      lineage = [];
      let style = this.byId.get(id);
      while (style && lineage.length < MOST_ANCESTORS) {
        lineage.push(style);
        style = this.byId.get(setting(style, "basedOn"));
      }
      this.lineages.set(id, lineage);
    }
    return lineage;
  }

  ofParagraph(paragraph: Element): Element[] {
    return this.lineage(setting(paragraph, "pPr", "pStyle") ?? this.normal);
  }

  /** From 1 for the largest heading, or 0 for body text. */
  headingLevel(paragraph: Element): number {
    const styles = this.ofParagraph(paragraph);
    const outline = nearest([paragraph, ...styles], "pPr", "outlineLvl");
    const named = /^heading (\d)$/i.exec(setting(styles[0], "name") ?? "")?.[1];
    const level = outline ? Number(attribute(outline, "val")) + 1 : Number(named);
    return level >= 1 && level <= 9 ? Math.min(level, 6) : 0;
  }

  /** The format of a run, or of a paragraph's own mark when given its `pPr`. */
  ofRun(run: Element | undefined, paragraphStyles: Element[]): RunFormat {
    // In an equation, a run has a second set of properties, which may be inside a tracked insertion.
    const own = [...children(run, "rPr"), ...children(child(run, "ins"), "rPr")].flatMap((it) =>
      children(it),
    );
    const direct = (name: string) => own.find((it) => it.localName === name);
    const runStyles = this.lineage(attribute(direct("rStyle"), "val"));
    const inherited = [...runStyles, ...paragraphStyles, this.defaults];
    return {
      property: (name) => direct(name) ?? nearest(inherited, "rPr", name),
      // A switch that both styles turn on is off, as italics are within italics.
      has: (name) =>
        direct(name)
          ? isOn(direct(name))
          : isOn(nearest(runStyles, "rPr", name)) !== isOn(nearest(paragraphStyles, "rPr", name)),
      font: (kind) =>
        [direct("rFonts"), ...inherited.map((it) => child(it, "rPr", "rFonts"))]
          .map((fonts) => attribute(fonts, `${kind}Theme`) ?? attribute(fonts, kind))
          .find(Boolean),
    };
  }
}

export interface RunFormat {
  property(name: string): Element | undefined;
  has(name: "vanish" | "strike"): boolean;
  font(kind: "ascii" | "hAnsi" | "eastAsia" | "cs"): string | undefined;
}

/** A property from the first of its possible holders that has it. */
export function nearest(holders: (Element | undefined)[], ...path: string[]): Element | undefined {
  return holders.map((it) => child(it, ...path)).find(Boolean);
}

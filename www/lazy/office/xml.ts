// Elements are found by local name, because the strict and transitional formats differ in their namespaces.

type Parent = Element | null | undefined;

/** An element's children. Content that is stored twice, for newer and older programs, is given once. */
export function children(parent: Parent, name?: string): Element[] {
  const found: Element[] = [];
  for (let it = parent?.firstElementChild; it; it = it.nextElementSibling) {
    const versions = it.localName === "AlternateContent" ? children(it.firstElementChild) : [it];
    for (const version of versions) if (!name || version.localName === name) found.push(version);
  }
  return found;
}

/** The first element at the end of a path of names. */
export function child(parent: Parent, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => children(element, name)[0], parent ?? undefined);
}

/** The descendants that have one of the names and are not inside another that has. */
export function outermost(parent: Parent, ...names: string[]): Element[] {
  return children(parent).flatMap((it) => (names.includes(it.localName) ? [it] : outermost(it, ...names)));
}

export function attribute(element: Parent, name: string): string | undefined {
  return [...(element?.attributes ?? [])].find((it) => it.localName === name)?.value;
}

/** The `val` attribute, where most settings are kept, at the end of a path of names. */
export function setting(parent: Parent, ...path: string[]): string | undefined {
  return attribute(child(parent, ...path), "val");
}

/** Whether an element that stands for a switch is present and not turned off. */
export function isOn(element: Parent): boolean {
  return Boolean(element) && !isFalse(attribute(element, "val"));
}

export function isFalse(value: string | undefined): boolean {
  return value === "0" || value === "false" || value === "off";
}

export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

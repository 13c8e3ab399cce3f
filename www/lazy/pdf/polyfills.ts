// What pdf.js calls and does not supply, for Safari before 17.4 and Chrome before 119.

export function supplyWhatIsMissing(): void {
  supply(Promise, "withResolvers", () => {
    const resolvers = {};
    const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
    return { promise, ...resolvers };
  });
  // pdf.js only ever shortens a buffer with it, and does not use the old one again.
  supply(ArrayBuffer.prototype, "transferToFixedLength", function (this: ArrayBuffer, length?: number) {
    return this.slice(0, length);
  });
}

function supply(owner: object, name: string, value: unknown): void {
  if (!(name in owner)) Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}

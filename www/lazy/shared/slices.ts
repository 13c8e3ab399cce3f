const SLICE_MS = 8;

let sliceEnds = 0;

/** Works through `elements`, letting the page breathe whenever all callers together have had a slice of time. */
export async function inSlices<T>(elements: Iterable<T>, work: (element: T) => void): Promise<void> {
  for (const element of elements) {
    while (isSliceSpent()) await new Promise((resume) => setTimeout(resume));
    work(element);
  }
}

function isSliceSpent(): boolean {
  if (sliceEnds === 0) {
    sliceEnds = performance.now() + SLICE_MS;
    setTimeout(() => {
      sliceEnds = 0;
    });
  }
  return performance.now() > sliceEnds;
}

// The first click of a double click often puts another button under the pointer: Stop where Send was, or the
// guide's next answer. The second click was never meant for that one.

const DOUBLE_CLICK_MS = 500;
/** Safari on a phone counts no taps, so there a second one is known by its time and place. */
const DOUBLE_TAP = { ms: 300, pixels: 24 };

/** The last click that was let through. */
let last: MouseEvent | undefined;
let isTouch = false;

function repeats(click: MouseEvent, first: MouseEvent): boolean {
  const ms = click.timeStamp - first.timeStamp;
  const pixels = Math.hypot(click.clientX - first.clientX, click.clientY - first.clientY);
  const isDoubleTap = isTouch && click.detail > 0 && ms < DOUBLE_TAP.ms && pixels < DOUBLE_TAP.pixels;
  return isDoubleTap || (click.detail > 1 && ms < DOUBLE_CLICK_MS);
}

export function guardAgainstDoubleClicks(): void {
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  addEventListener(
    "click",
    (click) => {
      const control = click.target instanceof Element ? click.target.closest("button, a") : null;
      if (
        control &&
        last &&
        repeats(click, last) &&
        !control.closest("[data-repeats], .versions, dialog.cropper")
      ) {
        click.preventDefault();
        click.stopPropagation();
      } else {
        last = click;
      }
    },
    true,
  );
}

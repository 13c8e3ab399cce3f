// The dialog in which a photo is turned, and cut down to one problem.

import { type Cut, draw, WHOLE } from "./draw.ts";

export type Words = Record<"title" | "hint" | "start" | "end" | "turn" | "cancel" | "use", string>;

const PREVIEW_PIXELS = 900_000;
/** As fractions of the photo. */
const SMALLEST_SIDE = 0.05;
const KEY_STEP = 0.02;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowUp: [0, -KEY_STEP],
  ArrowDown: [0, KEY_STEP],
};

/** Nothing, if the student thinks better of the photo. */
export function chooseCut(photo: ImageBitmap, words: Words): Promise<Cut | undefined> {
  let cut = WHOLE;
  const start = make("button", { className: "corner start", ariaLabel: words.start });
  const end = make("button", { className: "corner end", ariaLabel: words.end });
  const frame = make("div", { className: "cut" }, start, end);
  const picture = make("div", { className: "shaded" }, draw(photo, cut, PREVIEW_PIXELS), make("div", {}));
  const stage = make("div", { className: "stage" }, picture, frame);

  const show = (next: Cut): void => {
    cut = next;
    const inset = [cut.top, 1 - cut.right, 1 - cut.bottom, cut.left].map((it) => `${it * 100}%`).join(" ");
    stage.style.setProperty("--cut", inset);
  };
  const moveStart = (x: number, y: number): void =>
    show({
      ...cut,
      left: clamp(x, 0, cut.right - SMALLEST_SIDE),
      top: clamp(y, 0, cut.bottom - SMALLEST_SIDE),
    });
  const moveEnd = (x: number, y: number): void =>
    show({
      ...cut,
      right: clamp(x, cut.left + SMALLEST_SIDE, 1),
      bottom: clamp(y, cut.top + SMALLEST_SIDE, 1),
    });
  start.onkeydown = onArrow((x, y) => moveStart(cut.left + x, cut.top + y));
  end.onkeydown = onArrow((x, y) => moveEnd(cut.right + x, cut.bottom + y));

  const pointOf = (event: PointerEvent): [number, number] => {
    const box = stage.getBoundingClientRect();
    return [
      clamp((event.clientX - box.x) / box.width, 0, 1),
      clamp((event.clientY - box.y) / box.height, 0, 1),
    ];
  };
  stage.onpointerdown = (down) => {
    const [fromX, fromY] = pointOf(down);
    const drawAfresh = (x: number, y: number): void => {
      if (Math.min(Math.abs(x - fromX), Math.abs(y - fromY)) < SMALLEST_SIDE) return;
      const [left, right] = [Math.min(x, fromX), Math.max(x, fromX)];
      show({ ...cut, left, right, top: Math.min(y, fromY), bottom: Math.max(y, fromY) });
    };
    const follow = down.target === start ? moveStart : down.target === end ? moveEnd : drawAfresh;
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = (move) => follow(...pointOf(move));
  };
  stage.onlostpointercapture = () => {
    stage.onpointermove = null;
  };
  const turn = (): void => {
    show({ ...WHOLE, quarterTurns: (cut.quarterTurns + 1) % 4 });
    picture.firstChild?.replaceWith(draw(photo, cut, PREVIEW_PIXELS));
  };

  const dialog = make("dialog", { className: "cropper", ariaLabel: words.title });
  const choices = [
    make("button", { onclick: turn }, words.turn),
    make("button", { onclick: () => dialog.close() }, words.cancel),
    make("button", { onclick: () => dialog.close("use"), className: "primary", autofocus: true }, words.use),
  ];
  dialog.append(make("h2", {}, words.title), make("p", { className: "muted" }, words.hint), stage);
  dialog.append(make("div", { className: "row end" }, ...choices));
  show(cut);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "use" ? cut : undefined);
    };
  });
}

function onArrow(move: (x: number, y: number) => void): (event: KeyboardEvent) => void {
  return (event) => {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    move(...step);
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

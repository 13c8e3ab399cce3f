// Follows a page's drawing operations to learn where each glyph, line and picture lies.
//
// The text that pdf.js offers is not enough for formulas: it has no fraction bars, and a symbol whose code is
// that of a tab or a line break is already gone from it.

import { OPS, Util } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { PDFOperatorList } from "pdfjs-dist/types/src/display/api.js";
import type { Atom, Box, Point } from "./geometry.ts";
import { addPath, boxOf, type Paths } from "./paths.ts";
import { depthOf, type Font, readerOf } from "./symbols.ts";

export interface Ink extends Paths {
  /** The glyphs in the order drawn, by their angle in degrees. Each lot is turned so that it reads level. */
  atoms: Map<number, Atom[]>;
  pictures: Box[];
  hasVerticalFont: boolean;
}

export interface LoadedFont extends Font {
  fontMatrix?: number[];
  isType3Font?: boolean;
  vertical?: boolean;
  widths?: Record<number, number>;
}

interface Glyph {
  originalCharCode: number;
  unicode: string;
  width: number;
  isSpace: boolean;
}

const IDENTITY = [1, 0, 0, 1, 0, 0];
const INVISIBLE = 3;

/** `view` turns the page's own coordinates into those of `sheet`, which is upright. */
export function inkOf(
  operations: PDFOperatorList,
  fontOf: (id: string) => LoadedFont,
  view: number[],
  sheet: Box,
): Ink {
  const ink: Ink = {
    atoms: new Map(),
    rules: [],
    strokes: [],
    drawings: [],
    pictures: [],
    hasVerticalFont: false,
  };
  const faces = new Map<string, Face>();
  const saved: State[] = [];
  let state = initialState(view);
  let isSpaced = false;
  let isMatrixUnused = false;

  function setFont(id: string, size: number) {
    const face = faces.get(id) ?? faceOf(fontOf(id));
    faces.set(id, face);
    Object.assign(state, { face, size });
  }

  function moveText(x: number, y: number) {
    state.line = Util.transform(state.line, [1, 0, 0, 1, x, y]);
    state.advance = 0;
  }

  function showText(glyphs: (Glyph | number)[]) {
    const { face, size: fontSize, stretch } = state;
    const matrix = Util.transform(state.matrix, state.line);
    const [a = 1, b = 0, c = 0, d = 1] = matrix;
    const sign = Math.sign(fontSize * stretch);
    const angle = Math.atan2(b * sign, a * sign);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const degrees = (Math.round((angle * 180) / Math.PI / 5) * 5 + 360) % 360;
    const scale = Math.hypot(a, b);
    const size = Math.abs((fontSize * face.em * (a * d - b * c)) / scale);
    const atoms = ink.atoms.get(degrees) ?? [];
    ink.atoms.set(degrees, atoms);
    ink.hasVerticalFont ||= face.isVertical;

    for (const glyph of glyphs) {
      if (typeof glyph === "number") {
        state.advance -= (glyph * fontSize * stretch) / 1000;
        continue;
      }
      const [x, y] = place(matrix, state.advance, state.rise);
      const own = glyph.width * face.unit * fontSize;
      state.advance += (own + state.letterSpacing + (glyph.isSpace ? state.wordSpacing : 0)) * stretch;
      const text = face.read(glyph.originalCharCode, glyph.unicode);
      if (text === " ") isSpaced = true;
      const isOnSheet = x >= sheet.left - size && x <= sheet.right && y >= sheet.bottom && y <= sheet.top;
      if (!text.trim() || !isOnSheet || !(size > 0)) continue;

      const [left, origin] = [x * cos + y * sin, y * cos - x * sin];
      // Letters that are set a little apart are still one word.
      const tracking = state.letterSpacing * scale * sign < 0.2 * size ? Math.max(0, state.letterSpacing) : 0;
      const right = left + Math.abs((own + tracking) * stretch) * scale;
      const depth = face.depth(glyph.originalCharCode) * size;
      const baseline = depth ? origin - depth / 2 - 0.22 * size : origin;
      const [bottom, top] = [origin - depth, depth ? origin : origin + 0.7 * size];
      atoms.push({
        text,
        left,
        right,
        bottom,
        top,
        baseline,
        size,
        isSpaced,
        isRough: state.mode === INVISIBLE,
      });
      isSpaced = false;
    }
  }

  const unitSquare = () => boxOf([0, 1].flatMap((x) => [0, 1].map((y) => place(state.matrix, x, y))));

  for (const [index, operation] of operations.fnArray.entries()) {
    const values = operations.argsArray[index];
    switch (operation) {
      case OPS.save:
        saved.push({ ...state });
        break;
      case OPS.paintFormXObjectBegin:
        saved.push({ ...state });
        if (values[0]) state.matrix = Util.transform(state.matrix, values[0]);
        isMatrixUnused = false;
        break;
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        // pdf.js is told to skip pictures, which are slow to decode. The matrix that placed one is left behind.
        if (isMatrixUnused) ink.pictures.push(unitSquare());
        isMatrixUnused = false;
        state = saved.pop() ?? state;
        break;
      case OPS.transform:
        state.matrix = Util.transform(state.matrix, values);
        isMatrixUnused = true;
        break;
      case OPS.paintSolidColorImageMask:
        // dvips draws its rules as one stretched pixel.
        addPath(ink, [0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 4], (x, y) => place(state.matrix, x, y));
        isMatrixUnused = false;
        break;
      case OPS.constructPath:
        if (values[0] === OPS.endPath) break;
        addPath(ink, values[1][0] ?? [], (x, y) => place(state.matrix, x, y));
        isMatrixUnused = false;
        break;
      case OPS.shadingFill:
      case OPS.paintImageXObject:
      case OPS.paintInlineImageXObject:
        isMatrixUnused = false;
        break;
      case OPS.showText:
        showText(values[0]);
        isMatrixUnused = false;
        break;
      case OPS.beginText:
      case OPS.setTextMatrix:
        state.line = values?.[0] ?? IDENTITY;
        state.advance = 0;
        break;
      case OPS.setLeadingMoveText:
        state.leading = -values[1];
        moveText(values[0], values[1]);
        break;
      case OPS.moveText:
        moveText(values[0], values[1]);
        break;
      case OPS.nextLine:
        moveText(0, -state.leading);
        break;
      case OPS.setFont:
        setFont(values[0], values[1]);
        break;
      case OPS.setGState:
        for (const [key, value] of values[0]) if (key === "Font") setFont(value[0], value[1]);
        break;
      case OPS.setHScale:
        state.stretch = values[0] / 100;
        break;
      default: {
        const setting = SETTINGS[operation];
        if (setting) state[setting] = values[0];
      }
    }
  }
  return ink;
}

const SETTINGS: Record<number, "leading" | "letterSpacing" | "wordSpacing" | "rise" | "mode"> = {
  [OPS.setLeading]: "leading",
  [OPS.setCharSpacing]: "letterSpacing",
  [OPS.setWordSpacing]: "wordSpacing",
  [OPS.setTextRise]: "rise",
  [OPS.setTextRenderingMode]: "mode",
};

type State = ReturnType<typeof initialState>;

function initialState(matrix: number[]) {
  const spacing = { advance: 0, leading: 0, letterSpacing: 0, wordSpacing: 0, rise: 0, stretch: 1 };
  return { matrix, line: IDENTITY, face: faceOf({}), size: 0, mode: 0, ...spacing };
}

type Face = ReturnType<typeof faceOf>;

function faceOf(font: LoadedFont) {
  const unit = font.fontMatrix?.[0] ?? 0.001;
  // A bitmap font may be drawn at any scale. A letter is about half as wide as its font is large.
  const widths = font.isType3Font ? Object.values(font.widths ?? {}).filter(Boolean) : [];
  const letter = Math.abs(unit * widths.reduce((sum, width) => sum + width, 0)) / widths.length;
  const em = letter > 2 || letter < 0.1 ? 2 * letter : 1;
  return { unit, em, read: readerOf(font), depth: depthOf(font), isVertical: font.vertical === true };
}

function place([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[], x: number, y: number): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

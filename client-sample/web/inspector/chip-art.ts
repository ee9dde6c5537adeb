import type { Chip, Point } from "baize-client";

import { make, penOf } from "./dom.js";
import { faceValue, stateOf } from "./words.js";

export const SANS = "Inter, system-ui, sans-serif";
const TURN = 2 * Math.PI;
export const STATE_COLORS = { exposed: "#5ee6b0", partial: "#f2b64c", covered: "#b48cff" };
const STATE_FILLS = { exposed: "#14614a", partial: "#2b2416", covered: "#38226e" };

// In device pixels.
const LEAST_RADIUS = 1.5;
const LEAST_RADIUS_WITH_FACE = 3.5;
const LEAST_RADIUS_WITH_INLAY = 8;
const LEAST_FONT_SIZE = 5;
const MOST_SPRITE_RADIUS = 128;
const MOST_SPRITES = 256;
// A sprite's half side, in radii: room for the shadow.
const SPRITE_REACH = 1.3;

// The colours of `baize render`: the least value, the body and the spots.
const WHITE = [1, "#e9e4d6", "#2a5db0"] as const;
const CLAYS = [
  WHITE,
  [5, "#c8312f", "#fff"],
  [10, "#2a5db0", "#fff"],
  [25, "#2f9e55", "#fff"],
  [50, "#ea7d24", "#fff"],
  [100, "#24242a", "#fff"],
  [500, "#7340a6", "#fff"],
  [1000, "#eec335", "#24242a"],
  [5000, "#e573a5", "#fff"],
  [25_000, "#35b3c4", "#fff"],
] as const;

type Pen = CanvasRenderingContext2D;
type Look = Pick<Chip, "id" | "value" | "state">;

export function disc(pen: Pen, { x, y }: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

// Chips with no value take turns, or a pile of them would be one blot.
function variantOf({ id, value }: Look): number {
  return id % (value === 0 ? CLAYS.length : 3);
}

const ORIGIN = { x: 0, y: 0 };

// These draw around the origin, at a radius of 100.

function ring(pen: Pen, radius: number, width: number, color: string, dashes = 0, share = 0): void {
  const step = (TURN * radius) / dashes;
  pen.setLineDash(dashes > 0 ? [step * share, step * (1 - share)] : []);
  pen.lineWidth = width;
  pen.strokeStyle = color;
  disc(pen, ORIGIN, radius);
  pen.stroke();
}

function fill(pen: Pen, radius: number, style: string | CanvasGradient, at = ORIGIN): void {
  pen.fillStyle = style;
  disc(pen, at, radius);
  pen.fill();
}

function letter(pen: Pen, value: number, pixels: number, color: string): void {
  const text = faceValue(value);
  const size = Math.min(62, 152 / text.length);
  if (value === 0 || (size * pixels) / 100 < LEAST_FONT_SIZE) return;
  pen.font = `700 ${size}px ${SANS}`;
  pen.textAlign = "center";
  pen.fillStyle = color;
  pen.fillText(text, 0, size * 0.36);
}

function drawClay(pen: Pen, look: Look, pixels: number): void {
  const [, body, spots] =
    (look.value === 0
      ? CLAYS[variantOf(look)]
      : CLAYS.filter(([least]) => least <= look.value).at(-1)) ?? WHITE;
  if (pixels < LEAST_RADIUS_WITH_FACE) {
    fill(pen, 100, body);
    // A dark dot would be lost on the felt.
    ring(pen, 88, 24, "#fff8");
    return;
  }
  const below = { x: 4, y: 9 };
  const shadow = pen.createRadialGradient(below.x, below.y, 88, below.x, below.y, 120);
  shadow.addColorStop(0, "#000a");
  shadow.addColorStop(1, "#0000");
  fill(pen, 120, shadow, below);
  fill(pen, 100, body);

  // Each is turned its own way, as thrown chips are.
  pen.save();
  pen.rotate(variantOf(look) * 0.35);
  ring(pen, 89, 22, spots, 6, 0.3);
  ring(pen, 68, 3, spots, 24, 0.5);
  pen.restore();
  // On a chip too small for its number, the inlay would only wash the colour out.
  if (pixels >= LEAST_RADIUS_WITH_INLAY) {
    fill(pen, 58, "#fbf7ec");
    ring(pen, 58, 3, "#0004");
  }
  const sheen = pen.createLinearGradient(-60, -80, 60, 80);
  sheen.addColorStop(0, "#ffffff38");
  sheen.addColorStop(0.5, "#ffffff00");
  sheen.addColorStop(0.5, "#00000000");
  sheen.addColorStop(1, "#00000038");
  fill(pen, 100, sheen);
  ring(pen, 98.5, 3, "#0007");
  letter(pen, look.value, pixels, "#24242a");
}

function drawState(pen: Pen, look: Look, pixels: number): void {
  const state = stateOf(look);
  const width = Math.min(30, Math.max(5, 130 / pixels));
  fill(pen, 100, STATE_FILLS[state]);
  ring(pen, 100 - width / 2, width, STATE_COLORS[state]);
  letter(pen, look.value, pixels, state === "partial" ? "#f2b64caa" : "#fff");
}

/** Draws one chip afresh. The pen must be in device pixels. */
export function drawChip(pen: Pen, look: Look, at: Point, pixels: number, xray = false): void {
  pen.save();
  pen.translate(at.x, at.y);
  pen.scale(pixels / 100, pixels / 100);
  (xray ? drawState : drawClay)(pen, look, pixels);
  pen.restore();
}

/** Draws chips by copying a picture of each kind, which is many times faster. */
export class Sprites {
  private readonly pictures = new Map<string, HTMLCanvasElement>();
  private scale = 0;
  private xray = false;

  /** The scale is in device pixels to the table's unit. */
  prepare(scale: number, xray: boolean): void {
    if (scale !== this.scale || xray !== this.xray) this.pictures.clear();
    this.scale = scale;
    this.xray = xray;
  }

  draw(pen: Pen, chip: Chip, at: Point, swell: number): void {
    const pixels = Math.max(LEAST_RADIUS, chip.radius * this.scale);
    const picture = this.picture(chip, pixels);
    if (picture) {
      const side = picture.width * swell;
      // On whole pixels, or it would blur.
      pen.drawImage(picture, Math.round(at.x - side / 2), Math.round(at.y - side / 2), side, side);
    } else {
      drawChip(pen, chip, at, pixels * swell, this.xray);
    }
  }

  private picture(chip: Chip, pixels: number): HTMLCanvasElement | undefined {
    const key = `${pixels} ${chip.value} ${this.xray ? chip.state : variantOf(chip)}`;
    let picture = this.pictures.get(key);
    if (!picture && pixels <= MOST_SPRITE_RADIUS && this.pictures.size < MOST_SPRITES) {
      const half = Math.ceil(pixels * SPRITE_REACH) + 1;
      picture = make("canvas");
      picture.width = picture.height = 2 * half;
      drawChip(penOf(picture), chip, { x: half, y: half }, pixels, this.xray);
      this.pictures.set(key, picture);
    }
    return picture;
  }
}

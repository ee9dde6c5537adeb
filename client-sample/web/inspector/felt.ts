// Draws the table itself: the felt, and the rail around it. Pens here are in CSS pixels.

import type { Rect, Shape } from "baize-client";

import type { Camera } from "./camera.js";
import { make, penOf } from "./dom.js";
import { grown, middle } from "./geometry.js";
import { traceShape } from "./trace.js";

type Pen = CanvasRenderingContext2D;
type Paint = string | CanvasGradient;

// How far the felt and the rail reach past what the table holds, as shares of its longer side.
const FELT_REACH = 0.022;
const RAIL_REACH = 0.046;
// The rail's curve and its shadow are each so many flat bands. A blur would cost far more.
const SHADES = 4;
const THEMES = {
  plain: { rail: ["#5a3520", "#2a160b"], felt: ["#1b8a55", "#0a4a2d"], ink: "#f3dc9b" },
  xray: { rail: ["#222b3d", "#121722"], felt: ["#111c30", "#080e1a"], ink: "#7f9cc9" },
} as const;

export function themeOf(xray: boolean) {
  return THEMES[xray ? "xray" : "plain"];
}

/** The boxes of the felt around what it holds, and of the rail around that. */
export function tableAround(extent: Rect): { felt: Rect; rail: Rect } {
  const side = Math.max(extent.width, extent.height);
  return { felt: grown(extent, side * FELT_REACH), rail: grown(extent, side * RAIL_REACH) };
}

let weave: HTMLCanvasElement | undefined;

function makeWeave(): HTMLCanvasElement {
  const canvas = make("canvas");
  canvas.width = canvas.height = 96;
  const grain = new ImageData(canvas.width, canvas.height);
  for (let index = 3; index < grain.data.length; index += 4) grain.data[index] = Math.random() * 22;
  penOf(canvas).putImageData(grain, 0, 0);
  return canvas;
}

/** Draws a table around the outline, which lies in the extent. The canvas must be empty. */
export function drawTable(pen: Pen, camera: Camera, outline: Shape, extent: Rect, xray: boolean) {
  const theme = themeOf(xray);
  const box = camera.boxToPixels(extent);
  const side = Math.max(box.width, box.height);
  const [felt, rail] = [side * FELT_REACH, side * RAIL_REACH];

  // A wide stroke with round joins reaches equally far from every part of an outline. So each band
  // follows the table's shape, whatever that is, and covers all but the rim of a wider one.
  const band = (reach: number, paint: Paint, opacity = 1) => {
    pen.globalAlpha = opacity;
    pen.strokeStyle = paint;
    pen.lineWidth = 2 * reach;
    pen.stroke();
    pen.globalAlpha = 1;
  };
  pen.save();
  pen.lineJoin = "round";
  traceShape(pen, camera, outline);

  const { x, y } = middle(box);
  const radius = Math.hypot(box.width, box.height) / 2 + felt;
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, theme.felt[0]);
  light.addColorStop(1, theme.felt[1]);
  band(felt, light);
  // The rail's shadow is deepest at the rim, as the light is laid back over it in steps.
  band(felt, "#000", 0.35);
  for (let shade = 1; shade <= SHADES; shade++) {
    band(felt * (1 - shade / (SHADES + 1)), light, 1 / (SHADES + 1 - shade));
  }
  pen.fillStyle = light;
  pen.fill("evenodd");

  // From here on, each band goes under the last: a bright line, the rail's shading, and its wood.
  pen.globalCompositeOperation = "destination-over";
  band(felt + Math.max(1, (rail - felt) / 14), theme.ink, 0.67);
  const wood = pen.createLinearGradient(0, box.y - rail, 0, box.y + box.height + rail);
  wood.addColorStop(0, theme.rail[0]);
  wood.addColorStop(1, theme.rail[1]);
  const step = (rail - felt) / (2 * SHADES + 2);
  for (let shade = 1; shade <= SHADES; shade++) band(felt + shade * step, "#000", 0.06);
  for (let shade = SHADES; shade >= 1; shade--) band(rail - shade * step, "#ffe0c0", 0.035);
  band(rail, wood);
  pen.restore();
}

/** Gives a grain to all that has been drawn, so that the zones look printed on the cloth. */
export function drawWeave(pen: Pen, camera: Camera): void {
  pen.save();
  pen.globalCompositeOperation = "source-atop";
  pen.fillStyle = pen.createPattern((weave ??= makeWeave()), "repeat") ?? "#0000";
  pen.fillRect(0, 0, camera.width, camera.height);
  pen.restore();
}

/** For bounds that the rail does not follow. */
export function drawBounds(pen: Pen, camera: Camera, bounds: Shape, xray: boolean): void {
  traceShape(pen, camera, bounds);
  pen.lineWidth = 1;
  pen.strokeStyle = `${themeOf(xray).ink}66`;
  pen.stroke();
}

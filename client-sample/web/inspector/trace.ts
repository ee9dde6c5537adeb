// Starts a path along a shape, for the caller to fill or stroke. Pens here are in CSS pixels.

import type { Polygon, Rect, Shape } from "baize-client";

import type { Camera } from "./camera.js";
import { disc } from "./chip-art.js";
import { boxOf, grown, middle } from "./geometry.js";

type Pen = CanvasRenderingContext2D;

/** The box is in pixels already. */
export function traceRounded(pen: Pen, { x, y, width, height }: Rect, radius: number): void {
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
}

/** Fill the path by the rule `evenodd`, or a polygon's holes may be filled in. */
export function traceShape(pen: Pen, camera: Camera, shape: Shape | undefined, corner = 0): void {
  const box = boxOf(shape);
  pen.beginPath();
  if (!shape || !box) return;
  const pixels = camera.boxToPixels(box);
  // A shape of no size still gets a mark.
  const isSpeck = Math.max(pixels.width, pixels.height) < 3;
  if (shape.circle) disc(pen, middle(pixels), Math.max(1.5, pixels.width / 2));
  else if (shape.polygon && !isSpeck) traceRings(pen, camera, shape.polygon);
  else traceRounded(pen, grown(pixels, isSpeck ? 1.5 : 0), corner);
}

function traceRings(pen: Pen, camera: Camera, { rings }: Polygon): void {
  for (const { points } of rings) {
    for (const [index, point] of points.entries()) {
      const { x, y } = camera.toPixels(point);
      if (index === 0) pen.moveTo(x, y);
      else pen.lineTo(x, y);
    }
    pen.closePath();
  }
}

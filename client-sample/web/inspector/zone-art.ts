// Draws the zones on the felt, and the plates that stand over the chips. Pens here are in CSS pixels.

import type { Mirror, Rect } from "baize-client";

import type { Camera } from "./camera.js";
import { SANS } from "./chip-art.js";
import { themeOf } from "./felt.js";
import { overlap } from "./geometry.js";
import { drawLabel } from "./label.js";
import { FEW_ZONES, type Marking } from "./markings.js";
import { traceRounded, traceShape } from "./trace.js";
import { chips, number } from "./words.js";

type Pen = CanvasRenderingContext2D;

const SLIM_PIXELS = 40;

export function drawZones(pen: Pen, camera: Camera, markings: Marking[], xray: boolean): void {
  const { ink } = themeOf(xray);
  const isFew = markings.length <= FEW_ZONES;
  // A mitre would stick far out of a polygon's sharp corner.
  pen.lineJoin = "round";
  for (const { zone, dye, girth } of markings) {
    const least = girth * camera.scale;
    traceShape(pen, camera, zone.shape, isFew ? Math.min(6, least / 8) : 0);
    pen.fillStyle = dye && !xray ? dye : "#ffffff0d";
    pen.fill("evenodd");
    pen.lineWidth = least < SLIM_PIXELS ? 0.75 : 1.5;
    pen.strokeStyle = ink;
    pen.stroke();
  }

  pen.fillStyle = isFew ? `${ink}cc` : xray ? ink : "#f8ecc6";
  for (const { label } of markings) drawLabel(pen, camera, label);
}

/** Each zone's name and total, on its outline, unless another plate is in the way. */
export function drawPlates(pen: Pen, camera: Camera, markings: Marking[], mirror: Mirror): void {
  if (mirror.zones.size > FEW_ZONES) return;
  const taken: Rect[] = [];
  pen.textAlign = "left";
  for (const { zone, girth, plate: anchor } of markings) {
    const total = mirror.totals.get(zone.number);
    if (!total?.count) continue;
    const size = girth * camera.scale < 110 ? 10 : 13;
    pen.font = `600 ${size}px ${SANS}`;
    // With its name, a slim zone's plate would hide the zones beside it.
    const name = girth * camera.scale < SLIM_PIXELS ? "" : `${zone.name}  `;
    const amount = total.value > 0 ? number(total.value) : chips(total.count);
    const nameWidth = pen.measureText(name).width;
    const width = nameWidth + pen.measureText(amount).width + size * 1.6;
    const height = size * 1.9;
    const { x, y } = camera.toPixels(anchor);
    const plate = { x: x - width / 2, y: y - height / 2, width, height };
    if (taken.some((other) => overlap(other, plate))) continue;
    taken.push(plate);

    traceRounded(pen, plate, height / 2);
    pen.fillStyle = "#0b1210f0";
    pen.fill();
    pen.lineWidth = 1;
    pen.strokeStyle = "#e6c87999";
    pen.stroke();
    pen.fillStyle = "#e6c879";
    pen.fillText(name, plate.x + size * 0.8, y + size * 0.36);
    pen.fillStyle = "#fff";
    pen.fillText(amount, plate.x + size * 0.8 + nameWidth, y + size * 0.36);
  }
}

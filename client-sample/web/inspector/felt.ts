// What lies under the chips, and the plates that stand over them. Pens here are in CSS pixels.

import type { Mirror, Rect, Zone } from "baize-client";

import type { Camera } from "./camera.js";
import { disc, SANS } from "./chip-art.js";
import { make, penOf } from "./dom.js";
import { boxOf, grown, middle, overlap } from "./geometry.js";
import { chips, number } from "./words.js";

type Pen = CanvasRenderingContext2D;

const SERIF = "Georgia, 'Times New Roman', serif";
// Among more zones than this, plates would hide the chips, and the zones on borders the lines.
const FEW_ZONES = 24;
const DYES = new Map([
  ["red", "#ad2029"],
  ["black", "#18181c"],
  ["green", "#148246"],
  ["blue", "#1f4e9e"],
]);
const THEMES = {
  plain: { rail: ["#5a3520", "#2a160b"], felt: ["#1b8a55", "#0a4a2d"], ink: "#f3dc9b" },
  xray: { rail: ["#222b3d", "#121722"], felt: ["#111c30", "#080e1a"], ink: "#7f9cc9" },
} as const;

/** A zone as it is drawn. */
export interface Marking {
  zone: Zone;
  box: Rect;
  lettering: string;
  dye: string | undefined;
}

/** Lowest priority first. A name whose last word is a colour paints its zone. */
export function markingsOf(mirror: Mirror): Marking[] {
  const all = [...mirror.zones.values()].flatMap((zone) => {
    const box = boxOf(zone.shape);
    const [, start = "", word = ""] = /^(?:(.*)[ _-])?([a-z]+)$/s.exec(zone.name) ?? [];
    const dye = DYES.get(word);
    return box ? { zone, box, dye, lettering: dye && start ? start : zone.name } : [];
  });
  const liesOnAnother = ({ zone, box }: Marking) =>
    all.some((other) => other.zone.priority < zone.priority && overlap(other.box, box));
  return all
    .filter((marking) => all.length <= FEW_ZONES || !liesOnAnother(marking))
    .sort((one, other) => one.zone.priority - other.zone.priority);
}

/** The felt around what it holds, and the rail around that. */
export function tableAround(extent: Rect): { felt: Rect; rail: Rect } {
  const side = Math.max(extent.width, extent.height);
  return { felt: grown(extent, side * 0.022), rail: grown(extent, side * 0.046) };
}

function rounded(pen: Pen, { x, y, width, height }: Rect, radius: number): void {
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
}

export function traceZone(pen: Pen, camera: Camera, zone: Zone, radius = 0): void {
  const box = boxOf(zone.shape);
  if (!box) return;
  // A zone of no size still gets a mark.
  const pixels = camera.boxToPixels(box);
  if (zone.shape?.circle) disc(pen, middle(pixels), Math.max(1.5, pixels.width / 2));
  else rounded(pen, grown(pixels, Math.max(pixels.width, pixels.height) < 3 ? 1.5 : 0), radius);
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

export function drawTable(pen: Pen, camera: Camera, extent: Rect, xray: boolean): void {
  const theme = THEMES[xray ? "xray" : "plain"];
  const table = tableAround(extent);
  const [felt, rail] = [camera.boxToPixels(table.felt), camera.boxToPixels(table.rail)];
  const thickness = felt.x - rail.x;
  const corner = thickness * 1.3;

  const wood = pen.createLinearGradient(0, rail.y, 0, rail.y + rail.height);
  wood.addColorStop(0, theme.rail[0]);
  wood.addColorStop(1, theme.rail[1]);
  pen.fillStyle = wood;
  rounded(pen, rail, corner + thickness);
  pen.fill();
  // Ever narrower strokes round the rail off, as a blur would at far more cost.
  rounded(pen, grown(felt, thickness * 0.55), corner + thickness * 0.55);
  pen.strokeStyle = "#ffffff05";
  for (let share = 0.8; share > 0; share -= 0.15) {
    pen.lineWidth = thickness * share;
    pen.stroke();
  }

  const { x, y } = middle(felt);
  const light = pen.createRadialGradient(x, y, 0, x, y, Math.hypot(felt.width, felt.height) / 2);
  light.addColorStop(0, theme.felt[0]);
  light.addColorStop(1, theme.felt[1]);
  rounded(pen, felt, corner);
  pen.fillStyle = light;
  pen.fill();
  pen.fillStyle = pen.createPattern((weave ??= makeWeave()), "repeat") ?? "#0000";
  pen.fill();

  pen.save();
  pen.clip();
  pen.strokeStyle = "#0000000d";
  for (let share = 1.5; share > 0; share -= 0.2) {
    pen.lineWidth = thickness * share;
    pen.stroke();
  }
  pen.restore();
  pen.strokeStyle = `${theme.ink}aa`;
  pen.lineWidth = Math.max(1, thickness / 14);
  pen.stroke();
}

export function drawZones(pen: Pen, camera: Camera, markings: Marking[], xray: boolean): void {
  const { ink } = THEMES[xray ? "xray" : "plain"];
  const isFew = markings.length <= FEW_ZONES;
  for (const { zone, dye, box } of markings) {
    const least = Math.min(box.width, box.height) * camera.scale;
    traceZone(pen, camera, zone, isFew ? Math.min(6, least / 8) : 0);
    pen.fillStyle = dye && !xray ? dye : "#ffffff0d";
    pen.fill();
    pen.lineWidth = least < 40 ? 0.75 : 1.5;
    pen.strokeStyle = ink;
    pen.stroke();
  }

  pen.textAlign = "center";
  pen.fillStyle = isFew ? `${ink}55` : xray ? ink : "#f8ecc6";
  for (const { lettering, box } of markings) {
    const pixels = camera.boxToPixels(box);
    const text = isFew ? lettering.toUpperCase() : lettering;
    pen.font = `bold 100px ${SERIF}`;
    // A short name is as large as a longer one beside it.
    const ems = Math.max(2, pen.measureText(text).width / 100);
    const size = Math.min((pixels.width * 0.8) / ems, pixels.height * (isFew ? 0.2 : 0.36), 400);
    if (size < 4.5) continue;
    const { x, y } = middle(pixels);
    pen.font = `bold ${size}px ${SERIF}`;
    pen.fillText(text, x, y + size * 0.34);
  }
}

/** Each zone's name and total, on its top edge, unless another plate is in the way. */
export function drawPlates(pen: Pen, camera: Camera, markings: Marking[], mirror: Mirror): void {
  if (mirror.zones.size > FEW_ZONES) return;
  const taken: Rect[] = [];
  pen.textAlign = "left";
  for (const { zone, box } of markings) {
    const total = mirror.totals.get(zone.number);
    if (!total?.count) continue;
    const pixels = camera.boxToPixels(box);
    const size = Math.min(pixels.width, pixels.height) < 110 ? 10 : 13;
    pen.font = `600 ${size}px ${SANS}`;
    const name = `${zone.name}  `;
    const amount = total.value > 0 ? number(total.value) : chips(total.count);
    const nameWidth = pen.measureText(name).width;
    const width = nameWidth + pen.measureText(amount).width + size * 1.6;
    const height = size * 1.9;
    const plate = { x: middle(pixels).x - width / 2, y: pixels.y - height / 2, width, height };
    if (taken.some((other) => overlap(other, plate))) continue;
    taken.push(plate);

    rounded(pen, plate, height / 2);
    pen.fillStyle = "#0b1210f0";
    pen.fill();
    pen.lineWidth = 1;
    pen.strokeStyle = "#e6c87999";
    pen.stroke();
    pen.fillStyle = "#e6c879";
    pen.fillText(name, plate.x + size * 0.8, pixels.y + size * 0.36);
    pen.fillStyle = "#fff";
    pen.fillText(amount, plate.x + size * 0.8 + nameWidth, pixels.y + size * 0.36);
  }
}

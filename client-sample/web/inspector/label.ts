// The lettering that is printed on a zone: what it says, and how it is fitted in.

import type { Point, Rect, Zone } from "baize-client";

import type { Camera } from "./camera.js";
import { make, penOf } from "./dom.js";
import { centerOf } from "./geometry.js";
import { roomFor } from "./polygon.js";
import { limitsOf } from "./words.js";

const SERIF = "Georgia, 'Times New Roman', serif";
// These two are font sizes in CSS pixels.
const LEAST_SIZE = 4.5;
const MOST_SIZE = 400;
// These are shares of the name's font size.
const CAPITAL_HEIGHT = 0.68;
const LIMITS_SIZE = 0.55;
const LIMITS_LINE_HEIGHT = 0.8;
// A label takes this share of the room that it has, which keeps it clear of the outline.
const FILL = 0.8;
// The angles that are tried in a polygon, in radians: every 5 degrees, up to 70 either way.
const TILTS = Array.from({ length: 29 }, (_, index) => ((index - 14) * 5 * Math.PI) / 180);
// One level line reads best. Each departure from that must make the name this many times as large.
const LEAST_GAIN = 1.2;

export interface Label {
  /** The name, on one line or two. */
  lines: string[];
  /** The smaller line under the name, which may be empty. */
  limits: string;
  center: Point;
  /** The name's font size, in the table's unit. */
  size: number;
  /** Clockwise, in radians. */
  angle: number;
}

let measuringPen: CanvasRenderingContext2D | undefined;

function widthInEms(text: string): number {
  measuringPen ??= penOf(make("canvas"));
  measuringPen.font = `bold 100px ${SERIF}`;
  return measuringPen.measureText(text).width / 100;
}

/** The box is the zone's. A grand label, for a table with few zones, has capitals and limits. */
export function labelOf(zone: Zone, box: Rect, lettering: string, isGrand: boolean): Label {
  const name = isGrand ? lettering.toUpperCase() : lettering;
  const limits = isGrand ? limitsOf(zone) : "";
  const center = centerOf(zone);
  const largest = box.height * (isGrand ? 0.2 : 0.36);
  const polygon = zone.shape?.polygon;

  const fit = (lines: string[], angle: number): Label => {
    // These are in ems. A short name is as large as a longer one beside it.
    const width = Math.max(2, ...lines.map(widthInEms), widthInEms(limits) * LIMITS_SIZE);
    const height = lines.length + (limits ? LIMITS_LINE_HEIGHT : 0);
    const room = polygon ? roomFor(polygon, { center, width, height, angle }) : box.width / width;
    return { lines, limits, center, angle, size: Math.min(largest, room * FILL) };
  };
  const plain = fit([name], 0);
  if (!polygon) return plain;

  const level = choose(
    plain,
    splitsOf(name).map((lines) => fit(lines, 0)),
  );
  return choose(
    level,
    TILTS.map((angle) => fit([name], angle)),
  );
}

// Each way to break the name into two lines at a space.
function splitsOf(name: string): string[][] {
  return [...name.matchAll(/ /g)].map(({ index }) => [name.slice(0, index), name.slice(index + 1)]);
}

function choose(usual: Label, others: Label[]): Label {
  const largest = others.reduce((best, label) => (label.size > best.size ? label : best), usual);
  return largest.size > usual.size * LEAST_GAIN ? largest : usual;
}

/** Uses the pen's fill style, and leaves out a line that would be too small to read. */
export function drawLabel(pen: CanvasRenderingContext2D, camera: Camera, label: Label): void {
  const size = Math.min(label.size * camera.scale, MOST_SIZE);
  if (size < LEAST_SIZE) return;
  const hasLimits = label.limits !== "" && size * LIMITS_SIZE >= LEAST_SIZE;
  // This is the distance from the first line's baseline to the last one's.
  const depth = size * (label.lines.length - 1 + (hasLimits ? LIMITS_LINE_HEIGHT : 0));
  const baseline = (size * CAPITAL_HEIGHT - depth) / 2;
  const { x, y } = camera.toPixels(label.center);
  pen.save();
  pen.translate(x, y);
  pen.rotate(label.angle);
  pen.textAlign = "center";
  pen.font = `bold ${size}px ${SERIF}`;
  label.lines.forEach((line, index) => pen.fillText(line, 0, baseline + index * size));
  if (hasLimits) {
    pen.font = `bold ${size * LIMITS_SIZE}px ${SERIF}`;
    pen.fillText(label.limits, 0, baseline + depth);
  }
  pen.restore();
}

// The box beside the pointer, which tells what lies under it.

import type { Mirror, Point, Zone } from "baize-client";

import { byId, setText } from "./dom.js";
import { chipAt, zoneAt } from "./geometry.js";
import { belonging, countsFor, holding, number, rulesOf, stateOf } from "./words.js";

// The least distance from the stage's edge, in pixels.
const MARGIN = 4;

/** A chip's zone is the one that it counts for, which need not be the one under the pointer. */
export function zoneToldAt(mirror: Mirror, at: Point): Zone | undefined {
  const chip = chipAt(mirror, at);
  return chip ? mirror.zones.get(chip.zone) : zoneAt(mirror, at);
}

export function describeSpot(mirror: Mirror, at: Point): string[] {
  const chip = chipAt(mirror, at);
  const zone = zoneToldAt(mirror, at);
  const total = zone && mirror.totals.get(zone.number);
  const lines: string[] = [];
  if (chip) {
    lines.push(`chip ${chip.id}, ${stateOf(chip)}, worth ${number(chip.value)}`);
    lines.push(...belonging(chip), countsFor(zone));
  }
  if (total) lines.push(`${zone.name}: ${holding(total)}`, ...rulesOf(zone));
  return lines;
}

/** Beside the pointer, on whichever side has more room, and always wholly on the stage. */
export function showTip(lines: string[], pointer: Point | undefined, gap: number): void {
  const tip = byId("tip");
  tip.hidden = !pointer || lines.length === 0;
  if (!pointer || tip.hidden) return;
  setText("tip", lines.join("\n"));
  const place = (at: number, size: number, room: number) => {
    const wanted = at > room / 2 ? at - gap - size : at + gap;
    return `${Math.max(MARGIN, Math.min(wanted, room - size - MARGIN))}px`;
  };
  const stage = byId("stage");
  tip.style.left = place(pointer.x, tip.offsetWidth, stage.clientWidth);
  tip.style.top = place(pointer.y, tip.offsetHeight, stage.clientHeight);
}

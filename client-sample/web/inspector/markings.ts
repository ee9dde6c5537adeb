// Chooses which zones are marked on the felt, and works out how each one looks.

import type { Mirror, Point, Rect, Zone } from "baize-client";

import { boxOf, centerOf, holds, middle, overlap, union } from "./geometry.js";
import { type Label, labelOf } from "./label.js";
import { clearanceAt, crossingsAt } from "./polygon.js";

/** Among more zones than this, plates would hide the chips, and the zones on borders the lines. */
export const FEW_ZONES = 24;
const DYES = new Map([
  ["red", "#ad2029"],
  ["black", "#18181c"],
  ["green", "#148246"],
  ["blue", "#1f4e9e"],
]);
// The zones of a group take these in turn, as rival bets do on a real felt.
const GROUP_DYES = ["#7a1f24", "#173f78", "#6b4d12", "#4a2670"];

interface BoxedZone {
  zone: Zone;
  box: Rect;
}

/** A zone as it is drawn. */
export interface Marking {
  zone: Zone;
  /** How wide it is across its centre, the narrow way. Lines and plates are finer on a slim zone. */
  girth: number;
  label: Label;
  dye: string | undefined;
  /** Where the plate with its total stands, on its outline. */
  plate: Point;
}

/** Lowest priority first. A zone whose kind of shape this page does not know is left out. */
export function markingsOf(mirror: Mirror): Marking[] {
  const all = [...mirror.zones.values()].flatMap((zone) => {
    const box = boxOf(zone.shape);
    return box ? { zone, box } : [];
  });
  const marked = all
    .filter((one) => all.length <= FEW_ZONES || !all.some((other) => liesOn(one, other)))
    .sort((one, other) => one.zone.priority - other.zone.priority);
  if (marked.length === 0) return [];

  const layout = marked.map(({ box }) => box).reduce(union);
  const isFew = marked.length <= FEW_ZONES;
  return marked.map((boxed) => {
    const { zone, box } = boxed;
    // A name whose last word is a colour paints its zone.
    const [, start = "", word = ""] = /^(?:(.*)[ _-])?([a-z]+)$/s.exec(zone.name) ?? [];
    const dye = DYES.get(word);
    const label = labelOf(zone, box, dye && start ? start : zone.name, isFew);
    return {
      zone,
      girth: girthOf(boxed),
      label,
      dye: dye ?? (isFew ? groupDyeOf(zone, marked) : undefined),
      plate: plateOf(boxed, layout),
    };
  });
}

function liesOn(upper: BoxedZone, lower: BoxedZone): boolean {
  if (upper.zone.priority <= lower.zone.priority || !overlap(upper.box, lower.box)) return false;
  const below = lower.zone.shape;
  if (!upper.zone.shape?.polygon && !below?.polygon) return true;
  // Polygons that only interlock have boxes that overlap too.
  return below !== undefined && holds(below, centerOf(upper.zone));
}

function girthOf({ zone, box }: BoxedZone): number {
  const polygon = zone.shape?.polygon;
  return polygon ? 2 * clearanceAt(polygon, centerOf(zone)) : Math.min(box.width, box.height);
}

function groupDyeOf({ name, group }: Zone, marked: BoxedZone[]): string | undefined {
  if (group === "") return undefined;
  const earlier = marked.filter(({ zone }) => zone.group === group && zone.name < name);
  return GROUP_DYES[earlier.length % GROUP_DYES.length];
}

// A plate stands straight above the centre. Polygons tend to lie close against each other, so one in
// the lower part of the layout has its plate straight below, away from its neighbours.
function plateOf({ zone, box }: BoxedZone, layout: Rect): Point {
  const { x, y } = centerOf(zone);
  if (!zone.shape?.polygon) return { x, y: box.y };
  const crossings = crossingsAt(zone.shape.polygon, x);
  const above = Math.max(box.y, ...crossings.filter((crossing) => crossing <= y));
  const below = Math.min(box.y + box.height, ...crossings.filter((crossing) => crossing >= y));
  return { x, y: y > middle(layout).y ? below : above };
}

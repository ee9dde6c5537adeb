import type { DeepPartial, Drop, Mirror, Point, Polygon, Rect, Shape } from "baize-client";

import { boxOf, centerOf, holds, middle } from "./geometry.js";
import { clearanceAt, polygonHolds } from "./polygon.js";

export const RAIN_CHIPS = 2000;
const CHIPS_A_BATCH = 25;
const MILLISECONDS_A_BATCH = 25;
// A thin polygon may fill so little of its box that no spot is found in it.
const MOST_TRIES = 200;

export interface Weather {
  mirror: Mirror;
  extent: Rect;
  /** Without it, chips are thrown. */
  mayPlace: boolean;
  chips: Pick<Drop, "value" | "radius" | "owner">[];
}

function pick<Item>(items: readonly Item[], weigh: (item: Item, index: number) => number) {
  let left = Math.random() * items.reduce((sum, item, index) => sum + weigh(item, index), 0);
  return items.find((item, index) => (left -= weigh(item, index)) <= 0);
}

function spotInPolygon(polygon: Polygon, box: Rect, radius: number): Point | undefined {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const center = { x: box.x + Math.random() * box.width, y: box.y + Math.random() * box.height };
    if (polygonHolds(polygon, center) && clearanceAt(polygon, center) >= radius) return center;
  }
  return undefined;
}

// Wholly inside where the chip fits, and in a circle or a rect thickest in the middle.
function spotIn(shape: Shape, box: Rect, radius: number): Point | undefined {
  if (shape.polygon) return spotInPolygon(shape.polygon, box, radius);
  const { x, y } = middle(box);
  const reach = (side: number) => Math.max(0, side / 2 - radius);
  const spread = () => Math.random() - Math.random();
  for (;;) {
    const [across, down] = [spread(), spread()];
    if (shape.circle && Math.hypot(across, down) > 1) continue;
    return { x: x + across * reach(box.width), y: y + down * reach(box.height) };
  }
}

function raindrop({ mirror, extent, mayPlace, chips }: Weather): DeepPartial<Drop> {
  const chip = pick(chips, (_, index) => 1 / (index + 2));
  const zone = pick([...mirror.zones.values()], ({ shape, stack }) => {
    const box = boxOf(shape);
    return box && !stack ? box.width * box.height : 0;
  });
  if (zone && !mayPlace) return { ...chip, zone: zone.name };

  const { bounds } = mirror.settings;
  const shape = zone?.shape ?? bounds ?? { rect: extent };
  const at = spotIn(shape, boxOf(shape) ?? extent, chip?.radius ?? 0) ?? (zone && centerOf(zone));
  if (at && (!bounds || holds(bounds, at))) return { ...chip, at };
  // The middle of a polygon's box may be out of bounds, but a corner never is.
  return { ...chip, at: bounds?.polygon?.rings[0]?.points[0] ?? middle(boxOf(bounds) ?? extent) };
}

/** Gives 2,000 chips over about two seconds, in batches of at most this size. */
export async function* rain(weather: Weather, maxBatch: number) {
  const size = Math.min(CHIPS_A_BATCH, maxBatch);
  for (let left = RAIN_CHIPS; left > 0; left -= size) {
    // A hidden tab's timers would stretch the rain over minutes.
    const pause = document.hidden
      ? undefined
      : new Promise((resolve) => setTimeout(resolve, MILLISECONDS_A_BATCH));
    yield Array.from({ length: Math.min(size, left) }, () => raindrop(weather));
    await pause;
  }
}

// Works out how large a table to draw, and of what shape.

import type { Mirror, Point, Polygon, Rect } from "baize-client";

import {
  aroundCircle,
  boxOf,
  centerOf,
  grown,
  holds,
  middle,
  union,
  usualRadius,
} from "./geometry.js";
import { aroundPolygon, clearanceAt, polygonHolds } from "./polygon.js";

function side({ width, height }: Rect): number {
  return Math.max(width, height);
}

/** What the felt must hold: the zones, the chips, and the bounds unless they dwarf those. */
export function extentOf(mirror: Mirror): Rect {
  const zones = [...mirror.zones.values()].flatMap(({ shape }) => boxOf(shape) ?? []);
  const boxes = [...zones, ...mirror.chips.map(aroundCircle)];
  const bounds = boxOf(mirror.settings.bounds);
  const radius = usualRadius(mirror);

  let extent = boxes.length > 0 ? boxes.reduce(union) : bounds;
  extent ??= { x: 0, y: 0, width: 40 * (radius ?? 1), height: 24 * (radius ?? 1) };
  if (bounds && side(bounds) <= 4 * side(extent)) extent = union(extent, bounds);

  // Room to play beside a lone chip, or a zone of no size.
  const least = Math.max(16 * (radius ?? 0), side(extent) / 3) || 16;
  const width = Math.max(extent.width, least);
  const height = Math.max(extent.height, least * 0.6);
  const { x, y } = middle(extent);
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * The polygon that the rail follows, which is the bounds. There is none if they are another kind of
 * shape or reach far past the extent, or if a zone or a chip would be left off the felt.
 */
export function railOf(mirror: Mirror, extent: Rect): Polygon | undefined {
  const polygon = mirror.settings.bounds?.polygon;
  if (!polygon) return undefined;
  const box = aroundPolygon(polygon);
  const corners = [box, { x: box.x + box.width, y: box.y + box.height }];
  const slack = side(extent) / 100;
  if (!corners.every((corner) => holds({ rect: grown(extent, slack) }, corner))) return undefined;

  const centers = [...[...mirror.zones.values()].map(centerOf), ...mirror.chips];
  // A centre may lie right on the outline, where rounding can put it on either side.
  const isOnFelt = (center: Point) =>
    polygonHolds(polygon, center) || clearanceAt(polygon, center) <= slack;
  return centers.every(isOnFelt) ? polygon : undefined;
}

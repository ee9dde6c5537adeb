import type { Circle, Mirror, Point, Rect, Shape, Zone } from "baize-client";

import { aroundPolygon, polygonHolds } from "./polygon.js";

export function aroundCircle({ x, y, radius }: Circle): Rect {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

/** Nothing for a kind of shape that this page does not know. */
export function boxOf(shape: Shape | undefined): Rect | undefined {
  if (shape?.polygon) return aroundPolygon(shape.polygon);
  return shape?.circle ? aroundCircle(shape.circle) : shape?.rect;
}

export function middle({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** For a polygon, the server gives a point deep inside it. Another shape's centre is its middle. */
export function centerOf({ center, shape }: Zone): Point {
  const box = boxOf(shape);
  return center ?? (box ? middle(box) : { x: 0, y: 0 });
}

export function grown({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function union(one: Rect, other: Rect): Rect {
  const x = Math.min(one.x, other.x);
  const y = Math.min(one.y, other.y);
  const width = Math.max(one.x + one.width, other.x + other.width) - x;
  return { x, y, width, height: Math.max(one.y + one.height, other.y + other.height) - y };
}

export function overlap(one: Rect, other: Rect): boolean {
  return (
    one.x < other.x + other.width &&
    other.x < one.x + one.width &&
    one.y < other.y + other.height &&
    other.y < one.y + one.height
  );
}

export function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

export function holds({ circle, rect, polygon }: Shape, { x, y }: Point): boolean {
  if (polygon) return polygonHolds(polygon, { x, y });
  if (circle) return distance(circle, { x, y }) <= circle.radius;
  if (!rect) return false;
  return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

/** The zone of highest priority at the point. */
export function zoneAt(mirror: Mirror, point: Point): Zone | undefined {
  return [...mirror.zones.values()]
    .filter(({ shape }) => shape && holds(shape, point))
    .sort((one, other) => other.priority - one.priority || (one.name < other.name ? -1 : 1))[0];
}

export function chipAt(mirror: Mirror, point: Point) {
  return mirror.chips.filter((chip) => distance(chip, point) <= chip.radius).at(-1);
}

/** The radius of a typical chip of the table, if anything tells it. */
export function usualRadius(mirror: Mirror): number | undefined {
  const { chips } = mirror;
  return mirror.settings.denominations[0]?.radius ?? chips[chips.length >> 1]?.radius;
}

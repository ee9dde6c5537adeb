import type { Circle, Mirror, Point, Rect, Shape, Zone } from "baize-client";

export function aroundCircle({ x, y, radius }: Circle): Rect {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

/** Nothing for a kind of shape that this page does not know. */
export function boxOf(shape: Shape | undefined): Rect | undefined {
  return shape?.circle ? aroundCircle(shape.circle) : shape?.rect;
}

export function middle({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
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

export function holds({ circle, rect }: Shape, { x, y }: Point): boolean {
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

/** What the felt must hold: the zones, the chips, and the bounds unless they dwarf those. */
export function extentOf(mirror: Mirror): Rect {
  const zones = [...mirror.zones.values()].flatMap(({ shape }) => boxOf(shape) ?? []);
  const boxes = [...zones, ...mirror.chips.map(aroundCircle)];
  const bounds = boxOf(mirror.settings.bounds);
  const radius = usualRadius(mirror);
  const side = ({ width, height }: Rect) => Math.max(width, height);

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

// Measures polygons for drawing and pointing. These use floating point: the server, which is exact,
// decides which zone a chip counts for.

import type { Point, Polygon, Rect } from "baize-client";

type Edge = [from: Point, to: Point];

// A mirror never edits a polygon, so its edges are listed only once.
const knownEdges = new WeakMap<Polygon, Edge[]>();

function edgesOf(polygon: Polygon): Edge[] {
  let edges = knownEdges.get(polygon);
  if (!edges) {
    edges = polygon.rings.flatMap(({ points }) =>
      points.map((point, index): Edge => [points.at(index - 1) ?? point, point]),
    );
    knownEdges.set(polygon, edges);
  }
  return edges;
}

export function aroundPolygon({ rings }: Polygon): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { points } of rings) {
    for (const { x, y } of points) {
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x);
      bottom = Math.max(bottom, y);
    }
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** The y of each place where the outline crosses the upright line at this x. */
export function crossingsAt(polygon: Polygon, x: number): number[] {
  const crossings: number[] = [];
  for (const [from, to] of edgesOf(polygon)) {
    // An edge has its left end and not its right, so a line through a corner crosses only once.
    if (x < Math.min(from.x, to.x) || x >= Math.max(from.x, to.x)) continue;
    crossings.push(from.y + ((x - from.x) / (to.x - from.x)) * (to.y - from.y));
  }
  return crossings;
}

/** Whether the point is inside an odd number of the rings. */
export function polygonHolds(polygon: Polygon, point: Point): boolean {
  return crossingsAt(polygon, point.x).filter((y) => y <= point.y).length % 2 === 1;
}

/** Half the side of the largest square about the point that the outline does not cut. */
export function clearanceAt(polygon: Polygon, center: Point): number {
  return roomFor(polygon, { center, width: 2, height: 2, angle: 0 });
}

/** A rect that is centred on a point, and turned clockwise by an angle in radians. */
export interface TurnedRect {
  center: Point;
  width: number;
  height: number;
  angle: number;
}

/** By what factor the rect can grow about its centre before it meets the polygon's outline. */
export function roomFor(polygon: Polygon, { center, width, height, angle }: TurnedRect): number {
  // In these coordinates, the rect is the square from -1 to 1.
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const local = ({ x, y }: Point): Point => ({
    x: ((x - center.x) * cos + (y - center.y) * sin) / (width / 2),
    y: ((y - center.y) * cos - (x - center.x) * sin) / (height / 2),
  });
  return edgesOf(polygon).reduce(
    (least, [from, to]) => Math.min(least, halfSideToReach(local(from), local(to))),
    Infinity,
  );
}

// A square that grows about the origin first meets an edge either at one of the edge's ends, or
// with one of its own corners. Those run along the diagonals, where x = y or x = -y.
function halfSideToReach(from: Point, to: Point): number {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const onDiagonals = [(from.y - from.x) / (across - down), -(from.y + from.x) / (across + down)];
  const shares = [0, 1, ...onDiagonals.filter((share) => share > 0 && share < 1)];
  const halfSideAt = (share: number) =>
    Math.max(Math.abs(from.x + share * across), Math.abs(from.y + share * down));
  return Math.min(...shares.map(halfSideAt));
}

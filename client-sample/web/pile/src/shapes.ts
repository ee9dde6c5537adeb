import { lengthOf, library } from "./library.js";
import { ErrorCode, PileError } from "./pile-error.js";

export interface Point {
  x: number;
  y: number;
}

export interface Circle extends Point {
  radius: number;
}

/** It runs from its least corner (x, y) to (x + width, y + height). */
export interface Rect extends Point {
  width: number;
  height: number;
}

/**
 * One or more rings of three or more points. A point is in it if it lies on an edge, or inside an odd
 * number of rings. So a ring in a ring is a hole.
 */
export interface Polygon {
  rings: readonly { points: readonly Point[] }[];
}

/** Give one of the three. A radius, width or height may be 0. */
export interface Shape {
  circle?: Circle | undefined;
  rect?: Rect | undefined;
  polygon?: Polygon | undefined;
}

/** How a circle meets a shape, from the weakest contact to the strongest. */
export enum Contact {
  NONE = 0,
  /** They share a point. */
  TOUCH = 1,
  /** The circle's centre is in the shape. */
  CENTER = 2,
  /** The whole circle is in the shape. */
  INSIDE = 3,
}

// The layout of a baize_shape. Its five lengths stand in a row.
const SHAPE = { kind: 0, ringCount: 4, lengths: 8, ringSizes: 48, points: 52, size: 56 };
const KINDS = { circle: 1, rect: 2, polygon: 3 };
const FORMS =
  "{circle: {x, y, radius}}, {rect: {x, y, width, height}} or {polygon: {rings: [{points: [{x, y}, …]}]}}";

/** The strongest contact that the circle has with the shape. It needs no pile. */
export function contact(shape: Shape, { x, y, radius }: Circle): Contact {
  const lib = library();
  const lengths = [lengthOf(x), lengthOf(y), lengthOf(radius)] as const;
  withShape(shape, (block) => lib.check(lib.c.baize_pile_contact(block, ...lengths, lib.output)));
  return lib.view.getInt32(lib.output, true);
}

/** Lends the shape as a baize_shape in the module's memory. */
export function withShape<Result>(shape: Shape, use: (block: number) => Result): Result {
  const lib = library();
  const { kind, lengths, rings } = partsOf(shape);
  const points = rings.flatMap((ring) => ring.points.flatMap(({ x, y }) => [x, y]));
  return lib.withBlock(SHAPE.size + 8 * points.length + 4 * rings.length, (block) => {
    const { view } = lib;
    const pointsAt = block + SHAPE.size;
    const sizesAt = pointsAt + 8 * points.length;
    const write = (start: number, numbers: number[]) =>
      numbers.forEach((value, index) => view.setFloat64(start + 8 * index, lengthOf(value), true));
    view.setInt32(block + SHAPE.kind, kind, true);
    view.setUint32(block + SHAPE.ringCount, rings.length, true);
    view.setUint32(block + SHAPE.ringSizes, sizesAt, true);
    view.setUint32(block + SHAPE.points, pointsAt, true);
    write(block + SHAPE.lengths, lengths);
    write(pointsAt, points);
    rings.forEach((ring, index) => view.setUint32(sizesAt + 4 * index, ring.points.length, true));
    return use(block);
  });
}

function partsOf({ circle, rect, polygon }: Shape) {
  if ([circle, rect, polygon].filter(Boolean).length === 1) {
    if (circle)
      return { kind: KINDS.circle, lengths: [circle.x, circle.y, circle.radius], rings: [] };
    if (rect)
      return { kind: KINDS.rect, lengths: [rect.x, rect.y, 0, rect.width, rect.height], rings: [] };
    if (polygon && isPolygon(polygon))
      return { kind: KINDS.polygon, lengths: [], rings: polygon.rings };
  }
  throw new PileError(ErrorCode.BAD_SHAPE, `a shape must be ${FORMS}`);
}

// This is for callers in plain JavaScript.
function isPolygon({ rings }: Polygon): boolean {
  const isList = (value: unknown) => Array.isArray(value);
  return isList(rings) && rings.every(({ points }) => isList(points));
}

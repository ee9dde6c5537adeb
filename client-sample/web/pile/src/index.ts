export { init } from "./library.js";
export { type Change, type Chip, Pile, type PileOptions, State } from "./pile.js";
export { ErrorCode, PileError } from "./pile-error.js";
export {
  type Circle,
  Contact,
  contact,
  type Point,
  type Polygon,
  type Rect,
  type Shape,
} from "./shapes.js";

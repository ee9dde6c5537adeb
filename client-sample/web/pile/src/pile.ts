import { lengthOf, library } from "./library.js";
import { ErrorCode } from "./pile-error.js";
import { type Circle, type Shape, withShape } from "./shapes.js";

/** How much of a chip shows. Exposed and partial chips are the visible ones. */
export enum State {
  /** No chip above shares any area with it. */
  EXPOSED = 1,
  PARTIAL = 2,
  /** Every point of it lies in some chip above, though perhaps in no single one. */
  COVERED = 3,
}

/** Its lengths are the rounded ones. */
export interface Chip extends Circle {
  state: State;
}

/** A change in the state of one chip. */
export interface Change {
  id: number;
  state: State;
  previousState: State;
  /** If the chip is now covered, the id of the chip that hid the last of it, and otherwise 0. */
  buriedBy: number;
}

export interface PileOptions {
  /** Starts the pile as `forgetCovered(true)` would. */
  forgetCovered?: boolean;
}

// The layouts of a baize_change and a baize_chip.
const CHANGE = { id: 0, buriedBy: 8, state: 16, previousState: 20, size: 24 };
const CHIP = { x: 0, y: 8, radius: 16, state: 24 };
const ID_BYTES = 8;

/** A pile in the module's memory. The pointer is 0 once the pile has been freed. */
interface Handle {
  pointer: number;
}

function free(handle: Handle): void {
  library().c.baize_pile_destroy(handle.pointer);
  handle.pointer = 0;
}

// This frees a pile some time after the game has let go of it, unless `dispose` has already.
const abandoned = new FinalizationRegistry(free);

/**
 * An ordered pile of round chips that knows exactly which are covered. Lengths are rounded to 0.0001.
 * Coordinates lie within ±100,000, and a radius is at most 10,000. Bad input throws a PileError.
 */
export class Pile {
  private readonly lib = library();
  private readonly c = this.lib.c;
  private readonly handle: Handle = { pointer: this.c.baize_pile_create() };

  constructor({ forgetCovered = false }: PileOptions = {}) {
    if (this.pile === 0) throw this.lib.error(ErrorCode.OUT_OF_MEMORY);
    abandoned.register(this, this.handle);
    this.forgetCovered(forgetCovered);
  }

  /** All the chips on the pile. */
  get count(): number {
    return this.counts()[0];
  }

  get visibleCount(): number {
    return this.counts()[1];
  }

  /** Drops a chip on top, and gives its id. Ids count from 1, and a pile never uses one twice. */
  drop(x: number, y: number, radius: number): number {
    const { lib, c, pile } = this;
    lib.check(c.baize_pile_drop(pile, lengthOf(x), lengthOf(y), lengthOf(radius), lib.output));
    return readId(lib.view, lib.output);
  }

  /** Lifts a chip and drops it on top, with the same id and radius. */
  move(id: number, x: number, y: number): void {
    this.lib.check(this.c.baize_pile_move(this.pile, wideId(id), lengthOf(x), lengthOf(y)));
  }

  /** Removes one chip or several, all or none. */
  remove(ids: number | Iterable<number>): void {
    const { lib, c, pile } = this;
    const list = typeof ids === "object" ? [...ids] : [ids];
    lib.withBlock(ID_BYTES * list.length, (block) => {
      const { view } = lib;
      list.forEach((id, index) => view.setBigUint64(block + ID_BYTES * index, wideId(id), true));
      lib.check(c.baize_pile_remove(pile, block, list.length));
    });
  }

  clear(): void {
    this.lib.check(this.c.baize_pile_clear(this.pile));
  }

  /**
   * While this is on, a chip leaves the pile as soon as it is covered, though `changes` tells of its
   * burial. Memory then follows the visible chips, but no removal or move brings such a chip back.
   */
  forgetCovered(forgets = true): void {
    this.lib.check(this.c.baize_pile_forget_covered(this.pile, forgets ? 1 : 0));
  }

  /**
   * The chips whose state the last successful edit changed, in no order. A chip that it dropped or
   * removed is not among them, but one that it moved can be.
   */
  changes(): Change[] {
    const { lib, c, pile } = this;
    lib.check(c.baize_pile_changes(pile, lib.output, lib.output + 4));
    const { view } = lib;
    const start = view.getUint32(lib.output, true);
    const end = start + CHANGE.size * view.getUint32(lib.output + 4, true);
    const changes: Change[] = [];
    for (let at = start; at < end; at += CHANGE.size) {
      changes.push({
        id: readId(view, at + CHANGE.id),
        state: view.getInt32(at + CHANGE.state, true),
        previousState: view.getInt32(at + CHANGE.previousState, true),
        buriedBy: readId(view, at + CHANGE.buriedBy),
      });
    }
    return changes;
  }

  state(id: number): State {
    return this.chip(id).state;
  }

  chip(id: number): Chip {
    const { lib, c, pile } = this;
    lib.check(c.baize_pile_chip(pile, wideId(id), lib.output));
    const { view, output } = lib;
    return {
      x: view.getFloat64(output + CHIP.x, true),
      y: view.getFloat64(output + CHIP.y, true),
      radius: view.getFloat64(output + CHIP.radius, true),
      state: view.getInt32(output + CHIP.state, true),
    };
  }

  /** The ids of the visible chips in the order in which to draw them, bottom first. */
  visible(): number[] {
    const { c, pile, visibleCount } = this;
    return this.list(visibleCount, (ids, count) =>
      c.baize_pile_visible(pile, ids, visibleCount, count),
    );
  }

  /** The ids of the chips, covered or not, that share a point with the shape, topmost first. */
  hit(shape: Shape): number[] {
    const { c, pile, count: all } = this;
    return withShape(shape, (block) =>
      this.list(all, (ids, count) => c.baize_pile_hit(pile, block, ids, all, count)),
    );
  }

  /** Frees the pile's memory now, and not when the garbage collector gets to it. */
  dispose(): void {
    free(this.handle);
  }

  private get pile(): number {
    return this.handle.pointer;
  }

  private counts(): [chips: number, visible: number] {
    const { lib, c, pile } = this;
    lib.check(c.baize_pile_count(pile, lib.output, lib.output + 4));
    return [lib.view.getUint32(lib.output, true), lib.view.getUint32(lib.output + 4, true)];
  }

  private list(capacity: number, fill: (ids: number, count: number) => number): number[] {
    const { lib } = this;
    return lib.withBlock(ID_BYTES * capacity, (block) => {
      lib.check(fill(block, lib.output));
      const { view } = lib;
      const length = view.getUint32(lib.output, true);
      return Array.from({ length }, (_, index) => readId(view, block + ID_BYTES * index));
    });
  }
}

function readId(view: DataView, at: number): number {
  return view.getUint32(at, true) + 2 ** 32 * view.getUint32(at + 4, true);
}

// No chip has the id 0, so the library refuses whatever is not a whole number.
function wideId(id: number): bigint {
  return Number.isSafeInteger(id) ? BigInt(id) : 0n;
}

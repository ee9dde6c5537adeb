// The WebAssembly module, and the memory through which its functions take and give lists.

import bytes from "baize_pile.wasm";

import { ErrorCode, PileError } from "./pile-error.js";

type Pointer = number;

/** The functions of baize_pile.h. A size_t has 32 bits here. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(bytes: number): Pointer;
  free(block: Pointer): void;
  baize_pile_create(): Pointer;
  baize_pile_destroy(pile: Pointer): void;
  baize_pile_drop(pile: Pointer, x: number, y: number, radius: number, id: Pointer): number;
  baize_pile_move(pile: Pointer, id: bigint, x: number, y: number): number;
  baize_pile_remove(pile: Pointer, ids: Pointer, count: number): number;
  baize_pile_clear(pile: Pointer): number;
  baize_pile_forget_covered(pile: Pointer, forgets: number): number;
  baize_pile_changes(pile: Pointer, changes: Pointer, count: Pointer): number;
  baize_pile_chip(pile: Pointer, id: bigint, chip: Pointer): number;
  baize_pile_count(pile: Pointer, chips: Pointer, visible: Pointer): number;
  baize_pile_visible(pile: Pointer, ids: Pointer, capacity: number, count: Pointer): number;
  baize_pile_hit(
    pile: Pointer,
    shape: Pointer,
    ids: Pointer,
    capacity: number,
    count: Pointer,
  ): number;
  baize_pile_contact(
    shape: Pointer,
    x: number,
    y: number,
    radius: number,
    contact: Pointer,
  ): number;
  baize_pile_error_message(error: number): Pointer;
}

const MAX_BLOCK_BYTES = 2 ** 31 - 1;

export class Library {
  /** A block for what a function writes to its arguments. It holds the largest, a baize_chip. */
  readonly output: Pointer;
  private currentView: DataView;

  constructor(readonly c: Exports) {
    c._initialize();
    this.output = c.malloc(32);
    this.currentView = new DataView(c.memory.buffer);
  }

  /** Any call may make the memory grow, which ends the earlier view of it. */
  get view(): DataView {
    const { buffer } = this.c.memory;
    if (this.currentView.buffer !== buffer) this.currentView = new DataView(buffer);
    return this.currentView;
  }

  /** Throws unless the function's result is BAIZE_OK. */
  check(result: number): void {
    if (result !== 0) throw this.error(result);
  }

  error(code: ErrorCode): PileError {
    if (code === ErrorCode.NULL_POINTER)
      return new PileError(code, "the pile has been disposed of");
    const text = new Uint8Array(this.c.memory.buffer, this.c.baize_pile_error_message(code));
    return new PileError(code, String.fromCharCode(...text.subarray(0, text.indexOf(0))));
  }

  /** Lends a block of the module's memory. */
  withBlock<Result>(size: number, use: (block: Pointer) => Result): Result {
    const block = size > MAX_BLOCK_BYTES ? 0 : this.c.malloc(size);
    if (block === 0) throw this.error(ErrorCode.OUT_OF_MEMORY);
    try {
      return use(block);
    } finally {
      this.c.free(block);
    }
  }
}

/** WebAssembly would take null for 0 and "5" for 5. This has the library refuse them. */
export function lengthOf(value: unknown): number {
  return typeof value === "number" ? value : NaN;
}

let loading: Promise<void> | undefined;
let loaded: Library | undefined;

/** Compiles the module, once. Wait for this before you make a pile or call `contact`. */
export function init(): Promise<void> {
  return (loading ??= load());
}

export function library(): Library {
  if (!loaded) throw new Error("baize-pile is not ready: call `await init()` first");
  return loaded;
}

async function load(): Promise<void> {
  // The module uses the system only to report a failed assertion, and to stop.
  const stop = () => {
    throw new Error("baize-pile has a bug, and has stopped");
  };
  const { instance } = await WebAssembly.instantiate(bytes, {
    env: { emscripten_notify_memory_growth: () => undefined },
    wasi_snapshot_preview1: { fd_close: stop, fd_seek: stop, fd_write: stop, proc_exit: stop },
  });
  loaded = new Library(instance.exports as unknown as Exports);
}

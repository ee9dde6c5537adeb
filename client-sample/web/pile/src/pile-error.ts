/** The numbers are those of baize_pile.h. */
export enum ErrorCode {
  /** The pile has been disposed of. */
  NULL_POINTER = 1,
  NOT_A_NUMBER = 2,
  OUT_OF_RANGE = 3,
  UNKNOWN_ID = 4,
  OUT_OF_MEMORY = 5,
  REPEATED_ID = 6,
  BAD_SHAPE = 7,
}

/** A call that throws this has changed nothing. */
export class PileError extends Error {
  override readonly name = "PileError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

import { Code, Refusal, type Round } from "./protocol.js";

/**
 * How a request failed.
 * - `refused`: the server turned it down, or the client did before sending it. It was not applied.
 * - `unreachable`: a command was never sent, or a query got no answer. Nothing was applied.
 * - `unknown`: the command may have been applied, or may yet be.
 */
export type Outcome = "refused" | "unreachable" | "unknown";

/** What the client's promises reject with. The message may quote users' text: show it as text. */
export class BaizeError extends Error {
  override readonly name = "BaizeError";

  constructor(
    readonly outcome: Outcome,
    /** The server's, or one that the client wrote where the server gave none. */
    readonly refusal: Refusal,
  ) {
    super(describe(refusal));
  }

  get code(): Code {
    return this.refusal.code;
  }

  /** The zone whose house rule was broken. A rule of the whole table has none. */
  get zone(): string | undefined {
    return this.refusal.zone || undefined;
  }

  /** The bound that was passed, if one was. */
  get limit(): number | undefined {
    return this.refusal.limit;
  }

  /**
   * How much a house rule still lets the owner add to their stake. With `Code.BELOW_MIN`, it is how
   * much the stake would fall short. Other refusals have none.
   */
  get room(): number | undefined {
    return this.refusal.room;
  }

  /** With `Code.ALREADY_ANNOUNCED`: the round, with the outcome that it was given first. */
  get announced(): Round | undefined {
    return this.refusal.announced;
  }
}

/**
 * The refusal's message, and its field if the message does not name it. A house rule's message is
 * written for the player, so it is left as it is.
 */
export function describe({ message, field, room }: Refusal): string {
  const isHouseRule = room !== undefined;
  return isHouseRule || message.includes(field) ? message : `${field}: ${message}`;
}

export function refusal(code: Code, message: string, field = ""): Refusal {
  return Refusal.create({ code, message, field });
}

/** The client's own refusal of a request, for what is wrong with this field. */
export function invalid(field: string, problem: string): BaizeError {
  const message = field ? `${field} ${problem}` : problem;
  return new BaizeError("refused", refusal(Code.INVALID_ARGUMENT, message, field));
}

export function unavailable(message: string): Refusal {
  return Refusal.create({ code: Code.UNAVAILABLE, message, retryable: true });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

import { BaizeError, messageOf, refusal } from "./errors.js";
import { Code, type DeepPartial, type Refusal, type Reply, Request } from "./protocol.js";

type Body = Exclude<keyof Request, "id" | "table" | "key" | "conditions" | "note">;
export type Kind = "command" | "query" | "own";

// A Record, so that the compiler asks for a decision on each new kind of request.
const KINDS: Record<Body, Kind> = {
  change: "command",
  createTable: "command",
  deleteTable: "command",
  setZones: "command",
  removeZones: "command",
  openRound: "command",
  seal: "command",
  listTables: "query",
  getSummary: "query",
  listChips: "query",
  hit: "query",
  getTotals: "query",
  ping: "query",
  watch: "own",
  unwatch: "own",
  hello: "own",
  renew: "own",
};

// Of these fields, the wire keeps the last that is set.
const ONE_OF: readonly (readonly string[])[] = [
  Object.keys(KINDS),
  ["at", "zone"],
  ["circle", "rect"],
];

// The fields of a request whose type is uint64 or uint32.
const UNSIGNED = /\.(value|id|ids\[\d+\]|epoch|round|budget|milliseconds|pageSize)$/;

/** A request as it goes on the wire, but for its id and a key that the client gives it. */
export interface Prepared {
  table: string;
  body: Body;
  kind: Kind;
  needsKey: boolean;
  /** The round that its conditions require, or 0. */
  round: number;
  bytes: Uint8Array;
}

/** Throws a BaizeError if encoding would change the request's meaning. */
export function prepare(given: DeepPartial<Request>): Prepared {
  try {
    const request = Request.create(given);
    checkFields(given, request, "");
    const body = (Object.keys(KINDS) as Body[]).find((name) => request[name] !== undefined);
    if (!body) throw invalid("", "the request has no body");
    const kind = KINDS[body];
    const needsKey = kind === "command" && !request.key?.name;
    const bytes = Request.encode({ ...request, id: 0, key: needsKey ? undefined : request.key });
    const round = request.conditions?.round ?? 0;
    return { table: request.table, body, kind, needsKey, round, bytes: bytes.finish() };
  } catch (error) {
    if (error instanceof BaizeError) throw error;
    throw invalid("", `the request cannot be encoded: ${messageOf(error)}`);
  }
}

export function invalid(field: string, problem: string): BaizeError {
  const message = field ? `${field} ${problem}` : problem;
  return new BaizeError("refused", refusal(Code.INVALID_ARGUMENT, message, field));
}

// A misspelt field would be left out, and half of a surrogate pair replaced, in silence.
function checkFields(given: unknown, taken: unknown, path: string): void {
  if (typeof given === "string" && /\p{Surrogate}/u.test(given)) {
    throw invalid(path, "is not Unicode text");
  }
  if (typeof given === "number" && UNSIGNED.test(path)) {
    if (Number.isSafeInteger(given) && given >= 0) return;
    throw invalid(path, "must be a whole number from 0 to 2^53 - 1");
  }
  if (typeof taken !== "object" || taken === null || taken instanceof Uint8Array) return;
  if (given === undefined || given === null) return;
  if (typeof given !== "object") throw invalid(path, "must be an object");

  const fields = taken as Record<string, unknown>;
  const isList = Array.isArray(taken);
  for (const [name, value] of Object.entries(given)) {
    const field = isList ? `${path}[${name}]` : path ? `${path}.${name}` : name;
    if (!(name in fields)) throw invalid(field, "is not a field of the protocol");
    checkFields(value, fields[name], field);
  }
  for (const names of isList ? [] : ONE_OF) {
    const set = names.filter((name) => fields[name] !== undefined);
    if (set.length > 1) throw invalid(path || "a request", `has both ${set.join(" and ")}`);
  }
}

export function tooLarge({ body }: Prepared, bytes: number, limit: number): Refusal {
  const message = `the request takes ${bytes} bytes, and the server accepts at most ${limit}`;
  return { ...refusal(Code.LIMIT_EXCEEDED, message, body), limit };
}

// These come from the key or from the table, which is consulted after it.
const AFTER_THE_KEY = new Set([
  Code.KEY_REUSED,
  Code.LIMIT_EXCEEDED,
  Code.CROWDED,
  Code.TABLE_NOT_FOUND,
  Code.TABLE_EXISTS,
  Code.CHIP_NOT_FOUND,
  Code.ZONE_NOT_FOUND,
  Code.WRONG_EPOCH,
  Code.NOT_ALLOWED,
  Code.SEALED,
  Code.WRONG_ROUND,
  Code.NOT_EXPOSED,
  Code.NOT_A_DENOMINATION,
  Code.OUT_OF_BOUNDS,
  Code.NO_SPOT,
]);

/** Whether this refusal of a command shows that no earlier copy of it has been applied. */
export function rulesOutEarlierCopies(code: Code): boolean {
  return code === Code.INVALID_ARGUMENT || AFTER_THE_KEY.has(code);
}

/** Whether every later copy of the command would be refused too. */
export function holdsForEver({ round }: Prepared, code: Code, reply: Reply): boolean {
  // A round that has been sealed never opens again.
  if (code === Code.SEALED || code === Code.WRONG_ROUND) return round !== 0 && round <= reply.round;
  return [Code.INVALID_ARGUMENT, Code.KEY_REUSED, Code.WRONG_EPOCH].includes(code);
}

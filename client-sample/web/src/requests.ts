import { invalid, refusal } from "./errors.js";
import { Code, type DeepPartial, type Refusal, Request } from "./protocol.js";
import { checkRequest } from "./validation.js";
import { encodeRequest } from "./wire.js";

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
  announce: "command",
  replaceSettings: "command",
  grantAllowances: "command",
  listTables: "query",
  getSummary: "query",
  listChips: "query",
  hit: "query",
  getTotals: "query",
  getAllowance: "query",
  listRounds: "query",
  listBets: "query",
  ping: "query",
  watch: "own",
  unwatch: "own",
  hello: "own",
  renew: "own",
};

/** A request as it goes on the wire, but for its id and a key that the client gives it. */
export interface Prepared {
  table: string;
  body: Body;
  kind: Kind;
  needsKey: boolean;
  /** The time in the user's own key, or 0. */
  firstSent: number;
  /** The paths of the restrictions that a command names but leaves blank. */
  blanks: string[];
  bytes: Uint8Array;
  /** A watch has this second form, which asks for packs, for a node that has them. */
  bytesWithPacks: Uint8Array | undefined;
}

/** Throws a BaizeError if encoding would change the request's meaning. */
export function prepare(given: DeepPartial<Request>): Prepared {
  const blanks = checkRequest(given);
  const request = Request.create(given);
  const body = (Object.keys(KINDS) as Body[]).find((name) => request[name] !== undefined);
  if (!body) throw invalid("", "the request has no body");
  const kind = KINDS[body];
  const needsKey = kind === "command" && !request.key?.name;
  const firstSent = request.key?.firstSent ?? 0;
  if (needsKey && firstSent !== 0) throw invalid("key.firstSent", "needs a key with a name");
  const sent = { ...request, id: 0, key: needsKey ? undefined : request.key };
  return {
    table: request.table,
    body,
    kind,
    needsKey,
    firstSent,
    blanks: kind === "command" ? blanks : [],
    bytes: encodeRequest(sent),
    bytesWithPacks: sent.watch && encodeRequest({ ...sent, watch: { ...sent.watch, packs: true } }),
  };
}

export function tooLarge({ body }: Prepared, bytes: number, limit: number): Refusal {
  const message = `the request takes ${bytes} bytes, and the server accepts at most ${limit}`;
  return { ...refusal(Code.LIMIT_EXCEEDED, message, body), limit };
}

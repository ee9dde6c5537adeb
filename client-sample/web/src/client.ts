import { Driver } from "./driver.js";
import { invalid } from "./errors.js";
import type { Host } from "./host.js";
import { type SessionOptions, timingOf } from "./options.js";
import {
  Allowance,
  type AllowanceGrant,
  type Bet,
  type Change,
  ChangeResult,
  type Chip,
  type Conditions,
  type CreateTable,
  type DeepPartial,
  type Drop,
  type GetTotals,
  type ListBets,
  type ListChips,
  type ListRounds,
  type OpenRound,
  type OwnerTotal,
  type Point,
  type Removal,
  type Reply,
  type Request,
  type RoundRecord,
  type Settings,
  type Shape,
  Summary,
  type TableEntry,
  type Zone,
} from "./protocol.js";
import { Session } from "./session.js";
import type { HandlerSocket, Socket } from "./sockets.js";
import { checkObject } from "./validation.js";
import { encodeText } from "./wire.js";

export interface ClientOptions extends SessionOptions {
  /** Makes the sockets, for a platform with its own or to trust a private certificate. */
  openSocket?: (url: string) => Socket | HandlerSocket;
}

export interface CommandOptions {
  /** A name under which the command is safe to send again, even from another process. */
  key?: string;
  /** With `key`: when the command was first sent, no later than the server's clock was then. */
  firstSent?: number;
  conditions?: Partial<Conditions>;
  /** Echoed by the command's update, with text as UTF-8. Only a dealer may send one. */
  note?: string | Uint8Array;
}

export interface ChangeOptions extends CommandOptions {
  /** Has the reply list the stakes that changed, in `change.stakes` and `change.tableStakes`. */
  reportStakes?: boolean;
}

/** A grant must name its round, so that a late one cannot reach the next. */
export interface GrantOptions extends CommandOptions {
  conditions: Partial<Conditions> & Pick<Conditions, "round">;
}

/** An announcement must name its round, for the same reason as a grant. */
export type AnnounceOptions = GrantOptions;

export interface NewLayout {
  /** A setting that is left out goes back to its default. */
  settings: DeepPartial<Settings>;
  /** These take the place of all the table's zones. Leave the list out to keep those. */
  zones?: DeepPartial<Zone>[];
}

export type TotalsQuery = Partial<Omit<GetTotals, "page">>;

export type RoundsQuery = Partial<Omit<ListRounds, "page">>;

export type BetsQuery = Partial<Omit<ListBets, "page">>;

export type ChangeReply = Reply & { change: ChangeResult };

/** A summary, with the epoch and the sequence number of the state that it shows. */
export type TableSummary = Summary & Pick<Reply, "epoch" | "sequence">;

/** An allowance, with the epoch and the round that it is for. */
export type RoundAllowance = Allowance & Pick<Reply, "epoch" | "round">;

/** Leave `radius` out on a table with denominations. */
export type NewChip = Partial<Omit<Drop, "at" | "zone">>;

/** A Session on a host's sockets and timers, with a method for each kind of request. */
export class BaseClient extends Session {
  constructor(urls: string | readonly string[], options: ClientOptions, host: Host) {
    const { openSocket } = options;
    const driver = new Driver(
      openSocket ? { ...host, openSocket: (url) => openSocket(url) } : host,
      timingOf(options).connectTimeout,
    );
    super(urls, options, driver);
    driver.start(() => this.advance());
  }

  createTable(table: string, layout: DeepPartial<CreateTable> = {}, options?: CommandOptions) {
    return this.command({ table, createTable: layout }, options);
  }

  deleteTable(table: string, options?: CommandOptions) {
    return this.command({ table, deleteTable: {} }, options);
  }

  /** Removes, then moves, then drops, as one update. */
  async change(table: string, change: DeepPartial<Change>, options?: ChangeOptions) {
    if (options?.reportStakes !== undefined) {
      checkObject(change, "change");
      change = { ...change, reportStakes: options.reportStakes };
    }
    return withChange(await this.command({ table, change }, options));
  }

  /** The chip's id is the reply's `change.firstId`. */
  async place(table: string, chip: Point & NewChip, options?: ChangeOptions) {
    checkObject(chip, "chip");
    const { x, y, ...rest } = chip;
    return this.change(table, { drops: [{ ...rest, at: point({ x, y }, "chip") }] }, options);
  }

  /** The server picks the chip's spot in the zone. */
  throw(table: string, chip: { zone: string } & NewChip, options?: ChangeOptions) {
    return this.change(table, { drops: [chip] }, options);
  }

  async move(table: string, id: number, to: Point, options?: ChangeOptions) {
    checkObject(to, "to");
    return this.change(table, { moves: [{ id, to: point(to, "to") }] }, options);
  }

  async remove(table: string, remove: DeepPartial<Removal>, options?: ChangeOptions) {
    checkObject(remove, "change.remove");
    return this.change(table, { remove }, options);
  }

  setZones(table: string, zones: DeepPartial<Zone>[], options?: CommandOptions) {
    return this.command({ table, setZones: { zones } }, options);
  }

  removeZones(table: string, names: string[], options?: CommandOptions) {
    return this.command({ table, removeZones: { names } }, options);
  }

  /** Chips stay, though they may break the new rules. Watchers get a snapshot. */
  async replaceSettings(table: string, layout: NewLayout, options?: CommandOptions) {
    checkObject(layout, "layout");
    const { settings, zones, ...rest } = layout;
    // The protocol would take missing settings for the defaults, which have no limits.
    checkObject(settings, "replaceSettings.settings");
    const replaceSettings = { settings, zones, replaceZones: zones !== undefined, ...rest };
    return this.command({ table, replaceSettings }, options);
  }

  /** What each grant replaced is in the reply's `change.earlierAllowances`. */
  async grantAllowances(table: string, grants: AllowanceGrant[], options: GrantOptions) {
    return withChange(await this.command({ table, grantAllowances: { grants } }, options));
  }

  /** The round's number is the reply's `round`, and its time limit ends at `change.deadline`. */
  async openRound(table: string, openRound: Partial<OpenRound> = {}, options?: CommandOptions) {
    return withChange(await this.command({ table, openRound }, options));
  }

  seal(table: string, options?: CommandOptions) {
    return this.command({ table, seal: {} }, options);
  }

  /**
   * Gives a sealed round its result. The same result again is accepted. Another outcome is refused,
   * and the error's `announced` has the first.
   */
  announce(table: string, result: string, options: AnnounceOptions) {
    return this.command({ table, announce: { result } }, options);
  }

  /** Makes a round void, in place of a result, and seals it if it is open. */
  voidRound(table: string, options: AnnounceOptions) {
    return this.command({ table, announce: { voided: true } }, options);
  }

  async summary(table: string): Promise<TableSummary> {
    const { summary, epoch, sequence } = await this.send({ table, getSummary: {} });
    return { ...(summary ?? Summary.create()), epoch, sequence };
  }

  /** A player leaves the owner out, and gets their own. */
  async getAllowance(table: string, owner?: string): Promise<RoundAllowance> {
    const { allowance, epoch, round } = await this.send({ table, getAllowance: { owner } });
    return { ...(allowance ?? Allowance.create()), epoch, round };
  }

  /** By name. Like the other lists, it fetches a page at a time. */
  tables(): AsyncGenerator<TableEntry> {
    return paged(async (page) => {
      const { tables } = await this.send({ listTables: { page } });
      return [tables?.tables, tables?.nextPage];
    });
  }

  /** Bottom first, covered or not. */
  chips(table: string, query: DeepPartial<Omit<ListChips, "page">> = {}): AsyncGenerator<Chip> {
    return paged(async (page) => {
      checkObject(query, "query");
      const { chips } = await this.send({ table, listChips: { ...query, page } });
      return [chips?.chips, chips?.nextPage];
    });
  }

  /** The chips, covered or not, that share a point with the probe, topmost first. */
  hit(table: string, probe: DeepPartial<Shape>): AsyncGenerator<Chip> {
    return paged(async (page) => {
      const { chips } = await this.send({ table, hit: { probe, page } });
      return [chips?.chips, chips?.nextPage];
    });
  }

  /**
   * By zone and owner: now, or as they stood when a round was sealed. A query can keep to one zone,
   * one owner or both, and can name the round's epoch. A number stands for `{ round }`.
   */
  totals(table: string, roundOrQuery: number | TotalsQuery = 0): AsyncGenerator<OwnerTotal> {
    const query = typeof roundOrQuery === "object" ? roundOrQuery : { round: roundOrQuery };
    return paged(async (page) => {
      checkObject(query, "query");
      const { totals } = await this.send({ table, getTotals: { ...query, page } });
      return [totals?.totals, totals?.nextPage];
    });
  }

  /** The rounds that are on record, newest first. Leave the loop once you have enough. */
  rounds(table: string, query: RoundsQuery = {}): AsyncGenerator<RoundRecord> {
    return paged(async (page) => {
      checkObject(query, "query");
      const { rounds } = await this.send({ table, listRounds: { ...query, page } });
      return [rounds?.rounds, rounds?.nextPage];
    });
  }

  /**
   * One round's bets, oldest first: the last round's, unless the query names another. A player gets
   * only their own. A number stands for `{ round }`.
   */
  bets(table: string, roundOrQuery: number | BetsQuery = 0): AsyncGenerator<Bet> {
    const query = typeof roundOrQuery === "object" ? roundOrQuery : { round: roundOrQuery };
    return paged(async (page) => {
      checkObject(query, "query");
      const { bets } = await this.send({ table, listBets: { ...query, page } });
      return [bets?.bets, bets?.nextPage];
    });
  }

  private async command(request: DeepPartial<Request>, options: ChangeOptions = {}) {
    checkObject(options, "options");
    const { key, firstSent, note, ...rest } = options;
    // A change already holds this option. Any other command is refused for naming it.
    if (request.change) delete rest.reportStakes;
    return this.send({
      ...rest,
      ...request,
      // A key that is named but undefined is passed on, so that it is noticed.
      ...(("key" in options || "firstSent" in options) && {
        key: { name: key, ...("firstSent" in options && { firstSent }) },
      }),
      note: typeof note === "string" ? encodeText(note) : note,
    });
  }
}

// The protocol would take a missing coordinate for 0.
function point({ x, y }: Partial<Point>, path: string): Point {
  if (typeof x !== "number" || typeof y !== "number") {
    throw invalid(path, "needs x and y, which must be numbers");
  }
  return { x, y };
}

function withChange(reply: Reply): ChangeReply {
  return { ...reply, change: reply.change ?? ChangeResult.create() };
}

async function* paged<Item>(
  fetch: (page: Uint8Array | undefined) => Promise<[Item[] | undefined, Uint8Array | undefined]>,
): AsyncGenerator<Item> {
  let page: Uint8Array | undefined;
  do {
    const [items, next] = await fetch(page);
    yield* items ?? [];
    page = next;
  } while (page?.length);
}

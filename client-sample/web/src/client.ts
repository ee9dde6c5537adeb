import { Driver, type Host, type Socket } from "./driver.js";
import type { SessionOptions } from "./options.js";
import {
  type Change,
  ChangeResult,
  type Chip,
  type Conditions,
  type CreateTable,
  type DeepPartial,
  type Drop,
  type ListChips,
  type OpenRound,
  type OwnerTotal,
  type Point,
  type Removal,
  type Reply,
  type Request,
  type Shape,
  Summary,
  type TableEntry,
  type Zone,
} from "./protocol.js";
import { invalid } from "./requests.js";
import { Session } from "./session.js";

export interface ClientOptions extends SessionOptions {
  /** Makes the sockets, for a platform with its own or to trust a private certificate. */
  openSocket?: (url: string) => Socket;
}

export interface CommandOptions {
  /** A name under which the command is safe to send again, even from another process. */
  key?: string;
  conditions?: Partial<Conditions>;
  /** Echoed by the command's update, with text as UTF-8. Only a dealer may send one. */
  note?: string | Uint8Array;
}

export type ChangeReply = Reply & { change: ChangeResult };

/** Leave `radius` out on a table with denominations. */
export type NewChip = Partial<Omit<Drop, "at" | "zone">>;

const BROWSER: Host = {
  openSocket: (url) => new WebSocket(url),
  randomWord: () => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0,
};

/** A connection to a server, or to the nodes of a cluster, that mends itself. */
export class Client extends Session {
  /** @internal */
  protected static host = BROWSER;

  /** Each URL is of a node's HTTP port, such as `ws://127.0.0.1:7341`. */
  constructor(urls: string | readonly string[], options: ClientOptions = {}) {
    const { host } = new.target;
    const driver = new Driver({ ...host, openSocket: options.openSocket ?? host.openSocket });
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
  async change(table: string, change: DeepPartial<Change>, options?: CommandOptions) {
    return withChange(await this.command({ table, change }, options));
  }

  /** The chip's id is the reply's `change.firstId`. */
  async place(table: string, { x, y, ...chip }: Point & NewChip, options?: CommandOptions) {
    return this.change(table, { drops: [{ ...chip, at: point({ x, y }) }] }, options);
  }

  /** The server picks the chip's spot in the zone. */
  throw(table: string, chip: { zone: string } & NewChip, options?: CommandOptions) {
    return this.change(table, { drops: [chip] }, options);
  }

  async move(table: string, id: number, to: Point, options?: CommandOptions) {
    return this.change(table, { moves: [{ id, to: point(to) }] }, options);
  }

  remove(table: string, remove: DeepPartial<Removal>, options?: CommandOptions) {
    return this.change(table, { remove }, options);
  }

  setZones(table: string, zones: DeepPartial<Zone>[], options?: CommandOptions) {
    return this.command({ table, setZones: { zones } }, options);
  }

  removeZones(table: string, names: string[], options?: CommandOptions) {
    return this.command({ table, removeZones: { names } }, options);
  }

  /** The round's number is the reply's `round`. */
  async openRound(table: string, openRound: Partial<OpenRound> = {}, options?: CommandOptions) {
    return withChange(await this.command({ table, openRound }, options));
  }

  seal(table: string, options?: CommandOptions) {
    return this.command({ table, seal: {} }, options);
  }

  async summary(table: string): Promise<Summary> {
    return (await this.send({ table, getSummary: {} })).summary ?? Summary.create();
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

  /** By zone and owner: now, or as they stood when that round was sealed. */
  totals(table: string, round = 0): AsyncGenerator<OwnerTotal> {
    return paged(async (page) => {
      const { totals } = await this.send({ table, getTotals: { round, page } });
      return [totals?.totals, totals?.nextPage];
    });
  }

  private command(
    request: DeepPartial<Request>,
    { key, note, ...rest }: CommandOptions = {},
  ): Promise<Reply> {
    return this.send({
      ...rest,
      ...request,
      key: { name: key },
      note: typeof note === "string" ? new TextEncoder().encode(note) : note,
    });
  }
}

// The protocol would take a missing coordinate for 0.
function point({ x, y }: Partial<Point>): Point {
  if (typeof x !== "number" || typeof y !== "number") throw invalid("", "x and y must be numbers");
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

// Reads what is on record of one round, as rows of text.

import {
  BaizeError,
  type Bet,
  type Client,
  Code,
  type Reply,
  Role,
  type RoundRecord,
} from "baize-client";

import { moment, number, ownerName, signed } from "./words.js";

const PAGE_SIZE = 500;
const TOTAL_COLUMNS = ["Owner", "Zone", "Chips", "Value"];
const BET_COLUMNS = [...TOTAL_COLUMNS, "Time", "Step", "Key", "Counter", "Sent by"];

type BetPage = NonNullable<Reply["bets"]>;

export interface Query {
  round: number;
  owner: string | undefined;
  key: string | undefined;
}

export interface Findings {
  record: RoundRecord;
  /** Otherwise the rows are the totals at the seal. */
  hasBets: boolean;
  columns: string[];
  /** They are fetched only as far as they are read. */
  rows: AsyncIterator<string[], void>;
}

/** Gives the round's bets if they are kept and the token may read them, and else its totals. */
export async function searchRound(client: Client, table: string, query: Query): Promise<Findings> {
  const fetchBets = async (page?: Uint8Array) =>
    (await client.send({ table, listBets: { ...query, page, pageSize: PAGE_SIZE } })).bets;
  const first =
    client.welcome?.role === Role.WATCHER ? undefined : await fetchBets().catch(unlessNotKept);
  if (first?.round) {
    const rows = betRows(first, fetchBets);
    return { record: first.round, hasBets: true, columns: BET_COLUMNS, rows };
  }

  for await (const record of client.rounds(table, { pageSize: PAGE_SIZE })) {
    if (record.number < query.round) break;
    if (record.number > query.round) continue;
    const rows = totalRows(client, table, query, record);
    return { record, hasBets: false, columns: TOTAL_COLUMNS, rows };
  }
  throw new Error(`Round ${number(query.round)} is not on record.`);
}

function unlessNotKept(error: unknown): undefined {
  if (error instanceof BaizeError && error.code === Code.RECORD_NOT_FOUND) return undefined;
  throw error;
}

async function* betRows(
  first: BetPage,
  fetchBets: (page: Uint8Array) => Promise<BetPage | undefined>,
) {
  let page: BetPage | undefined = first;
  while (page?.round) {
    for (const bet of page.bets) yield cellsOf(bet, page.round);
    page = page.nextPage.length > 0 ? await fetchBets(page.nextPage) : undefined;
  }
}

async function* totalRows(client: Client, table: string, query: Query, record: RoundRecord) {
  if (!record.sealed) throw new Error("This round has no totals: it was not sealed.");
  if (query.key !== undefined) throw new Error("Totals have no keys to search by.");
  for await (const total of client.totals(table, { round: query.round, owner: query.owner })) {
    yield [ownerName(total.owner), zoneName(total.zone), number(total.count), number(total.value)];
  }
}

function zoneName(zone: string): string {
  return zone || "(no zone)";
}

function stepOf(bet: Bet, round: RoundRecord): string {
  if (bet.carried) return "carried in";
  return round.sealed && bet.sequence > round.sealedSequence ? "after the seal" : "while open";
}

function cellsOf(bet: Bet, round: RoundRecord): string[] {
  const { time, owner, zone, count, value, key, counter, subject } = bet;
  const change = [ownerName(owner), zoneName(zone), signed(count), signed(value)];
  const sender = [key, counter === 0 ? "" : String(counter), subject];
  return [...change, moment(time), stepOf(bet, round), ...sender];
}

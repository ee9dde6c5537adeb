import { type Bet, type Client, type OwnerTotal, Role, type RoundRecord } from "baize-client";

import { byId, make, setText } from "./dom.js";
import { explain } from "./problems.js";
import { holding, moment, number, outcomeOf, ownerName, signed } from "./words.js";

const ROWS_A_STEP = 200;
const TOTAL_COLUMNS = ["Owner", "Zone", "Chips", "Value"];
const BET_COLUMNS = [...TOTAL_COLUMNS, "Time", "Step", "Key", "Counter", "Sent by"];
const NUMBER_COLUMNS = new Set(["Chips", "Value"]);

/** The rows of one search, which are read only as far as they are shown. */
interface Search {
  columns: string[];
  rows: AsyncIterator<string[], void>;
  /** A row that was read only to learn that there are more. */
  next?: string[] | undefined;
}

/** One round's record: its outcome and times, and its bets or else its totals at the seal. */
export class RoundDialog {
  private readonly dialog = byId("record", HTMLDialogElement);
  private readonly roundField = byId("record-round", HTMLInputElement);
  private readonly ownerField = byId("record-owner", HTMLInputElement);
  private readonly keyField = byId("record-key", HTMLInputElement);
  private record: RoundRecord | undefined;
  private search: Search | undefined;

  constructor(
    private readonly client: Client,
    private readonly table: string,
    signal: AbortSignal,
  ) {
    byId("record-form").addEventListener("submit", () => this.start(), { signal });
    byId("more-bets").addEventListener("click", () => void this.showMore(), { signal });
    byId("record-close").addEventListener("click", () => this.dialog.close(), { signal });
    signal.addEventListener("abort", () => {
      this.search = undefined;
      this.dialog.close();
    });
  }

  open(record: RoundRecord): void {
    this.record = record;
    this.roundField.value = String(record.number);
    this.ownerField.value = this.keyField.value = "";
    this.dialog.showModal();
    this.start();
  }

  private start(): void {
    const round = Number(this.roundField.value);
    const owner = this.ownerField.value || undefined;
    const known = this.record?.number === round ? this.record : undefined;
    const isWatcher = this.client.welcome?.role === Role.WATCHER;
    const hasBets = !isWatcher && (known ?? this.record)?.hasBets === true;
    const rows = hasBets
      ? this.bets(round, owner, this.keyField.value || undefined)
      : this.totals(round, owner, known);
    this.search = { columns: hasBets ? BET_COLUMNS : TOTAL_COLUMNS, rows };

    this.keyField.disabled = !hasBets;
    showFacts(round, known);
    setText("record-note", noteFor(this.client.welcome?.role, hasBets));
    const heads = this.search.columns.map((name) => make("th", name, classOf(name)));
    byId("bet-columns").replaceChildren(...heads);
    byId("bets").replaceChildren();
    void this.showMore();
  }

  private async *bets(round: number, owner: string | undefined, key: string | undefined) {
    const { search } = this;
    let page: Uint8Array | undefined;
    do {
      const listBets = { round, owner, key, page, pageSize: ROWS_A_STEP + 1 };
      const { bets } = await this.client.send({ table: this.table, listBets });
      if (!bets?.round || search !== this.search) return;
      showFacts(round, bets.round);
      for (const bet of bets.bets) yield cellsOfBet(bet, bets.round);
      page = bets.nextPage;
    } while (page.length > 0);
  }

  private async *totals(round: number, owner: string | undefined, known: RoundRecord | undefined) {
    if (known?.sealed === false) throw new Error("This round has no totals: it was not sealed.");
    for await (const total of this.client.totals(this.table, { round, owner })) {
      yield cellsOfTotal(total);
    }
  }

  private async showMore(): Promise<void> {
    const { search } = this;
    const more = byId("more-bets");
    if (!search) return;
    more.hidden = true;
    setText("record-status", "Reading…");
    const rows = search.next ? [search.next] : [];
    let problem = "";
    try {
      while (rows.length <= ROWS_A_STEP) {
        const { done, value } = await search.rows.next();
        if (done) break;
        rows.push(value);
      }
    } catch (error) {
      problem = explain(error);
    }
    if (search !== this.search) return;

    search.next = rows.length > ROWS_A_STEP ? rows.pop() : undefined;
    const body = byId("bets");
    body.append(...rows.map((cells) => rowOf(cells, search.columns)));
    const count = body.childElementCount;
    const found = `${search.next ? "The first " : ""}${number(count)} ${count === 1 ? "row" : "rows"}.`;
    setText("record-status", problem || (count === 0 ? "Nothing was found." : found));
    more.hidden = !search.next;
  }
}

function noteFor(role: Role | undefined, hasBets: boolean): string {
  if (hasBets) return role === Role.DEALER ? "" : "These are your own bets.";
  const reason =
    role === Role.WATCHER
      ? "A watcher cannot read single bets."
      : "Single bets are kept only on a table with record_days.";
  return `These are the totals at the seal. ${reason}`;
}

function showFacts(round: number, record: RoundRecord | undefined): void {
  setText("record-title", `Round ${number(round)}`);
  const facts = record && {
    Outcome: outcomeOf(record),
    Opened: moment(record.openedAt),
    Sealed: moment(record.sealedAt),
    Announced: moment(record.announcedAt),
    "At the seal": record.sealed ? holding(record) : "",
    Restored: record.restored ? "from a backup, so bets may be missing" : "",
  };
  const entries = Object.entries(facts ?? {}).filter(([, text]) => text !== "");
  const items = entries.flatMap(([name, text]) => [make("dt", name), make("dd", text)]);
  byId("record-facts").replaceChildren(...items);
}

function stepOf(bet: Bet, round: RoundRecord): string {
  if (bet.carried) return "carried in";
  return round.sealed && bet.sequence > round.sealedSequence ? "after the seal" : "while open";
}

function cellsOfBet(bet: Bet, round: RoundRecord): string[] {
  const { time, owner, zone, count, value, key, counter, subject } = bet;
  const change = [ownerName(owner), zone || "(no zone)", signed(count), signed(value)];
  const sender = [key, counter === 0 ? "" : String(counter), subject];
  return [...change, moment(time), stepOf(bet, round), ...sender];
}

function cellsOfTotal({ owner, zone, count, value }: OwnerTotal): string[] {
  return [ownerName(owner), zone || "(no zone)", number(count), number(value)];
}

function classOf(column = ""): string {
  return NUMBER_COLUMNS.has(column) ? "number" : "";
}

function rowOf(cells: string[], columns: string[]): HTMLElement {
  const row = make("tr");
  row.append(...cells.map((text, index) => make("td", text, classOf(columns[index]))));
  return row;
}

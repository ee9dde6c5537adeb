import { type Client, Role, type RoundRecord } from "baize-client";

import { byId, make, setText } from "./dom.js";
import { explain } from "./problems.js";
import { type Findings, searchRound } from "./round-search.js";
import { holding, moment, number, outcomeOf } from "./words.js";

const ROWS_A_STEP = 200;
const NUMBER_COLUMNS = new Set(["Chips", "Value"]);

/** One round's record: its outcome and times, and its bets or else its totals at the seal. */
export class RoundDialog {
  private readonly dialog = byId("record", HTMLDialogElement);
  private readonly roundField = byId("record-round", HTMLInputElement);
  private readonly ownerField = byId("record-owner", HTMLInputElement);
  private readonly keyField = byId("record-key", HTMLInputElement);
  // It stands for the latest search, so that the answers to earlier ones are dropped.
  private search: Promise<Findings> | undefined;
  // The rows that have been read and are not shown yet.
  private waiting: string[][] = [];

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

  open(round: number): void {
    this.roundField.value = String(round);
    this.ownerField.value = this.keyField.value = "";
    this.dialog.showModal();
    this.start();
  }

  private start(): void {
    const round = Number(this.roundField.value);
    const [owner, key] = [this.ownerField, this.keyField].map(({ value }) => value || undefined);
    this.search = searchRound(this.client, this.table, { round, owner, key });
    this.waiting = [];
    setText("record-title", `Round ${number(round)}`);
    for (const id of ["record-facts", "record-note", "bet-columns", "bets"]) setText(id, "");
    void this.showMore();
  }

  private async showMore(): Promise<void> {
    const { search, waiting } = this;
    if (!search) return;
    byId("more-bets").hidden = true;
    setText("record-status", "Reading…");
    try {
      const findings = await search;
      if (search !== this.search) return;
      this.showHeadings(findings);
      // One row more than is shown tells whether there are more.
      while (waiting.length <= ROWS_A_STEP) {
        const { done, value } = await findings.rows.next();
        if (done) break;
        waiting.push(value);
      }
      if (search === this.search) this.showRows(findings.columns);
    } catch (error) {
      if (search === this.search) setText("record-status", explain(error));
    }
  }

  private showHeadings({ record, hasBets, columns }: Findings): void {
    byId("record-facts").replaceChildren(...factsOf(record));
    setText("record-note", noteFor(this.client.welcome?.role, hasBets));
    byId("bet-columns").replaceChildren(...columns.map((name) => make("th", name, classOf(name))));
  }

  private showRows(columns: string[]): void {
    const body = byId("bets");
    body.append(...this.waiting.splice(0, ROWS_A_STEP).map((cells) => rowOf(cells, columns)));
    const count = body.childElementCount;
    const hasMore = this.waiting.length > 0;
    const found = `${hasMore ? "The first " : ""}${number(count)} ${count === 1 ? "row" : "rows"}.`;
    setText("record-status", count === 0 ? "Nothing was found." : found);
    byId("more-bets").hidden = !hasMore;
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

function factsOf(record: RoundRecord): HTMLElement[] {
  const facts = {
    Outcome: outcomeOf(record),
    Opened: moment(record.openedAt),
    Sealed: moment(record.sealedAt),
    Announced: moment(record.announcedAt),
    "At the seal": record.sealed ? holding(record) : "",
    Restored: record.restored ? "from a backup, so bets may be missing" : "",
  };
  return Object.entries(facts).flatMap(([name, text]) =>
    text === "" ? [] : [make("dt", name), make("dd", text)],
  );
}

function classOf(column = ""): string {
  return NUMBER_COLUMNS.has(column) ? "number" : "";
}

function rowOf(cells: string[], columns: string[]): HTMLElement {
  const row = make("tr");
  row.append(...cells.map((text, index) => make("td", text, classOf(columns[index]))));
  return row;
}

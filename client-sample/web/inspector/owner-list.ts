import type { Client, Watch } from "baize-client";

import { throttled } from "./throttle.js";
import { type Total, TotalsList } from "./totals-list.js";
import { ownerName } from "./words.js";

const PART = "These sums are incomplete: the table has too many stakes to read at a glance.";

/** The panel of owners. The mirror has no owners' totals, so they are asked for. */
export class OwnerList {
  /** Call it whenever the table has changed. */
  readonly refresh: () => void;
  private readonly list: TotalsList;
  private owners: Total[] = [];
  private isWhole = true;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    private readonly signal: AbortSignal,
  ) {
    this.refresh = throttled(1000, signal, () => this.fetch());
    const asked = () => {
      this.show();
      if (!this.isWhole) this.refresh();
    };
    this.list = new TotalsList("owners", asked, signal);
  }

  // Only the first page is read until the user asks for more, which spares a crowded table.
  private async fetch(): Promise<void> {
    if (!this.watch.live) return;
    const owners = new Map<string, Total>();
    let page: Uint8Array | undefined;
    do {
      const { totals } = await this.client.send({ table: this.watch.table, getTotals: { page } });
      if (this.signal.aborted) return;
      for (const { owner, count, value } of totals?.totals ?? []) {
        const sum = owners.get(owner) ?? { name: ownerName(owner), count: 0, value: 0 };
        owners.set(owner, { ...sum, count: sum.count + count, value: sum.value + value });
      }
      page = totals?.nextPage;
    } while (page?.length && this.list.isExpanded);
    this.owners = [...owners.values()];
    this.isWhole = !page?.length;
    this.show();
  }

  private show(): void {
    const none = this.owners.length === 0 ? "No chips yet." : "";
    this.list.show(this.owners, this.isWhole ? none : PART, this.isWhole);
  }
}

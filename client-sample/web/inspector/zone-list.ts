import type { Mirror } from "baize-client";

import { setText } from "./dom.js";
import { FIRST_ROWS, TotalsList } from "./totals-list.js";
import { rulesOf, tableRulesOf } from "./words.js";

/** The panel of zones, with their totals and limits. */
export class ZoneList {
  private readonly list: TotalsList;

  constructor(
    private readonly mirror: Mirror,
    signal: AbortSignal,
  ) {
    this.list = new TotalsList("zones", () => this.show(), signal);
  }

  show(): void {
    const { zones, totals, settings } = this.mirror;
    // Of many zones, the empty ones are listed only when the user asks.
    const listsAll = zones.size <= FIRST_ROWS || this.list.isExpanded;
    const rows = [...zones.values()].flatMap((zone) => {
      const { count = 0, value = 0 } = totals.get(zone.number) ?? {};
      return listsAll || count > 0 ? { name: zone.name, count, value, details: rulesOf(zone) } : [];
    });
    const none = zones.size === 0 ? "This table has no zones." : "No chips count for a zone.";
    this.list.show(rows, rows.length === 0 ? none : "", rows.length === zones.size);
    setText("table-rules", tableRulesOf(settings));
  }
}

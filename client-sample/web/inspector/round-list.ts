import type { Client, RoundRecord, Watch } from "baize-client";

import { byId, make } from "./dom.js";
import { RoundDialog } from "./round-dialog.js";
import { throttled } from "./throttle.js";
import { number, outcomeOf } from "./words.js";

const FIRST_ROUNDS = 5;
const ROUNDS_A_STEP = 50;

/** The panel of rounds, newest first. Each is a button that opens the round's record. */
export class RoundList {
  /** Call it whenever a round has opened, been sealed or been announced. */
  readonly refresh: () => void;
  private readonly dialog: RoundDialog;
  private wanted = FIRST_ROUNDS;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    private readonly signal: AbortSignal,
  ) {
    this.dialog = new RoundDialog(client, watch.table, signal);
    this.refresh = throttled(250, signal, () => this.fetch());
    const more = () => {
      this.wanted += ROUNDS_A_STEP;
      this.refresh();
    };
    byId("more-rounds").addEventListener("click", more, { signal });
    byId("more-rounds").hidden = true;
    byId("rounds").replaceChildren();
  }

  private async fetch(): Promise<void> {
    if (!this.watch.live) return;
    // One round more than is shown tells whether there are more.
    const records: RoundRecord[] = [];
    const pageSize = this.wanted + 1;
    for await (const record of this.client.rounds(this.watch.table, { pageSize })) {
      if (records.push(record) === pageSize) break;
    }
    if (this.signal.aborted) return;
    byId("more-rounds").hidden = records.length < pageSize;
    this.show(records.slice(0, pageSize - 1));
  }

  // A round keeps its button, so that the focus can stay on it, and return to it from the dialog.
  private show(records: RoundRecord[]): void {
    const focused = document.activeElement;
    const buttons = records.map((record) => {
      const id = `round-${record.number}`;
      const button = document.getElementById(id) ?? make("button", "", "round");
      button.id = id;
      button.onclick = () => this.dialog.open(record.number);
      button.title = outcomeOf(record);
      button.replaceChildren(
        make("small", number(record.number)),
        make("bdi", outcomeOf(record), record.result === undefined ? "plain" : ""),
        make("b", record.sealed ? number(record.value) : ""),
      );
      return button;
    });
    byId("rounds").replaceChildren(...buttons);
    buttons.find((button) => button === focused)?.focus({ preventScroll: true });
  }
}

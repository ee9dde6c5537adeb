import type { Chip, Client, Point, Watch, Zone } from "baize-client";

import { byId, make, setText } from "./dom.js";
import { explain } from "./problems.js";
import { throttled } from "./throttle.js";
import { belonging, countsFor, number, stateOf } from "./words.js";

const CHIPS_A_STEP = 12;

/** The panel that lists the chips at one point, covered or not. It follows the pile. */
export class Probe {
  /** Topmost first. */
  found: readonly Chip[] = [];
  /** Call it whenever the pile has changed. */
  readonly refresh: () => void;
  private at: Point | undefined;
  private wanted = CHIPS_A_STEP;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    private readonly changed: () => void,
    private readonly signal: AbortSignal,
  ) {
    this.refresh = throttled(150, signal, () => this.fetch());
    const more = () => {
      this.wanted *= 2;
      this.refresh();
    };
    byId("more-probed").addEventListener("click", more, { signal });
    signal.addEventListener("abort", () => this.lift());
  }

  put(at: Point): void {
    this.at = at;
    this.wanted = CHIPS_A_STEP;
    this.refresh();
  }

  lift(): void {
    this.at = undefined;
    this.found = [];
    byId("probe-panel").hidden = true;
  }

  private async fetch(): Promise<void> {
    const { at, wanted } = this;
    if (!at || !this.watch.live) return;
    const found: Chip[] = [];
    const zones = new Map<number, Zone>();
    let page: Uint8Array | undefined;
    let problem = "";
    try {
      do {
        const hit = { probe: { circle: at }, page, pageSize: wanted - found.length };
        const { chips } = await this.client.send({ table: this.watch.table, hit });
        found.push(...(chips?.chips ?? []));
        for (const zone of chips?.zones ?? []) zones.set(zone.number, zone);
        page = chips?.nextPage;
      } while (page?.length && found.length < wanted);
    } catch (error) {
      problem = explain(error);
    }
    if (this.signal.aborted || at !== this.at) return;

    this.found = found;
    const note = problem || (found.length === 0 ? "No chips here." : "");
    const rows = found.map((chip) => rowOf(chip, zones.get(chip.zone)));
    setText("probe-title", `Probe at ${number(at.x)}, ${number(at.y)}`);
    byId("probed").replaceChildren(...rows, ...(note ? [make("small", note)] : []));
    byId("more-probed").hidden = !page?.length;
    byId("probe-panel").hidden = false;
    this.changed();
  }
}

function rowOf(chip: Chip, zone: Zone | undefined): HTMLElement {
  const row = make("div", "", "row");
  row.append(
    make("bdi", `chip ${chip.id}`, stateOf(chip)),
    make("small", stateOf(chip)),
    make("b", number(chip.value)),
    ...[countsFor(zone), ...belonging(chip)].map((line) => make("small", line, "detail")),
  );
  return row;
}

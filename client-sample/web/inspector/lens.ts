import { type Chip, type Circle, type Client, State, type Watch } from "baize-client";

import { throttled } from "./throttle.js";
import { number } from "./words.js";

const MAX_CHIPS = 400;

/** The covered chips under the X-ray's lens. The mirror holds none, so they are asked for. */
export class Lens {
  /** Topmost first. */
  covered: readonly Chip[] = [];
  /** Call it whenever the lens has moved or the pile has changed. */
  readonly refresh: () => void;
  private isWhole = true;

  constructor(
    client: Client,
    watch: Watch,
    where: () => Circle | undefined,
    changed: () => void,
    signal: AbortSignal,
  ) {
    this.refresh = throttled(80, signal, async () => {
      const circle = where();
      if (!circle || !watch.live) return;
      const hit = { probe: { circle }, pageSize: MAX_CHIPS };
      const { chips } = await client.send({ table: watch.table, hit });
      this.covered = chips?.chips.filter(({ state }) => state === State.COVERED) ?? [];
      this.isWhole = !chips?.nextPage.length;
      changed();
    });
  }

  get caption(): string {
    return `${this.isWhole ? "" : "the top "}${number(this.covered.length)} covered`;
  }
}

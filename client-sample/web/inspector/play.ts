import {
  BaizeError,
  type Chip,
  type Client,
  Code,
  type Point,
  type Rect,
  Role,
  type Watch,
} from "baize-client";

import type { Dealing } from "./dealing.js";
import type { Dock } from "./dock.js";
import { chipAt, usualRadius, zoneAt } from "./geometry.js";
import type { Drag } from "./gestures.js";
import { complain, explain } from "./problems.js";
import { rain, RAIN_CHIPS } from "./rain.js";
import { chips, number } from "./words.js";

const LEAST_RADIUS = 0.0001;
const SEALED_FOR_A_DEALER = "The round is sealed. To change its chips, turn on Pay out first.";

/** The commands that drop, move and remove chips. */
export class Play {
  isRaining = false;
  /** The chip in the hand, where the hand is. It stays there until the server has moved it. */
  held: Chip | undefined;
  // It is fixed at the first drop, or the user's own large chips would make the next ones larger.
  private mediumRadius: number | undefined;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    private readonly dock: Dock,
    private readonly dealing: Dealing,
    private readonly changed: () => void,
    private readonly signal: AbortSignal,
  ) {}

  click(at: Point, extent: Rect): void {
    const { client, dock, options, refused } = this;
    const { table, mirror } = this.watch;
    if (dock.tool === "place") {
      client.place(table, { ...at, ...this.newChip(dock.value, extent) }, options).catch(refused);
    } else if (dock.tool === "throw") {
      const zone = zoneAt(mirror, at)?.name;
      if (zone === undefined) complain("Click a zone to throw a chip into it.");
      else
        client.throw(table, { zone, ...this.newChip(dock.value, extent) }, options).catch(refused);
    } else if (dock.tool === "remove") {
      const id = chipAt(mirror, at)?.id;
      if (id !== undefined) client.remove(table, { ids: [id] }, options).catch(refused);
    }
  }

  grab(at: Point): Drag | undefined {
    const { watch, options } = this;
    const chip = this.dock.tool === "move" ? chipAt(watch.mirror, at) : undefined;
    if (!chip) return undefined;
    const carried = (to: Point) => ({ ...chip, x: chip.x + to.x - at.x, y: chip.y + to.y - at.y });
    const release = () => {
      if (this.held?.id === chip.id) this.held = undefined;
      this.changed();
    };
    return {
      move: (to) => (this.held = carried(to)),
      end: (to) => {
        const moved = to && this.client.move(watch.table, chip.id, carried(to), options);
        const shown = moved?.then(({ sequence }) => watch.ready(sequence));
        Promise.resolve(shown).catch(this.refused).finally(release);
      },
    };
  }

  rain(extent: Rect, mayPlace: boolean): void {
    const { round } = this.watch.mirror;
    if (round.sealed && !this.dealing.paysOut) {
      complain(SEALED_FOR_A_DEALER);
      return;
    }
    this.dealing.ask({
      title: `Rain ${chips(RAIN_CHIPS)} on round ${number(round.number)}?`,
      consequences: () => `They count as real bets of ${this.owner || "no owner"}.`,
      action: "Rain",
      act: () => void this.pour(extent, mayPlace),
    });
  }

  // The rain stays in the round in which it began, and stops when the user leaves the table.
  private async pour(extent: Rect, mayPlace: boolean): Promise<void> {
    const { table, mirror } = this.watch;
    const { conditions } = this.dealing;
    const kinds = this.dock.values.map((value) => this.newChip(value, extent));
    const batchSize = this.client.welcome?.limits?.chipsPerCommand ?? 1;
    this.isRaining = true;
    this.changed();
    try {
      for await (const drops of rain({ mirror, extent, mayPlace, chips: kinds }, batchSize)) {
        if (this.signal.aborted) return;
        const open = !this.dealing.paysOut;
        await this.client.change(table, { drops }, { conditions: { ...conditions, open } });
      }
    } catch (error) {
      complain(`The rain stopped. ${this.reasonFor(error)}`);
    } finally {
      this.isRaining = false;
      this.changed();
    }
  }

  private get options() {
    return { conditions: this.dealing.conditions };
  }

  private get isDealer(): boolean {
    return this.client.welcome?.role === Role.DEALER;
  }

  private get owner(): string {
    const subject = this.client.welcome?.subject ?? "";
    return this.isDealer && !subject ? "dealer" : subject;
  }

  private readonly refused = (error: unknown) => complain(this.reasonFor(error));

  private reasonFor(error: unknown): string {
    const isSealed = error instanceof BaizeError && error.code === Code.SEALED;
    return isSealed && this.isDealer ? SEALED_FOR_A_DEALER : explain(error);
  }

  private newChip(value: number, extent: Rect) {
    const { mirror } = this.watch;
    const denomination = mirror.settings.denominations.find((chip) => chip.value === value);
    if (denomination) return { ...denomination, owner: this.owner };
    const largest = this.client.welcome?.limits?.radius ?? Infinity;
    this.mediumRadius ??= Math.min(usualRadius(mirror) ?? extent.width / 40, largest);
    const radius = Math.max(LEAST_RADIUS, this.mediumRadius * this.dock.size);
    return { value, radius, owner: this.owner };
  }
}

import { type Chip, type Client, type Point, type Rect, Role, type Watch } from "baize-client";

import type { Dock } from "./dock.js";
import { complain } from "./dom.js";
import { chipAt, usualRadius, zoneAt } from "./geometry.js";
import type { Drag } from "./gestures.js";
import { rain } from "./rain.js";

const ROUND_MILLISECONDS = 30_000;

/** The commands behind the tools and buttons. */
export class Play {
  isRaining = false;
  /** The chip in the hand, where the hand is. It stays there until the server has moved it. */
  held: Chip | undefined;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    private readonly dock: Dock,
    private readonly changed: () => void,
  ) {}

  click(at: Point, extent: Rect): void {
    const { client, dock } = this;
    const { table, mirror } = this.watch;
    const chip = this.newChip(dock.value, extent);
    if (dock.tool === "place") {
      client.place(table, { ...at, ...chip }, this.guard).catch(complain);
    } else if (dock.tool === "throw") {
      const zone = zoneAt(mirror, at)?.name;
      if (zone === undefined) complain("Click a zone to throw a chip into it.");
      else client.throw(table, { zone, ...chip }, this.guard).catch(complain);
    } else if (dock.tool === "remove") {
      const id = chipAt(mirror, at)?.id;
      if (id !== undefined) client.remove(table, { ids: [id] }, this.guard).catch(complain);
    }
  }

  grab(at: Point): Drag | undefined {
    const { watch } = this;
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
        const moved = to && this.client.move(watch.table, chip.id, carried(to), this.guard);
        const shown = moved?.then(({ sequence }) => watch.ready(sequence));
        Promise.resolve(shown).catch(complain).finally(release);
      },
    };
  }

  open(): void {
    const round = { clear: true, milliseconds: ROUND_MILLISECONDS };
    this.client.openRound(this.watch.table, round, this.guard).catch(complain);
  }

  seal(): void {
    this.client.seal(this.watch.table, this.guard).catch(complain);
  }

  rain(extent: Rect, mayPlace: boolean): void {
    const { table, mirror } = this.watch;
    const chips = this.dock.values.map((value) => this.newChip(value, extent));
    this.isRaining = true;
    this.changed();
    rain(this.client, table, { mirror, extent, mayPlace, chips })
      .catch(complain)
      .finally(() => {
        this.isRaining = false;
        this.changed();
      });
  }

  // A click is meant for the table and the round that the user saw.
  private get guard() {
    const { epoch, round } = this.watch.mirror;
    return { conditions: { epoch, round: round.number } };
  }

  private newChip(value: number, extent: Rect) {
    const { mirror } = this.watch;
    const { role, subject = "", limits } = this.client.welcome ?? {};
    const fitting = usualRadius(mirror) ?? Math.max(0.0001, extent.width / 40);
    const radius =
      mirror.settings.denominations.find((chip) => chip.value === value)?.radius ??
      Math.min(fitting, limits?.radius ?? Infinity);
    return { value, radius, owner: role === Role.DEALER && !subject ? "dealer" : subject };
  }
}

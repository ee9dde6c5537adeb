import { chipHash } from "./checksum.js";
import {
  type CaughtUp,
  type Chip,
  Counts,
  type Cursor,
  type Pack,
  Round,
  Settings,
  type SnapshotPart,
  State,
  type Summary,
  type Update,
  type Zone,
  type ZoneTotal,
} from "./protocol.js";
import { arePossible, countsAfter, totalsAfter } from "./tally.js";
import { unproxied } from "./unproxied.js";

/** After a mismatch the mirror is not valid until it gets a snapshot. */
export type Step = "applied" | "collecting" | "mismatch";

class Pile {
  readonly byId = new Map<number, Chip>();
  checksum = 0;
  private ordered: Chip[] | undefined;

  constructor(readonly includesCovered: boolean) {
    unproxied(this);
  }

  get chips(): readonly Chip[] {
    // The map is nearly in this order already, which the sort makes use of.
    return (this.ordered ??= Array.from(this.byId.values()).sort((one, other) => one.z - other.z));
  }

  put(chip: Chip): void {
    const old = this.byId.get(chip.id);
    if (old?.z === chip.z) this.checksum -= chipHash(old);
    else this.erase(chip.id);
    this.checksum = (this.checksum + chipHash(chip)) >>> 0;
    if (this.includesCovered || chip.state !== State.COVERED) this.byId.set(chip.id, chip);
    else this.byId.delete(chip.id);
    this.ordered = undefined;
  }

  erase(id: number): void {
    const chip = this.byId.get(id);
    if (!chip) return;
    this.checksum = (this.checksum - chipHash(chip)) >>> 0;
    this.byId.delete(id);
    this.ordered = undefined;
  }

  edit(id: number, change: Partial<Chip>): void {
    const chip = this.byId.get(id);
    if (chip) this.put({ ...chip, ...change });
  }

  agreesWith({ exposed, partial, covered }: Counts, checksum: number): boolean {
    const count = exposed + partial + (this.includesCovered ? covered : 0);
    return this.checksum === checksum && this.byId.size === count;
  }
}

/** A copy of one table. A change replaces the objects that it gives out, and never edits them. */
export class Mirror {
  epoch = 0;
  sequence = 0;
  /** False until the first snapshot, and from a mismatch until the next. */
  valid = false;
  /** How often it has differed from the server, which should be never. */
  mismatches = 0;
  counts: Readonly<Counts> = Counts.create();
  /** The current round, with its `result` or `voided` once a dealer has announced one. */
  round: Readonly<Round> = Round.create();
  settings: Readonly<Settings> = Settings.create();

  private pile: Pile;
  private readonly zoneMap = new Map<number, Zone>();
  private readonly totalMap = new Map<number, ZoneTotal>();
  private collecting: { epoch: number; sequence: number; summary: Summary; pile: Pile } | undefined;

  constructor(readonly includesCovered = false) {
    this.pile = new Pile(includesCovered);
  }

  /** Bottom first, which is the order to draw them in. */
  get chips(): readonly Readonly<Chip>[] {
    return this.pile.chips;
  }

  find(id: number): Readonly<Chip> | undefined {
    return this.pile.byId.get(id);
  }

  /** By zone number. */
  get zones(): ReadonlyMap<number, Readonly<Zone>> {
    return this.zoneMap;
  }

  /** By zone number. */
  get totals(): ReadonlyMap<number, Readonly<ZoneTotal>> {
    return this.totalMap;
  }

  get cursor(): Cursor {
    return { epoch: this.epoch, sequence: this.sequence, checksum: this.pile.checksum };
  }

  applySnapshot(part: SnapshotPart): Step {
    const { epoch, sequence } = part;
    if (part.summary) {
      const pile = new Pile(this.includesCovered);
      this.collecting = { epoch, sequence, summary: part.summary, pile };
    }
    if (this.collecting?.epoch !== epoch || this.collecting.sequence !== sequence) {
      return this.mismatch();
    }
    const { summary, pile } = this.collecting;
    for (const chip of part.chips) pile.put(chip);
    if (!part.last) return "collecting";

    const counts = summary.counts ?? Counts.create();
    if (!pile.agreesWith(counts, summary.checksum)) return this.mismatch();
    this.epoch = epoch;
    this.sequence = sequence;
    this.pile = pile;
    this.counts = counts;
    this.round = summary.round ?? Round.create();
    this.settings = summary.settings ?? Settings.create();
    this.zoneMap.clear();
    this.totalMap.clear();
    this.setZones(summary.zones, summary.totals);
    this.collecting = undefined;
    this.valid = true;
    return "applied";
  }

  applyUpdate(update: Update): Step {
    if (!this.isNext(update)) return this.mismatch();
    this.change(update);
    return this.pile.agreesWith(this.counts, update.checksum) ? "applied" : this.mismatch();
  }

  /**
   * Applies one update of the pack, and fills in that update's `counts`, `totals` and `checksum`.
   * The pack states them only for its last update, which is where they are compared.
   * @internal
   */
  applyUnpacked(update: Update, pack: Pack): Step {
    if (!this.isNext(update)) return this.mismatch();
    update.counts = countsAfter(update, this.counts, this.pile.byId);
    update.totals = totalsAfter(update, this.totalMap);
    this.change(update);
    update.checksum = this.pile.checksum;

    const isSound = arePossible(this.counts) && this.pile.agreesWith(this.counts, update.checksum);
    const isLast = update.sequence - pack.sequence === pack.times.length - 1;
    return isSound && (!isLast || this.agreesWithEndOf(pack)) ? "applied" : this.mismatch();
  }

  applyCaughtUp({ epoch, sequence }: CaughtUp): Step {
    const isThere = this.valid && epoch === this.epoch && sequence === this.sequence;
    return isThere ? "applied" : this.mismatch();
  }

  /** Forgets a snapshot that is not whole. */
  discardParts(): void {
    this.collecting = undefined;
  }

  /**
   * Marks the mirror as not valid until its next snapshot.
   * @internal
   */
  mismatch(): Step {
    this.valid = false;
    this.collecting = undefined;
    this.mismatches++;
    return "mismatch";
  }

  private isNext({ sequence }: Update): boolean {
    return this.valid && !this.collecting && sequence === this.sequence + 1;
  }

  private change(update: Update): void {
    if (update.cleared) this.pile = new Pile(this.includesCovered);
    const { pile } = this;
    for (const id of update.removed) pile.erase(id);
    for (const chips of [update.uncovered, update.moved, update.dropped]) {
      for (const chip of chips) pile.put(chip);
    }
    for (const id of update.exposed) pile.edit(id, { state: State.EXPOSED });
    for (const id of update.partial) pile.edit(id, { state: State.PARTIAL });
    for (const { id } of update.covered) pile.edit(id, { state: State.COVERED });

    for (const number of update.zonesRemoved) {
      this.zoneMap.delete(number);
      this.totalMap.delete(number);
    }
    this.setZones(update.zonesSet, update.totals);
    for (const { id, zone, contacts } of update.reassigned) pile.edit(id, { zone, contacts });

    this.counts = update.counts ?? Counts.create();
    this.round = update.round ?? this.round;
    this.sequence = update.sequence;
  }

  private agreesWithEndOf(pack: Pack): boolean {
    const { exposed, partial, covered, value } = pack.counts ?? Counts.create();
    return (
      this.pile.checksum === pack.checksum &&
      this.counts.exposed === exposed &&
      this.counts.partial === partial &&
      this.counts.covered === covered &&
      this.counts.value === value &&
      pack.totals.every((total) => {
        const own = this.totalMap.get(total.zone);
        return own?.count === total.count && own.value === total.value;
      })
    );
  }

  private setZones(zones: readonly Zone[], totals: readonly ZoneTotal[]): void {
    for (const zone of zones) {
      const { number } = zone;
      this.zoneMap.set(number, zone);
      if (!this.totalMap.has(number))
        this.totalMap.set(number, { zone: number, count: 0, value: 0 });
    }
    for (const total of totals) this.totalMap.set(total.zone, total);
  }
}

// Checks a Pack and reads its columns as updates, as "Packs" in docs/protocol.md describes.

import type { Burial, Chip, Pack, Update, ZoneContact } from "./protocol.js";
import { encodeText } from "./wire.js";

const STEPS_PER_UNIT = 10_000;
const MOST_TEXT_BYTES = 256;

/**
 * Whether `unpack` can read the pack. Each loop here runs over the entries of a column, and never up
 * to a count that has not been compared with one. So the pack's size in bytes bounds the work.
 */
export function isWellFormedPack(pack: Pack): boolean {
  return (
    pack.times.length > 0 &&
    shortColumnsFit(pack) &&
    countsAddUp(pack) &&
    textsExist(pack) &&
    numbersAreExact(pack) &&
    agesNameChips(pack)
  );
}

/**
 * Yields the updates of a well-formed pack, each with the fields of a decoded Update. Their `counts`,
 * `totals` and `checksum` are left blank, since those depend on the table that they are applied to.
 */
export function* unpack(pack: Pack): Generator<Update, void> {
  const reader = new PackReader(pack);
  while (!reader.isAtEnd) yield reader.nextUpdate();
}

// A short column's last entry holds for the remaining rows, and an empty one holds 0 for all.
function entryAt(column: readonly number[], row: number): number {
  return column.length === 0 ? 0 : (column[Math.min(row, column.length - 1)] ?? 0);
}

function sumOf(column: readonly number[], rows: number): number {
  let sum = 0;
  for (let row = 0; row < rows; row++) sum += entryAt(column, row);
  return sum;
}

function shortColumnsFit(pack: Pack): boolean {
  const fit = (rows: number, columns: (readonly number[])[]) =>
    columns.every((column) => column.length <= rows);
  const { dropCounts, partialCounts, coveredCounts, noteSizes } = pack;
  const { radii, values, owners, tags, states, zones, contactCounts } = pack;
  return (
    fit(pack.times.length, [dropCounts, partialCounts, coveredCounts, noteSizes]) &&
    fit(pack.xs.length, [radii, values, owners, tags, states, zones, contactCounts]) &&
    fit(pack.contactZones.length, [pack.contacts]) &&
    fit(pack.covered.length, [pack.coveredBy])
  );
}

function countsAddUp(pack: Pack): boolean {
  const updates = pack.times.length;
  const chips = pack.xs.length;
  return (
    pack.dropCounts.length > 0 &&
    !pack.dropCounts.includes(0) &&
    sumOf(pack.dropCounts, updates) === chips &&
    pack.ys.length === chips &&
    sumOf(pack.contactCounts, chips) === pack.contactZones.length &&
    sumOf(pack.partialCounts, updates) === pack.partial.length &&
    sumOf(pack.coveredCounts, updates) === pack.covered.length &&
    sumOf(pack.noteSizes, updates) === pack.notes.length
  );
}

function textsExist({ owners, tags, texts }: Pack): boolean {
  const exists = (number: number) => number <= texts.length;
  // A unit of UTF-16 takes at most three bytes in UTF-8, so few texts need to be encoded.
  const isShort = (text: string) =>
    3 * text.length <= MOST_TEXT_BYTES || encodeText(text).length <= MOST_TEXT_BYTES;
  return owners.every(exists) && tags.every(exists) && texts.every(isShort);
}

// The decoder refuses an integer that a JavaScript number cannot hold. Counting on from one that it
// has accepted can still reach 2^53, where adding one may change nothing.
function numbersAreExact(pack: Pack): boolean {
  const lastUpdate = pack.times.length - 1;
  const lastChip = pack.xs.length - 1;
  let time = 0;
  for (const difference of pack.times) {
    time += difference;
    if (time < 0 || !Number.isSafeInteger(time)) return false;
  }
  return (
    Number.isSafeInteger(pack.sequence + lastUpdate) &&
    Number.isSafeInteger(pack.firstId + lastChip) &&
    Number.isSafeInteger(pack.firstZ + lastChip)
  );
}

// This relies on the counts adding up.
function agesNameChips(pack: Pack): boolean {
  let lastId = pack.firstId - 1;
  let partialRow = 0;
  let coveredRow = 0;
  for (let row = 0; row < pack.times.length; row++) {
    const drops = entryAt(pack.dropCounts, row);
    lastId += drops;
    for (let left = entryAt(pack.partialCounts, row); left > 0; left--, partialRow++) {
      if (entryAt(pack.partial, partialRow) >= lastId) return false;
    }
    for (let left = entryAt(pack.coveredCounts, row); left > 0; left--, coveredRow++) {
      if (entryAt(pack.covered, coveredRow) >= lastId) return false;
      if (entryAt(pack.coveredBy, coveredRow) >= drops) return false;
    }
  }
  return true;
}

/** Reads a well-formed pack from the front, and keeps its place in each group of columns. */
class PackReader {
  private updateRow = 0;
  private chipRow = 0;
  private contactRow = 0;
  private partialRow = 0;
  private coveredRow = 0;
  private noteOffset = 0;
  private time = 0;

  constructor(private readonly pack: Pack) {}

  get isAtEnd(): boolean {
    return this.updateRow === this.pack.times.length;
  }

  nextUpdate(): Update {
    const { pack } = this;
    const row = this.updateRow++;
    this.time += entryAt(pack.times, row);
    const dropped = this.nextChips(entryAt(pack.dropCounts, row));
    const lastId = pack.firstId + (this.chipRow - 1);
    return {
      table: pack.table,
      sequence: pack.sequence + row,
      time: this.time,
      cleared: false,
      removed: [],
      uncovered: [],
      moved: [],
      dropped,
      exposed: [],
      partial: this.nextPartial(entryAt(pack.partialCounts, row), lastId),
      covered: this.nextCovered(entryAt(pack.coveredCounts, row), lastId),
      zonesRemoved: [],
      zonesSet: [],
      reassigned: [],
      totals: [],
      counts: undefined,
      checksum: 0,
      round: undefined,
      note: this.nextNote(entryAt(pack.noteSizes, row)),
      deleted: false,
    };
  }

  private nextChips(count: number): Chip[] {
    const { pack } = this;
    const chips: Chip[] = [];
    while (chips.length < count) {
      const row = this.chipRow++;
      chips.push({
        id: pack.firstId + row,
        z: pack.firstZ + row,
        // Multiplying by 0.0001 would not always give the same doubles as the server's.
        x: entryAt(pack.xs, row) / STEPS_PER_UNIT,
        y: entryAt(pack.ys, row) / STEPS_PER_UNIT,
        radius: entryAt(pack.radii, row) / STEPS_PER_UNIT,
        value: entryAt(pack.values, row),
        owner: this.text(entryAt(pack.owners, row)),
        tag: this.text(entryAt(pack.tags, row)),
        state: entryAt(pack.states, row),
        zone: entryAt(pack.zones, row),
        contacts: this.nextContacts(entryAt(pack.contactCounts, row)),
      });
    }
    return chips;
  }

  private nextContacts(count: number): ZoneContact[] {
    const { pack } = this;
    const contacts: ZoneContact[] = [];
    while (contacts.length < count) {
      const row = this.contactRow++;
      contacts.push({
        zone: entryAt(pack.contactZones, row),
        contact: entryAt(pack.contacts, row),
      });
    }
    return contacts;
  }

  private nextPartial(count: number, lastId: number): number[] {
    const ids: number[] = [];
    while (ids.length < count) ids.push(lastId - entryAt(this.pack.partial, this.partialRow++));
    return ids;
  }

  private nextCovered(count: number, lastId: number): Burial[] {
    const { covered, coveredBy } = this.pack;
    const burials: Burial[] = [];
    while (burials.length < count) {
      const row = this.coveredRow++;
      burials.push({ id: lastId - entryAt(covered, row), by: lastId - entryAt(coveredBy, row) });
    }
    return burials;
  }

  private nextNote(size: number): Uint8Array {
    const start = this.noteOffset;
    this.noteOffset += size;
    return this.pack.notes.subarray(start, this.noteOffset);
  }

  private text(number: number): string {
    return number === 0 ? "" : (this.pack.texts[number - 1] ?? "");
  }
}

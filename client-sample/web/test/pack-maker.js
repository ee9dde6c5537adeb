// Makes random runs of drops, both as plain updates and as packs, with none of the client's logic.

import { Pack, SnapshotPart, State, Update } from "baize-client";

const TEXTS = ["ann", "bob", "小明"];
const ZONES = [1, 2, 3];
const STATES = [State.EXPOSED, State.PARTIAL, State.COVERED];

const steps = (length) => Math.round(length * 10_000);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// This is the formula at the top of watch.proto.
function hashOf({ id, z, x, y, radius, value, state, zone }) {
  let hash = 0x811c9dc5n;
  for (const word of [id, z, steps(x), steps(y), steps(radius), value, state, zone]) {
    hash = BigInt.asUintN(32, (hash ^ BigInt.asUintN(32, BigInt(word))) * 0x9e3779b1n);
    hash ^= hash >> 15n;
  }
  return Number(hash);
}

function shortened(column) {
  while (column.length > 1 && column.at(-1) === column.at(-2)) column.pop();
  return column.length === 1 && column[0] === 0 ? [] : column;
}

/** A table named "t" whose chips cover each other at random, wherever they lie. */
export class RandomTable {
  chips = [];
  sequence = 1;
  time = 1_700_000_000_000;

  constructor(random) {
    this.random = random;
  }

  snapshot(includeCovered) {
    const zones = ZONES.map((number) => ({ number }));
    const chips = this.chips.filter(({ state }) => includeCovered || state !== State.COVERED);
    const summary = { zones, ...this.#tally(ZONES) };
    const { sequence } = this;
    return SnapshotPart.create({ table: "t", epoch: 7, sequence, summary, chips, last: true });
  }

  /** Drops one to three chips, and returns the update. */
  drop() {
    const { random } = this;
    const older = this.chips.filter(({ state }) => state !== State.COVERED);
    const dropped = Array.from({ length: 1 + random(3) }, () => this.#addChip());
    const partial = [];
    const buried = dropped.filter(({ state }) => state === State.COVERED);
    for (const chip of older.filter(() => random(4) === 0)) {
      const staysVisible = chip.state === State.EXPOSED && random(2) === 0;
      chip.state = staysVisible ? State.PARTIAL : State.COVERED;
      if (staysVisible) partial.push(chip.id);
      else buried.push(chip);
    }
    const zones = new Set(dropped.map(({ zone }) => zone).filter((zone) => zone !== 0));
    return Update.create({
      table: "t",
      sequence: ++this.sequence,
      time: (this.time += random(50) - 10),
      dropped,
      partial,
      covered: buried.map(({ id }) => ({ id, by: dropped[random(dropped.length)].id })),
      note: Uint8Array.from({ length: random(3) }, () => random(256)),
      ...this.#tally([...zones]),
    });
  }

  #addChip() {
    const { random } = this;
    const text = () => TEXTS[random(TEXTS.length + 1)] ?? "";
    const chip = {
      id: this.chips.length + 1,
      z: this.chips.length + 100,
      x: (random(200_001) - 100_000) / 10_000,
      y: (random(200_001) - 100_000) / 10_000,
      radius: [0.5, 0.7003][random(2)],
      value: [0, 5, 2 ** 40][random(3)],
      owner: text(),
      tag: text(),
      state: STATES[random(3)],
      zone: random(ZONES.length + 1),
      contacts: ZONES.filter(() => random(3) === 0).map((zone) => ({
        zone,
        contact: 1 + random(3),
      })),
    };
    this.chips.push(chip);
    return chip;
  }

  #tally(zones) {
    const valueOf = (chips) => sum(chips.map(({ value }) => value));
    const [exposed, partial, covered] = STATES.map((state) =>
      this.chips.filter((chip) => chip.state === state),
    );
    return {
      counts: {
        exposed: exposed.length,
        partial: partial.length,
        covered: covered.length,
        value: valueOf(this.chips),
      },
      totals: zones.map((zone) => {
        const chips = this.chips.filter((chip) => chip.zone === zone);
        return { zone, count: chips.length, value: valueOf(chips) };
      }),
      checksum: sum([...exposed, ...partial].map(hashOf)) % 2 ** 32,
    };
  }
}

/** The pack that stands for a run of a RandomTable's updates. */
export function packOf(updates) {
  const chips = updates.flatMap(({ dropped }) => dropped);
  const contacts = chips.flatMap((chip) => chip.contacts);
  const texts = TEXTS.filter((text) => chips.some(({ owner, tag }) => [owner, tag].includes(text)));
  const ages = (idsOf) =>
    updates.flatMap((update) => idsOf(update).map((id) => update.dropped.at(-1).id - id));
  const sizes = (field) => shortened(updates.map((update) => update[field].length));
  const column = (entryOf) => shortened(chips.map(entryOf));
  const totals = new Map(updates.flatMap(({ totals }) => totals).map((one) => [one.zone, one]));
  return Pack.create({
    table: "t",
    sequence: updates[0].sequence,
    firstId: chips[0].id,
    firstZ: chips[0].z,
    times: updates.map(({ time }, row) => time - (updates[row - 1]?.time ?? 0)),
    dropCounts: sizes("dropped"),
    partialCounts: sizes("partial"),
    coveredCounts: sizes("covered"),
    noteSizes: sizes("note"),
    xs: chips.map(({ x }) => steps(x)),
    ys: chips.map(({ y }) => steps(y)),
    radii: column(({ radius }) => steps(radius)),
    values: column(({ value }) => value),
    owners: column(({ owner }) => texts.indexOf(owner) + 1),
    tags: column(({ tag }) => texts.indexOf(tag) + 1),
    states: column(({ state }) => state),
    zones: column(({ zone }) => zone),
    contactCounts: column((chip) => chip.contacts.length),
    contactZones: contacts.map(({ zone }) => zone),
    contacts: shortened(contacts.map(({ contact }) => contact)),
    partial: ages(({ partial }) => partial),
    covered: ages(({ covered }) => covered.map(({ id }) => id)),
    coveredBy: shortened(ages(({ covered }) => covered.map(({ by }) => by))),
    texts,
    notes: Uint8Array.from(updates.flatMap(({ note }) => [...note])),
    totals: [...totals.values()],
    counts: updates.at(-1).counts,
    checksum: updates.at(-1).checksum,
  });
}

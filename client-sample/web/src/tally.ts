// Works out the counts and totals that a pack leaves out of its updates, which only drop chips.

import { type Chip, type Counts, State, type Update, type ZoneTotal } from "./protocol.js";

/** `held` has the chips as they were before the update, by id. */
export function countsAfter(
  update: Update,
  before: Readonly<Counts>,
  held: ReadonlyMap<number, Chip>,
): Counts {
  const { exposed, partial, covered, value } = before;
  const counts = { exposed, partial, covered, value };
  for (const chip of update.dropped) {
    counts.value += chip.value;
    addToState(counts, chip.state, 1);
  }
  counts.exposed -= update.partial.length;
  counts.partial += update.partial.length;
  const firstId = update.dropped[0]?.id ?? Infinity;
  for (const { id } of update.covered) {
    // A chip that its own update buries has been counted as covered above.
    if (id >= firstId) continue;
    // A chip that is not held is covered already.
    const chip = held.get(id);
    if (!chip) continue;
    addToState(counts, chip.state, -1);
    counts.covered++;
  }
  return counts;
}

/** The new totals of the zones that the dropped chips count for, in the order of their first chips. */
export function totalsAfter(update: Update, before: ReadonlyMap<number, ZoneTotal>): ZoneTotal[] {
  const totals: ZoneTotal[] = [];
  const byZone = new Map<number, ZoneTotal>();
  for (const { zone, value } of update.dropped) {
    if (zone === 0) continue;
    let total = byZone.get(zone);
    if (!total) {
      const old = before.get(zone);
      total = { zone, count: old?.count ?? 0, value: old?.value ?? 0 };
      byZone.set(zone, total);
      totals.push(total);
    }
    total.count++;
    total.value += value;
  }
  return totals;
}

/** Whether a table can have these counts. Those that come from a wrong pack may be anything. */
export function arePossible({ exposed, partial, value }: Counts): boolean {
  return exposed >= 0 && partial >= 0 && Number.isSafeInteger(value);
}

function addToState(counts: Counts, state: State, change: number): void {
  if (state === State.EXPOSED) counts.exposed += change;
  else if (state === State.PARTIAL) counts.partial += change;
  else if (state === State.COVERED) counts.covered += change;
}

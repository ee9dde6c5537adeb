// The figures above the table, and the lists beside it.

import type { Chip, Counts, Mirror, OwnerTotal, Point } from "baize-client";

import { byId, make, setText } from "./dom.js";
import { belonging, chips, clock, number, stateOf } from "./words.js";

const MOST_ROWS = 8;

interface Total {
  name: string;
  count: number;
  value: number;
}

export function countOf({ exposed, partial, covered }: Counts): number {
  return exposed + partial + covered;
}

export function showFigures({ counts }: Mirror, drawn: number): void {
  setText("value", number(counts.value));
  setText("drawn", number(drawn));
  setText("count", chips(countOf(counts)));
  for (const state of ["exposed", "partial", "covered"] as const) {
    setText(state, `${number(counts[state])} ${state}`);
    byId(`${state}-share`).style.flexGrow = String(counts[state]);
  }
}

export function showRound({ round }: Mirror, serverTime: number): void {
  const open = round.deadline === 0 ? "Open" : clock(round.deadline - serverTime);
  setText("round", `Round ${number(round.number)}`);
  setText("clock", round.sealed ? "Sealed" : open);
  byId("clock").classList.toggle("sealed", round.sealed);
}

function showTotals(id: string, totals: Total[], footnote: string): void {
  totals.sort((one, other) => other.value - one.value || other.count - one.count);
  const most = Math.max(1, totals[0]?.value ?? 0);
  const rows = totals.slice(0, MOST_ROWS).map(({ name, count, value }) => {
    const bar = make("i");
    bar.style.setProperty("--share", `${(100 * value) / most}%`);
    const row = make("div", "", "row");
    row.title = name;
    row.append(make("bdi", name), make("small", chips(count)), make("b", number(value)), bar);
    return row;
  });
  const rest = totals.length > MOST_ROWS ? `and ${number(totals.length - MOST_ROWS)} more` : "";
  const notes = [rest, footnote].filter(Boolean).map((note) => make("small", note));
  byId(id).replaceChildren(...rows, ...notes);
}

export function showZones({ zones, totals }: Mirror): void {
  const rows = [...totals.values()]
    .filter(({ count }) => count > 0 || zones.size <= MOST_ROWS)
    .map((total) => ({ ...total, name: zones.get(total.zone)?.name ?? "" }));
  const none = zones.size === 0 ? "This table has no zones." : "No chips count for a zone.";
  showTotals("zones", rows, rows.length === 0 ? none : "");
}

export function showOwners(totals: readonly OwnerTotal[], isWhole: boolean): void {
  const owners = new Map<string, Total>();
  for (const { owner, count, value } of totals) {
    const sum = owners.get(owner) ?? { name: owner || "(no owner)", count: 0, value: 0 };
    owners.set(owner, { ...sum, count: sum.count + count, value: sum.value + value });
  }
  const part = isWhole ? "" : `Of the first ${number(totals.length)} totals by zone and owner.`;
  showTotals("owners", [...owners.values()], owners.size === 0 ? "No chips yet." : part);
}

export function showProbe(at: Point, found: readonly Chip[], isWhole: boolean): void {
  const rows = found.map((chip) => {
    const row = make("div", "", "row");
    row.append(
      make("bdi", `chip ${chip.id}`, stateOf(chip)),
      make("small", stateOf(chip)),
      make("b", number(chip.value)),
    );
    if (chip.owner || chip.tag) row.append(make("small", belonging(chip).join(", "), "detail"));
    return row;
  });
  const note = found.length === 0 ? "No chips here." : isWhole ? "" : "and more beneath";
  setText("probe-title", `Probe at ${number(at.x)}, ${number(at.y)}`);
  byId("probed").replaceChildren(...rows, ...(note ? [make("small", note)] : []));
}

/** Beside the pointer, on whichever side has more room. */
export function showTip(lines: string[], pointer: Point | undefined, gap: number): void {
  const tip = byId("tip");
  tip.hidden = !pointer || lines.length === 0;
  if (!pointer || tip.hidden) return;
  setText("tip", lines.join("\n"));
  const { clientWidth, clientHeight } = byId("stage");
  const shift = (at: number, side: number) =>
    at > side / 2 ? `calc(-100% - ${gap}px)` : `${gap}px`;
  tip.style.left = `${pointer.x}px`;
  tip.style.top = `${pointer.y}px`;
  tip.style.translate = `${shift(pointer.x, clientWidth)} ${shift(pointer.y, clientHeight)}`;
}

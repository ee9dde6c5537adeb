// The figures above the table, and the round's outcome.

import type { Mirror } from "baize-client";

import { byId, setText } from "./dom.js";
import { chips, clock, countOf, isAnnounced, number } from "./words.js";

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
  const closed = round.voided ? "Void" : "Sealed";
  setText("round", `Round ${number(round.number)}`);
  setText("clock", round.sealed ? closed : open);
  byId("clock").classList.toggle("sealed", round.sealed);

  // The label stands apart from the text, so that no result can pass for a void round.
  byId("outcome").hidden = !isAnnounced(round);
  byId("outcome").classList.toggle("void", round.voided);
  setText("outcome-label", round.voided ? "This round is void" : "Result");
  setText("outcome-text", round.result ?? "");
}

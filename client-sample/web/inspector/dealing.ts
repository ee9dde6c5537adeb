import type { Client, Conditions, Watch } from "baize-client";

import { byId } from "./dom.js";
import { complain } from "./problems.js";
import { type Question, QuestionDialog } from "./question.js";
import { countOf, holding, isAnnounced, number } from "./words.js";

type RoundName = Pick<Conditions, "epoch" | "round">;

/** Takes a round through its steps, and asks before each one that would lose something. */
export class Dealing {
  private readonly dialog: QuestionDialog;
  private paidRound: RoundName | undefined;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    isLive: () => boolean,
    signal: AbortSignal,
  ) {
    this.dialog = new QuestionDialog(isLive, signal);
  }

  /** The dealer has chosen to change the sealed table. The choice ends with the round. */
  get paysOut(): boolean {
    return this.isCurrent(this.paidRound);
  }

  /** A change of chips is meant for the round that the user saw, and only a payout passes its seal. */
  get conditions(): Partial<Conditions> {
    return { ...this.currentRound, open: !this.paysOut };
  }

  togglePayingOut(): void {
    this.paidRound = this.paysOut ? undefined : this.currentRound;
  }

  /** Call it whenever the table has changed, or has come into or out of reach. */
  refresh(): void {
    this.dialog.refresh();
  }

  /** The question is about the current round, and lapses with it. */
  ask(question: Question): void {
    const round = this.currentRound;
    const lapse = () => (this.isCurrent(round) ? question.lapse?.() : "Another round has opened");
    this.dialog.ask({ ...question, lapse });
  }

  open(): void {
    const conditions = this.currentRound;
    this.ask({
      title: `Open round ${number(conditions.round + 1)}?`,
      consequences: () => this.lossesOfOpening().join(" "),
      action: "Open the round",
      field: "seconds",
      act: () => {
        const milliseconds = 1000 * Number(byId("seconds", HTMLInputElement).value);
        const round = { clear: true, milliseconds };
        return this.client.openRound(this.watch.table, round, { conditions });
      },
    });
  }

  /** Asks first if there is a sign of a game under way: chips, or a running clock. */
  seal(): void {
    const { mirror, table } = this.watch;
    const conditions = this.currentRound;
    const act = () => this.client.seal(table, { conditions });
    if (countOf(mirror.counts) === 0 && mirror.round.deadline === 0) {
      act().catch(complain);
      return;
    }
    this.ask({
      title: `Seal round ${number(conditions.round)}?`,
      consequences: () => `Betting ends for good, with ${this.holding} on the table.`,
      action: "Seal",
      lapse: () => (mirror.round.sealed ? "The round has been sealed" : undefined),
      act,
    });
  }

  announce(): void {
    const conditions = this.currentRound;
    const result = byId("result", HTMLInputElement);
    result.value = "";
    this.ask({
      title: `Announce the result of round ${number(conditions.round)}`,
      consequences: () => "Every client is told at once. A result cannot be changed afterwards.",
      action: "Announce",
      field: "result",
      lapse: () => this.lapseOfOutcome(),
      act: () => this.client.announce(this.watch.table, result.value.trim(), { conditions }),
    });
  }

  voidRound(): void {
    const conditions = this.currentRound;
    this.ask({
      title: `Make round ${number(conditions.round)} void?`,
      consequences: () =>
        "Betting ends, and the round can never have a result. " +
        `It leaves ${this.holding} on the table: giving stakes back is up to the game.`,
      action: "Make it void",
      lapse: () => this.lapseOfOutcome(),
      act: () => this.client.voidRound(this.watch.table, { conditions }),
    });
  }

  private get currentRound(): RoundName {
    const { epoch, round } = this.watch.mirror;
    return { epoch, round: round.number };
  }

  private get holding(): string {
    const { counts } = this.watch.mirror;
    const count = countOf(counts);
    return count === 0 ? "no chips" : holding({ count, value: counts.value });
  }

  private isCurrent(name: RoundName | undefined): boolean {
    const { epoch, round } = this.currentRound;
    return name?.epoch === epoch && name.round === round;
  }

  private lapseOfOutcome(): string | undefined {
    return isAnnounced(this.watch.mirror.round)
      ? "The round has been given its outcome"
      : undefined;
  }

  private lossesOfOpening(): string[] {
    const { counts, round, settings } = this.watch.mirror;
    const name = `Round ${number(round.number)}`;
    const losses = [
      countOf(counts) > 0 ? `This clears ${this.holding} off the table.` : "The table is empty.",
    ];
    if (!round.sealed) losses.push(`${name} has not been sealed, and will be recorded as void.`);
    else if (!isAnnounced(round))
      losses.push(`${name} has no result, and cannot be given one afterwards.`);
    if (settings.allowances) losses.push("All allowances lapse, and this page grants none.");
    return losses;
  }
}

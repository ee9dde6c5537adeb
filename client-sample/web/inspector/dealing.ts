import type { Client, Conditions, Watch } from "baize-client";

import { byId } from "./dom.js";
import { complain } from "./problems.js";
import { type Question, QuestionDialog } from "./question.js";
import { countOf, holding, number } from "./words.js";

type RoundName = Pick<Conditions, "epoch" | "round">;

/** Takes a round through its steps, and asks before each one that would lose something. */
export class Dealing {
  private readonly dialog: QuestionDialog;
  private askedAbout: RoundName | undefined;
  private paidRound: RoundName | undefined;

  constructor(
    private readonly client: Client,
    private readonly watch: Watch,
    signal: AbortSignal,
  ) {
    this.dialog = new QuestionDialog(signal);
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

  /** Keeps an open question true to the table. */
  follow(): void {
    if (!this.dialog.isWaiting) return;
    if (this.isCurrent(this.askedAbout)) {
      this.dialog.refresh();
    } else {
      this.dialog.withdraw();
      complain("Another round has opened in the meantime, so the question no longer applies.");
    }
  }

  ask(question: Question): void {
    this.askedAbout = this.currentRound;
    this.dialog.ask(question);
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

  seal(): void {
    this.client.seal(this.watch.table, { conditions: this.currentRound }).catch(complain);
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
      act: () => this.client.announce(this.watch.table, result.value, { conditions }),
    });
  }

  voidRound(): void {
    const conditions = this.currentRound;
    this.ask({
      title: `Make round ${number(conditions.round)} void?`,
      consequences: () =>
        "Betting ends, and the round can never have a result. " +
        `The table keeps its ${this.holding}: giving stakes back is up to the game.`,
      action: "Make it void",
      act: () => this.client.voidRound(this.watch.table, { conditions }),
    });
  }

  private get currentRound(): RoundName {
    const { epoch, round } = this.watch.mirror;
    return { epoch, round: round.number };
  }

  private get holding(): string {
    const { counts } = this.watch.mirror;
    return holding({ count: countOf(counts), value: counts.value });
  }

  private isCurrent(name: RoundName | undefined): boolean {
    const { epoch, round } = this.currentRound;
    return name?.epoch === epoch && name.round === round;
  }

  private lossesOfOpening(): string[] {
    const { counts, round, settings } = this.watch.mirror;
    const name = `Round ${number(round.number)}`;
    const losses = [
      countOf(counts) > 0 ? `This clears ${this.holding} off the table.` : "The table is empty.",
    ];
    if (!round.sealed) losses.push(`${name} has not been sealed, and will be recorded as void.`);
    else if (round.result === undefined && !round.voided)
      losses.push(`${name} has no result, and cannot be given one afterwards.`);
    if (settings.allowances) losses.push("All allowances lapse, and this page grants none.");
    return losses;
  }
}

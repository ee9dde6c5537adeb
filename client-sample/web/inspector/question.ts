import { byId, setText } from "./dom.js";
import { complain, explain } from "./problems.js";

const NOT_LIVE = "The table is out of reach for now, so this cannot be sent.";
const SENT = "This has been sent. Closing the dialog does not take it back.";

export interface Question {
  title: string;
  /** Says what a yes will do. It is asked again whenever the table changes. */
  consequences: () => string;
  /** The words on the button that says yes. */
  action: string;
  /** The id of the field that goes with the question, if it has one. */
  field?: "seconds" | "result";
  /** Gives the reason why the question no longer applies, once there is one. */
  lapse?: () => string | undefined;
  /** If this gives a promise that fails, the question stays open with the reason and what was typed. */
  act: () => unknown;
}

/** The dialog that asks before a step which cannot be undone. */
export class QuestionDialog {
  private readonly dialog = byId("question", HTMLDialogElement);
  private question: Question | undefined;
  private isSent = false;
  private problem = "";

  constructor(
    private readonly isLive: () => boolean,
    signal: AbortSignal,
  ) {
    byId("question-form").addEventListener("submit", () => void this.confirm(), { signal });
    byId("question-no").addEventListener("click", () => this.dialog.close(), { signal });
    signal.addEventListener("abort", () => this.dialog.close());
  }

  ask(question: Question): void {
    this.question = question;
    this.isSent = false;
    this.problem = "";
    setText("question-title", question.title);
    setText("question-yes", question.action);
    for (const id of ["seconds", "result"]) {
      const field = byId(`${id}-field`, HTMLFieldSetElement);
      field.hidden = field.disabled = id !== question.field;
    }
    this.dialog.showModal();
    this.refresh();
    // A second press of Enter must not say yes. An empty result is not accepted.
    byId(question.field === "result" ? "result" : "question-no").focus();
  }

  /** Keeps an open question true to the table. */
  refresh(): void {
    const { question, isSent } = this;
    if (!question || !this.dialog.open) return;
    const lapse = isSent ? undefined : question.lapse?.();
    if (lapse !== undefined) {
      this.dialog.close();
      complain(`${lapse}, so the question no longer applies.`);
      return;
    }
    setText("question-text", isSent ? SENT : question.consequences());
    setText("question-problem", this.isLive() || isSent ? this.problem : NOT_LIVE);
    setText("question-no", isSent ? "Close" : "Cancel");
    byId("question-yes", HTMLButtonElement).disabled = isSent || !this.isLive();
  }

  private async confirm(): Promise<void> {
    const { question } = this;
    if (!question || this.isSent || !this.isLive()) return;
    const isStillAsked = () => this.dialog.open && this.question === question;
    this.isSent = true;
    this.problem = "";
    this.refresh();
    try {
      await question.act();
      if (isStillAsked()) this.dialog.close();
    } catch (error) {
      if (isStillAsked()) {
        this.isSent = false;
        this.problem = explain(error);
        this.refresh();
      } else {
        complain(error);
      }
    }
  }
}

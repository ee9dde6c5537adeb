import { byId, setText } from "./dom.js";
import { complain, explain } from "./problems.js";

export interface Question {
  title: string;
  /** Says what a yes will do. It is asked again whenever the table changes. */
  consequences: () => string;
  /** The words on the button that says yes. */
  action: string;
  /** The id of the field that goes with the question, if it has one. */
  field?: "seconds" | "result";
  /** If this gives a promise that fails, the question stays open with the reason, and nothing typed is lost. */
  act: () => unknown;
}

/** The dialog that asks before a step which cannot be undone. */
export class QuestionDialog {
  private readonly dialog = byId("question", HTMLDialogElement);
  private readonly yes = byId("question-yes", HTMLButtonElement);
  private question: Question | undefined;

  constructor(signal: AbortSignal) {
    byId("question-form").addEventListener("submit", () => void this.confirm(), { signal });
    byId("question-no").addEventListener("click", () => this.dialog.close(), { signal });
    signal.addEventListener("abort", () => this.dialog.close());
  }

  /** The question is open, and has not had its yes. */
  get isWaiting(): boolean {
    return this.dialog.open && !this.yes.disabled;
  }

  ask(question: Question): void {
    this.question = question;
    setText("question-title", question.title);
    setText("question-yes", question.action);
    setText("question-problem", "");
    for (const id of ["seconds", "result"]) {
      const field = byId(`${id}-field`, HTMLFieldSetElement);
      field.hidden = field.disabled = id !== question.field;
    }
    this.yes.disabled = false;
    this.dialog.showModal();
    this.refresh();
    // A second press of Enter must not say yes. An empty result is not accepted.
    byId(question.field === "result" ? "result" : "question-no").focus();
  }

  refresh(): void {
    if (this.question && this.isWaiting) setText("question-text", this.question.consequences());
  }

  withdraw(): void {
    this.dialog.close();
  }

  private async confirm(): Promise<void> {
    const { question } = this;
    if (!question || !this.isWaiting) return;
    const isStillAsked = () => this.dialog.open && this.question === question;
    this.yes.disabled = true;
    try {
      await question.act();
      if (isStillAsked()) this.dialog.close();
    } catch (error) {
      if (isStillAsked()) {
        this.yes.disabled = false;
        setText("question-problem", explain(error));
      } else {
        complain(error);
      }
    }
  }
}

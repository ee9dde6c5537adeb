// In milliseconds. A server that stops is noticed within the sum of the two.
const PAUSE = 1000;
const PATIENCE = 2500;

/**
 * Notices a server that has stopped answering, long before the client gives up the connection. To
 * give it up this early would keep a page on a slow link from ever loading a large table.
 */
export class Heartbeat {
  isSilent = false;
  private alarm: number | undefined;

  /** Each call of `ask` sends a cheap request. A refusal is an answer too. */
  constructor(
    ask: () => Promise<unknown>,
    private readonly changed: () => void,
    signal: AbortSignal,
  ) {
    const beat = async () => {
      while (!signal.aborted) {
        this.startAlarm();
        await ask().catch(() => undefined);
        this.stopAlarm();
        await new Promise((resolve) => setTimeout(resolve, PAUSE));
      }
    };
    void beat();
  }

  /** Something else has come from the server, so the answer is only waiting its turn. */
  heard(): void {
    if (this.alarm === undefined) return;
    this.stopAlarm();
    this.startAlarm();
  }

  private startAlarm(): void {
    this.alarm = window.setTimeout(() => this.report(true), PATIENCE);
  }

  private stopAlarm(): void {
    clearTimeout(this.alarm);
    this.alarm = undefined;
    this.report(false);
  }

  private report(isSilent: boolean): void {
    if (isSilent === this.isSilent) return;
    this.isSilent = isSilent;
    this.changed();
  }
}

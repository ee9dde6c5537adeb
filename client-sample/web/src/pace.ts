import type { Limits } from "./protocol.js";

const SLOW_SECOND = 1020;

/**
 * Keeps requests within the server's rate, since a refused one is overtaken by those behind it. It
 * stays a little under both limits, which leaves room for pings and for bunching on the way.
 */
export class Pace {
  private interval = 0;
  private credit = 0;
  // When the whole burst is there again.
  private repaidAt = -Infinity;

  set({ requestsPerSecond, requestBurst }: Limits): void {
    this.interval = requestsPerSecond === 0 ? 0 : SLOW_SECOND / requestsPerSecond;
    this.credit = this.interval * (Math.max(1, Math.floor(requestBurst * 0.9)) - 1);
  }

  /** When the next request may go. */
  get next(): number {
    return this.interval === 0 ? -Infinity : this.repaidAt - this.credit;
  }

  spend(now: number): void {
    this.repaidAt = Math.max(this.repaidAt, now) + this.interval;
  }

  /** The subject's other connections have used up the burst. */
  exhaust(now: number): void {
    this.repaidAt = Math.max(this.repaidAt, now + this.credit + this.interval);
  }
}

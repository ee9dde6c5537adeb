import { Emitter } from "./emitter.js";
import { BaizeError } from "./errors.js";
import type { Mirror } from "./mirror.js";
import type { Refusal, Update } from "./protocol.js";

export interface WatchOptions {
  /** Keeps covered chips in the mirror too. */
  includeCovered?: boolean;
}

/** When an event comes, the mirror has already changed. */
export interface WatchEvents {
  /** Draw it all anew: the settings and zones may be new too. It can come at any time. */
  snapshot: [];
  update: [update: Update];
  /** The mirror holds the latest state: start animating changes instead of jumping to them. */
  caughtUp: [];
  /** The mirror has stopped following the table. The client is resuming the watch. */
  interrupted: [reason: Refusal];
  /** For good: the table is gone, the token does not cover it, or the watch was stopped. */
  ended: [reason: Refusal];
}

/** A table's mirror, and the events that change it. */
export class Watch extends Emitter<WatchEvents> {
  /** It has caught up, and has not been interrupted since. */
  live = false;
  /** Why it ended, if it has. */
  ended: Refusal | undefined;

  /** @internal */
  constructor(
    readonly table: string,
    readonly mirror: Mirror,
    readonly stop: () => void,
  ) {
    super();
  }

  /** Resolves when the watch is live and has reached the sequence number, such as a reply's. */
  ready(sequence = 0): Promise<Mirror> {
    return new Promise((resolve, reject) => {
      const check = () => {
        if (this.ended) reject(new BaizeError("refused", this.ended));
        else if (this.live && this.mirror.sequence >= sequence) resolve(this.mirror);
        else return;
        for (const remove of removers) remove();
      };
      const events = ["snapshot", "update", "caughtUp", "ended"] as const;
      const removers = events.map((event) => this.on(event, check));
      check();
    });
  }
}

import { BaizeError, refusal, unavailable } from "./errors.js";
import type { Link } from "./link.js";
import { Mirror, type Step } from "./mirror.js";
import { isWellFormedPack, unpack } from "./pack.js";
import type { Pipeline, Receiver } from "./pipeline.js";
import { Code, type Pack, type Refusal, type ServerMessage, type Update } from "./protocol.js";
import { prepare, type Prepared } from "./requests.js";
import { Watch, type WatchOptions } from "./watch.js";

// Past this, new snapshots plainly do not help, and asking on would only load the server.
const MOST_MISMATCHES_IN_A_ROW = 3;

interface Subscription {
  watch: Watch;
  // Where the latest request was accepted. What comes before that is of an earlier watch.
  link?: Link;
  mismatchesInARow: number;
  // Retryable ones, with no update between.
  endingsInARow: number;
}

/**
 * Keeps a mirror for each watched table. Its requests go through the pipeline, in order with the
 * table's commands, and a table has one at most: a retry of an older one would undo the newer.
 */
export class Watches {
  private readonly subscriptions = new Map<string, Subscription>();
  // The id of each table's unanswered request.
  private readonly requests = new Map<string, number>();
  private closed: Refusal | undefined;

  constructor(private readonly pipeline: Pipeline) {}

  add(table: string, { includeCovered }: WatchOptions): Watch {
    const watch: Watch = new Watch(table, new Mirror(includeCovered), () => {
      this.stop(watch, refusal(Code.UNSPECIFIED, "the watch was stopped"));
    });
    const earlier = this.subscriptions.get(table);
    const subscription = { watch, mismatchesInARow: 0, endingsInARow: 0 };
    try {
      if (this.closed) throw new BaizeError("unreachable", this.closed);
      this.start(subscription);
      this.subscriptions.set(table, subscription);
    } catch (error) {
      if (!(error instanceof BaizeError)) throw error;
      // Once the caller has added its listeners.
      void Promise.resolve().then(() => this.end(watch, error.refusal));
    }
    if (earlier) this.end(earlier.watch, refusal(Code.UNSPECIFIED, "a newer watch replaced it"));
    return watch;
  }

  areOn(link: Link): boolean {
    return Array.from(this.subscriptions.values()).some(
      (subscription) => subscription.link === link,
    );
  }

  lost(link: Link, reason: Refusal): void {
    for (const subscription of Array.from(this.subscriptions.values())) {
      if (subscription.link === link) this.resume(subscription, reason);
    }
  }

  close(reason: Refusal): void {
    this.closed = reason;
    for (const { watch } of Array.from(this.subscriptions.values())) this.end(watch, reason);
  }

  reopen(): void {
    this.closed = undefined;
  }

  onMessage(link: Link, { snapshot, update, pack, caughtUp, watchEnded }: ServerMessage): void {
    const about = snapshot ?? update ?? pack ?? caughtUp ?? watchEnded;
    const subscription = about && this.subscriptions.get(about.table);
    if (subscription?.link !== link) return;
    const { watch } = subscription;

    if (snapshot && this.took(subscription, watch.mirror.applySnapshot(snapshot))) {
      watch.emit("snapshot");
    } else if (update && this.took(subscription, watch.mirror.applyUpdate(update))) {
      this.report(subscription, update);
    } else if (pack) {
      this.onPack(subscription, pack);
    } else if (caughtUp && this.took(subscription, watch.mirror.applyCaughtUp(caughtUp))) {
      subscription.mismatchesInARow = 0;
      watch.live = true;
      watch.emit("caughtUp");
    } else if (watchEnded?.reason?.retryable) {
      this.resume(subscription, watchEnded.reason);
      this.pipeline.delay(watch.table, link, watchEnded.reason, ++subscription.endingsInARow);
    } else if (watchEnded) {
      this.end(watch, watchEnded.reason ?? unavailable("the server ended the watch"));
    }
  }

  private onPack(subscription: Subscription, pack: Pack): void {
    const { watch, link } = subscription;
    if (!isWellFormedPack(pack)) {
      this.took(subscription, watch.mirror.mismatch());
      return;
    }
    for (const update of unpack(pack)) {
      if (!this.took(subscription, watch.mirror.applyUnpacked(update, pack))) return;
      this.report(subscription, update);
      // A listener may have ended the watch, or made the client leave the connection.
      if (watch.ended || subscription.link !== link) return;
    }
  }

  private report(subscription: Subscription, update: Update): void {
    subscription.mismatchesInARow = subscription.endingsInARow = 0;
    subscription.watch.emit("update", update);
  }

  private start(subscription: Subscription): void {
    const { watch } = subscription;
    const { table, mirror } = watch;
    subscription.link = undefined;
    mirror.discardParts();
    const after = mirror.valid ? mirror.cursor : undefined;
    this.submit(prepare({ table, watch: { after, includeCovered: mirror.includesCovered } }), {
      accepted: (_, link) => (subscription.link = link),
      failed: ({ refusal: reason }) => {
        if (watch.ended) return;
        if (reason.retryable) this.start(subscription);
        else this.end(watch, reason);
      },
    });
  }

  private resume(subscription: Subscription, reason: Refusal): void {
    const { watch } = subscription;
    if (watch.ended) return;
    watch.live = false;
    this.start(subscription);
    watch.emit("interrupted", reason);
  }

  private submit(request: Prepared, receiver?: Receiver): void {
    const earlier = this.requests.get(request.table);
    const id = this.pipeline.add(request, {
      accepted: (reply, link) => {
        this.requests.delete(request.table);
        receiver?.accepted(reply, link);
      },
      failed: (error) => {
        this.requests.delete(request.table);
        receiver?.failed(error);
      },
    });
    this.requests.set(request.table, id);
    if (earlier !== undefined) this.pipeline.cancel(earlier);
  }

  // Whether the mirror moved on. After a mismatch, asks for a snapshot.
  private took(subscription: Subscription, step: Step): boolean {
    if (step !== "mismatch") return step === "applied";
    if (++subscription.mismatchesInARow <= MOST_MISMATCHES_IN_A_ROW) {
      this.resume(subscription, unavailable("the mirror differs from the server's table"));
    } else {
      const message = "the server's snapshots keep failing their own checksum";
      this.stop(subscription.watch, refusal(Code.MALFORMED_FRAME, message));
    }
    return false;
  }

  private stop(watch: Watch, reason: Refusal): void {
    if (this.isCurrent(watch) && !this.closed) {
      this.submit(prepare({ table: watch.table, unwatch: {} }));
    }
    this.end(watch, reason);
  }

  private end(watch: Watch, reason: Refusal): void {
    if (watch.ended) return;
    if (this.isCurrent(watch)) this.subscriptions.delete(watch.table);
    watch.live = false;
    watch.ended = reason;
    watch.emit("ended", reason);
  }

  private isCurrent(watch: Watch): boolean {
    return this.subscriptions.get(watch.table)?.watch === watch;
  }
}

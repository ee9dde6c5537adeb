import { Backlog } from "./backlog.js";
import { type Context, inWords, patience, pause } from "./context.js";
import { BaizeError, type Outcome, refusal, unavailable } from "./errors.js";
import { concatenate } from "./framing.js";
import type { Link } from "./link.js";
import type { Nodes } from "./nodes.js";
import { Code, Feature, type Refusal, type Reply, Settles } from "./protocol.js";
import { type Prepared, tooLarge } from "./requests.js";
import { ownerUrl } from "./urls.js";
import { encodeRequest } from "./wire.js";

function isWorthRetrying({ code, retryable }: Refusal): boolean {
  // Room for keys can take minutes to come, and the table's later commands would wait as long.
  if (code === Code.TOO_MANY_KEYS) return false;
  // The second comes when this client has reached the same node by another connection.
  return retryable || code === Code.SUPERSEDED;
}

/** Neither is called from inside `add`. */
export interface Receiver {
  accepted(reply: Reply, link: Link): void;
  failed(error: BaizeError): void;
}

/** The unfinished requests of one table. All that are in flight are on one connection. */
class Lane {
  readonly entries = new Backlog<Entry>();
  inFlight = 0;
  link: Link | undefined;
  // A stalled lane waits for all its replies and for `retryAt`. It then sends its oldest request
  // alone, as a probe, so that none overtakes it.
  stalled = false;
  probe: Entry | undefined;
  failures = 0;
  wasRedirected = false;
  retryAt = -Infinity;
  // When to stop waiting for a connection to the owner.
  askAt = -Infinity;

  constructor(readonly table: string) {}
}

interface Try {
  sentAt: number;
  // The time that its key states, or 0.
  firstSent: number;
  keyLife: number;
  subject: string | undefined;
}

interface Entry {
  id: number;
  request: Prepared;
  receiver: Receiver;
  lane: Lane;
  deadline: number;
  ended: boolean;
  inFlight: boolean;
  // The client's own key states its time, unless a server has found that time too early.
  isTimed: boolean;
  // A try that is no longer in flight may have been applied.
  inDoubt: boolean;
  // The nodes to which such a try may still be on its way.
  strays: Set<string> | undefined;
  // This is the oldest try that may have been applied.
  first: Try | undefined;
  lastRefusal: Refusal | undefined;
}

/**
 * Carries each request to its one result, across retries, connections and nodes.
 *
 * A request keeps its id through every attempt. The id is also the counter of its key, so the order
 * of ids is the order of sending, of deadlines and of counters.
 */
export class Pipeline {
  private nextId = 1;
  private readonly entries = new Map<number, Entry>();
  private readonly byDeadline = new Backlog<Entry>();
  private readonly lanes = new Map<string, Lane>();
  // Those that may have something to send, in the order of their turns.
  private readonly waiting = new Set<Lane>();
  private lastFailure = "";

  constructor(
    private readonly context: Context,
    private readonly nodes: Nodes,
  ) {}

  /** Returns the request's id. */
  add(request: Prepared, receiver: Receiver): number {
    const lane = this.lanes.get(request.table) ?? new Lane(request.table);
    if (request.body === "createTable" && !this.lanes.has(lane.table)) {
      this.nodes.routeNew(lane.table);
      lane.askAt = this.context.now() + patience(this.context);
    }
    const entry: Entry = {
      id: this.nextId++,
      request,
      receiver,
      lane,
      deadline: this.context.now() + this.context.timing.requestTimeout,
      ended: false,
      inFlight: false,
      isTimed: request.needsKey,
      inDoubt: false,
      strays: undefined,
      first: undefined,
      lastRefusal: undefined,
    };
    this.entries.set(entry.id, entry);
    this.byDeadline.add(entry);
    lane.entries.add(entry);
    this.lanes.set(lane.table, lane);
    this.waiting.add(lane);
    this.context.wake();
    return entry.id;
  }

  /** Never sends it again, and tells its receiver nothing. */
  cancel(id: number): void {
    const entry = this.entries.get(id);
    if (entry) this.erase(entry);
  }

  /** Holds a table's requests back, as if they had got this refusal so many times in a row. */
  delay(table: string, link: Link, reason: Refusal, failures: number): void {
    const lane = this.lanes.get(table);
    if (!lane || lane.stalled) return;
    lane.failures = failures - 1;
    lane.wasRedirected = failures > 1;
    this.stall(lane, link, reason);
  }

  /** The node has closed this client's earlier connections. */
  connected({ url }: Link): void {
    for (const entry of this.entries.values()) entry.strays?.delete(url);
  }

  lost(link: Link, reason: Refusal): void {
    this.lastFailure = reason.message;
    for (const entry of this.entries.values()) {
      const { lane } = entry;
      if (!entry.inFlight || lane.link !== link) continue;
      entry.inFlight = false;
      if (entry.request.kind === "command") {
        entry.inDoubt = true;
        (entry.strays ??= new Set()).add(link.url);
      }
      lane.inFlight--;
      lane.entries.rewind();
      this.waiting.add(lane);
    }
  }

  close(reason: Refusal): void {
    for (const entry of this.entries.values()) this.giveUp(entry, "unreachable", reason);
  }

  onReply(link: Link, reply: Reply): void {
    const entry = this.entries.get(reply.id);
    if (!entry?.inFlight || entry.lane.link !== link) return;
    const { lane } = entry;
    const reason = reply.refusal;
    entry.inFlight = false;
    lane.inFlight--;

    if (reason?.code === Code.RATE_LIMITED) link.pace.exhaust(this.context.now());
    entry.inDoubt ||= reason?.code === Code.OUTCOME_UNKNOWN && entry.request.kind === "command";
    // A server's clock that was once far ahead can leave it unable to take any timed key.
    const dropsTime = reason?.code === Code.KEY_TOO_OLD && entry.isTimed && !entry.inDoubt;
    if (dropsTime) entry.isTimed = false;
    if (reason && (dropsTime || isWorthRetrying(reason))) {
      entry.lastRefusal = reason;
      // The refusals of requests that were in flight together are one failure.
      if (!lane.stalled || lane.probe === entry) this.stall(lane, link, reason);
      return;
    }

    if (reply.epoch !== 0) this.nodes.route(lane.table, link.url);
    if (lane.probe === entry) this.resume(lane);
    if (!reason) {
      this.erase(entry);
      entry.receiver.accepted(reply, link);
      return;
    }
    // A stray try would run at its node, should the table have moved there by the time it arrives.
    const isSettled =
      reason.settles === Settles.FOR_GOOD ||
      (reason.settles === Settles.SO_FAR && !entry.strays?.size);
    if (isSettled) entry.inDoubt = false;
    this.giveUp(entry, "refused", reason);
  }

  /** Ends the requests whose time is up, sends those that may go, and returns when more may. */
  advance(now: number): number {
    for (let entry; (entry = this.byDeadline.first()) && entry.deadline <= now;) {
      this.timeOut(entry);
    }
    let next = Infinity;
    for (const lane of this.waiting) {
      const entry = lane.stalled
        ? lane.entries.first()
        : lane.entries.find(({ inFlight }) => !inFlight);
      if (!entry) {
        this.waiting.delete(lane);
        continue;
      }
      const [link, at] = this.way(lane);
      if (!link || now < at) {
        next = Math.min(next, at);
        continue;
      }
      // To the back, where this loop meets it again, so that no table holds up another.
      this.waiting.delete(lane);
      this.waiting.add(lane);
      this.transmit(entry, link, now);
    }
    return Math.min(next, this.byDeadline.first()?.deadline ?? Infinity);
  }

  // Where the lane's next request goes, and when.
  private way(lane: Lane): [Link | undefined, number] {
    if (lane.inFlight > 0 && lane.link) {
      return [lane.link, lane.stalled ? Infinity : lane.link.readyAt];
    }
    const owner = this.nodes.owner(lane.table);
    const link = owner ?? this.nodes.any();
    if (!link) return [undefined, Infinity];
    return [link, Math.max(link.readyAt, lane.retryAt, owner ? -Infinity : lane.askAt)];
  }

  private stall(lane: Lane, link: Link, reason: Refusal): void {
    const now = this.context.now();
    lane.stalled = true;
    lane.probe = undefined;
    lane.retryAt = now + pause(this.context, ++lane.failures);
    this.waiting.add(lane);

    const owner = reason.code === Code.MOVED ? ownerUrl(reason.owner, link.url) : undefined;
    // One redirect is no sign of trouble, and two in a row are.
    if (owner !== undefined && !lane.wasRedirected) lane.retryAt = now;
    lane.wasRedirected = owner !== undefined;
    if (owner !== undefined) {
      this.nodes.route(lane.table, owner);
    } else if (reason.code !== Code.UNAVAILABLE || !this.nodes.routeAround(lane.table, link.url)) {
      return;
    }
    // A dead node's tables come free at a moment that only asking reveals.
    lane.askAt = now + patience(this.context) * (1 - this.context.random() / 2);
    lane.retryAt = Math.min(lane.retryAt, lane.askAt);
  }

  private resume(lane: Lane): void {
    lane.stalled = false;
    lane.probe = undefined;
    lane.failures = 0;
    lane.wasRedirected = false;
    lane.entries.rewind();
    this.waiting.add(lane);
  }

  private transmit(entry: Entry, link: Link, now: number): void {
    const { lane, request, id } = entry;
    const next: Try = {
      sentAt: now,
      firstSent: entry.isTimed ? link.timeForKey() : request.firstSent,
      keyLife: link.limits.keyMilliseconds,
      subject: link.welcome?.subject,
    };
    const first = (entry.first = entry.inDoubt && entry.first ? entry.first : next);
    // A key belongs to its subject, so under another one a command could be applied twice.
    if (first.subject !== next.subject) {
      this.giveUp(entry, "unknown", unavailable("it was sent as another subject"));
      return;
    }
    // The clock that made the client drop the key's time could also make a server forget the key.
    if (entry.inDoubt && request.needsKey && !entry.isTimed) {
      const reason = unavailable("the server's clock cannot be trusted with its key");
      this.giveUp(entry, "unknown", reason);
      return;
    }
    // The other half of the key's life is for the time that this try could spend on its way.
    const isOld = now - first.sentAt >= Math.min(first.keyLife, next.keyLife) / 2;
    if (entry.inDoubt && first.firstSent === 0 && isOld) {
      this.giveUp(entry, "unknown", unavailable("it is too old to be sent again safely"));
      return;
    }

    const lowestUnanswered = lane.entries.first()?.id;
    const key = request.needsKey
      ? { name: this.context.name, counter: id, lowestUnanswered, firstSent: first.firstSent }
      : undefined;
    // Each try is judged anew, since it may go to an older node, which would refuse the field.
    const withPacks = link.supports(Feature.PACKS) ? request.bytesWithPacks : undefined;
    // Protocol Buffers merges messages that are laid end to end.
    const head = encodeRequest({ id, key });
    const message = concatenate([head, withPacks ?? request.bytes]);
    if (message.length > link.limits.requestBytes) {
      this.giveUp(entry, "refused", tooLarge(request, message.length, link.limits.requestBytes));
      return;
    }
    link.request(message);
    entry.inFlight = true;
    lane.inFlight++;
    lane.link = link;
    if (lane.stalled) lane.probe = entry;
  }

  private timeOut(entry: Entry): void {
    if (entry.lastRefusal && !entry.inFlight) {
      this.giveUp(entry, "refused", entry.lastRefusal);
      return;
    }
    const cause = this.nodes.any() || !this.lastFailure ? "" : ` (${this.lastFailure})`;
    const time = inWords(this.context.timing.requestTimeout);
    this.giveUp(
      entry,
      "unreachable",
      unavailable(`no answer from the server within ${time}${cause}`),
    );
  }

  private giveUp(entry: Entry, ifNotInDoubt: Outcome, reason: Refusal): void {
    this.erase(entry);
    if (entry.inDoubt || (entry.inFlight && entry.request.kind === "command")) {
      // Not retryable: sent anew, it would have another key.
      const message = `the command may or may not have been applied: ${reason.message}`;
      entry.receiver.failed(new BaizeError("unknown", refusal(Code.OUTCOME_UNKNOWN, message)));
    } else {
      entry.receiver.failed(new BaizeError(ifNotInDoubt, reason));
    }
  }

  private erase(entry: Entry): void {
    const { lane } = entry;
    entry.ended = true;
    this.entries.delete(entry.id);
    if (entry.inFlight) lane.inFlight--;
    if (lane.entries.first()) return;
    this.lanes.delete(lane.table);
    this.waiting.delete(lane);
  }
}

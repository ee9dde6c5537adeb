import { type Context, inWords, patience, pause, type Transport } from "./context.js";
import type { Credentials } from "./credentials.js";
import { messageOf, refusal, unavailable } from "./errors.js";
import { concatenate, frame, FrameReader } from "./framing.js";
import { NodeClock } from "./node-clock.js";
import { Pace } from "./pace.js";
import {
  Code,
  type DeepPartial,
  Feature,
  Limits,
  type Refusal,
  type Reply,
  type Request,
  type ServerMessage,
  type Welcome,
} from "./protocol.js";
import { decodeServerMessage, encodeRequest } from "./wire.js";

const PROTOCOL_VERSION = 1;
// The largest frame to accept until the server has stated its limit.
const WELCOME_BYTES = 64 * 1024;
// Of the hello and the pings. The pipeline's ids start at 1.
const OWN_ID = 0;
const RENEWAL_ID = Number.MAX_SAFE_INTEGER;

export interface LinkEvents {
  welcomed(link: Link, welcome: Welcome): void;
  received(link: Link, message: ServerMessage): void;
  lost(link: Link, reason: Refusal): void;
}

/** One connection to one node, from dialling to its end: the hello, pings and renewals. */
export class Link {
  welcome: Welcome | undefined;
  limits = Limits.create();
  readonly pace = new Pace();
  /** It has brought more than its welcome. */
  proven = false;
  /** It has answered one of the pipeline's requests. */
  hasAnswered = false;
  /** It was given up for its silence. */
  wasSilent = false;
  /** When it last carried a request. */
  usedAt: number;

  private readonly clock: NodeClock;
  private transport: Transport | undefined;
  private readonly reader = new FrameReader();
  private output: Uint8Array[] = [];
  // Replies still to come, to requests that have timed out too.
  private owed = 0;
  // This is `checkAt` for a node that is given the full time.
  private timer: number;
  // How long the ping that is out may take, if one is.
  private pingTimeout: number | undefined;
  // Since when it has owed replies and said nothing.
  private awaitedSince = 0;
  private failure: Refusal | undefined;
  private ended = false;
  // The last token that was sent.
  private offered: string | undefined;
  private offerAt = -Infinity;
  private refreshAt = Infinity;
  private expiresAt = Infinity;

  constructor(
    readonly url: string,
    private readonly context: Context,
    private readonly credentials: Credentials,
    private readonly events: LinkEvents,
    // Whether another node is worth trying if this one falls silent.
    private readonly hasAlternative: (link: Link) => boolean,
  ) {
    this.clock = new NodeClock(context);
    this.usedAt = context.now();
    this.timer = context.now() + context.timing.connectTimeout;
    try {
      this.transport = context.dial(url, {
        opened: () => void this.greet(),
        received: (bytes) => this.read(bytes),
        closed: (reason) => this.lose(unavailable(reason)),
      });
    } catch (error) {
      this.failure = unavailable(`cannot connect to ${url}: ${messageOf(error)}`);
      context.wake();
    }
  }

  get connected(): boolean {
    return this.welcome !== undefined && !this.ended;
  }

  get busy(): boolean {
    return this.owed > 0;
  }

  /** When it can take another request. */
  get readyAt(): number {
    // One place is kept for a ping, which a server that had stopped reading would never answer.
    const full = this.owed > 0 && this.owed + 1 >= this.limits.requestsInFlight;
    return full ? Infinity : this.pace.next;
  }

  /** The node's clock, by its latest welcome or pong. It means nothing before the first welcome. */
  serverTime(): number {
    // A pong can then set it right without waiting for the next timer.
    if (this.connected && this.clock.isStale) this.context.wake();
    return this.clock.read();
  }

  /** Whether the node's welcome lists the feature. */
  supports(feature: Feature): boolean {
    return this.welcome?.features.includes(feature) ?? false;
  }

  /**
   * Gives 0 if the node takes no time in a key. Such a time must never be ahead of a server's clock,
   * and being a little early does no harm. The margin is for clocks that drift apart, and for the
   * other nodes of a cluster.
   */
  timeForKey(): number {
    if (!this.supports(Feature.TIMED_KEYS)) return 0;
    const margin = Math.min(1_000, this.limits.keyMilliseconds / 10);
    return Math.max(0, Math.floor(this.serverTime() - margin));
  }

  request(message: Uint8Array): void {
    this.output.push(frame(message));
    this.usedAt = this.context.now();
    if (this.owed++ === 0) this.awaitedSince = this.usedAt;
    this.pace.spend(this.usedAt);
  }

  /** Does what is due, and returns when a token or the time must next be asked for. */
  advance(now: number): number {
    if (this.failure) this.lose(this.failure);
    else if (now >= this.checkAt) this.checkOnServer(now);
    return this.connected ? Math.min(this.renew(now), this.askForTime(now)) : Infinity;
  }

  /** When to give up the attempt, to ping, or to give up on the ping. */
  get checkAt(): number {
    const isAwaited = this.busy && this.pingTimeout === undefined && this.hasAlternative(this);
    return Math.min(this.timer, isAwaited ? this.awaitedSince + patience(this.context) : Infinity);
  }

  flush(): void {
    if (this.output.length > 0) this.transport?.send(concatenate(this.output.splice(0)));
  }

  close(): void {
    this.ended = true;
    this.output = [];
    this.transport?.close();
    this.transport = undefined;
  }

  private lose(reason: Refusal): void {
    if (this.ended) return;
    this.close();
    // No other client has this one's name: it has reached the same node by another connection.
    const mends =
      reason.code === Code.SUPERSEDED || this.credentials.mayMend(reason.code, this.offered);
    this.events.lost(this, mends ? { ...reason, retryable: true } : reason);
    this.context.wake();
  }

  private say(request: DeepPartial<Request>): void {
    this.output.push(frame(encodeRequest(request)));
    this.context.wake();
  }

  // Requests wait for the welcome. By then the node has closed this client's older connections, so
  // no earlier copy of a command can be applied there after the refusal of a later one.
  private async greet(): Promise<void> {
    this.timer = this.context.now() + this.context.timing.connectTimeout;
    try {
      if (this.credentials.canRefresh) await this.credentials.refresh();
    } catch (error) {
      this.lose(unavailable(`freshToken failed: ${messageOf(error)}`));
    }
    if (this.ended) return;
    this.offered = this.credentials.token;
    const hello = { version: PROTOCOL_VERSION, token: this.offered, client: this.context.name };
    this.say({ id: OWN_ID, hello });
  }

  private checkOnServer(now: number): void {
    const { connectTimeout, pingTimeout, failoverTimeout } = this.context.timing;
    if (!this.connected) {
      this.lose(unavailable(`${this.url} did not answer within ${inWords(connectTimeout)}`));
    } else if (this.pingTimeout !== undefined) {
      this.wasSilent = true;
      const time = inWords(this.pingTimeout);
      this.lose(unavailable(`${this.url} did not answer a ping within ${time}`));
    } else {
      this.say({ id: OWN_ID, ping: {} });
      const shortened = this.hasAlternative(this) ? failoverTimeout : Infinity;
      this.pingTimeout = Math.min(pingTimeout, shortened);
      this.timer = now + this.pingTimeout;
    }
  }

  private askForTime(now: number): number {
    if (this.clock.isStale || now >= this.clock.askAt) {
      // The ping for a quiet connection may have been queued just now. A second one does no harm.
      this.say({ id: OWN_ID, ping: {} });
      this.clock.asked(now);
    }
    return this.clock.askAt;
  }

  private renew(now: number): number {
    if (this.credentials.token !== this.offered) {
      if (now < this.offerAt) return this.offerAt;
      this.offered = this.credentials.token;
      this.say({ id: RENEWAL_ID, renew: { token: this.offered } });
      this.planRefresh(now);
    } else if (now >= this.refreshAt) {
      // Planned first, in case the callback fails or has nothing new.
      this.planRefresh(now);
      const wake = () => this.context.wake();
      this.credentials.refresh().then(wake, wake);
    }
    return this.refreshAt;
  }

  private planRefresh(now: number): void {
    const wait = Math.max((this.expiresAt - now) / 2, this.context.timing.shortestPause);
    this.refreshAt = this.credentials.canRefresh && now < this.expiresAt ? now + wait : Infinity;
  }

  private heard(): void {
    this.pingTimeout = undefined;
    this.awaitedSince = this.context.now();
    this.timer = this.awaitedSince + this.context.timing.pingInterval;
  }

  private read(bytes: Uint8Array): void {
    // Part of a frame counts too: a large one can be long on its way.
    if (this.connected) this.heard();
    this.reader.add(bytes);
    for (let message; !this.ended && (message = this.nextMessage());) this.take(message);
    this.context.wake();
  }

  private nextMessage(): ServerMessage | undefined {
    try {
      const bytes = this.reader.next(Math.max(WELCOME_BYTES, this.limits.frameBytes));
      return bytes && decodeServerMessage(bytes);
    } catch {
      const message = `${this.url} sent something that is not the Baize protocol`;
      this.lose({ ...refusal(Code.MALFORMED_FRAME, message), retryable: true });
      return undefined;
    }
  }

  private take(message: ServerMessage): void {
    const { goodbye, reply } = message;
    if (goodbye) {
      this.lose(goodbye);
    } else if (!this.connected) {
      if (reply?.refusal) this.lose(reply.refusal);
      else if (reply?.welcome) this.welcomed(reply.welcome);
    } else {
      this.proven = true;
      if (reply?.pong) this.clock.set(reply.pong.time);
      // The answer to a ping corrects the clock by which a key's time was misjudged.
      const code = reply?.refusal?.code;
      if (message.ping || code === Code.KEY_TOO_OLD || code === Code.KEY_IN_FUTURE) {
        this.say({ id: OWN_ID, ping: {} });
      }
      if (reply?.id === RENEWAL_ID) {
        this.onRenewal(reply);
      } else if (reply?.id !== OWN_ID) {
        if (reply && this.owed > 0) this.owed--;
        this.hasAnswered ||= reply !== undefined;
        this.events.received(this, message);
      }
    }
  }

  private welcomed(welcome: Welcome): void {
    const now = this.context.now();
    this.welcome = welcome;
    this.clock.set(welcome.time);
    this.limits = welcome.limits ?? this.limits;
    this.pace.set(this.limits);
    // The token's life is measured on the server's clock, since the client's may be wrong.
    this.expiresAt = welcome.expires === 0 ? Infinity : now + welcome.expires - welcome.time;
    this.planRefresh(now);
    this.heard();
    this.events.welcomed(this, welcome);
  }

  private onRenewal({ welcome, refusal: reason }: Reply): void {
    if (welcome) {
      this.welcomed(welcome);
    } else if (reason?.retryable) {
      this.offered = undefined;
      this.offerAt = this.context.now() + pause(this.context, 1);
    } else if (reason && reason.code !== Code.TOKEN_EXPIRED) {
      // A hello takes what a renewal cannot, such as another role, or else says what is wrong.
      this.lose({ ...reason, retryable: true });
    }
  }
}

import type { Platform, Transport, TransportEvents } from "./context.js";

const MESSAGE_BYTES = 64 * 1024;
// setTimeout takes a longer wait for none.
const LONGEST_WAIT = 2 ** 31 - 1;

/** The part of a WebSocket that the client uses. A browser's fits, and so does that of `ws`. */
export interface Socket {
  binaryType: string;
  addEventListener(type: "open" | "close" | "error", listener: (event: object) => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  send(bytes: Uint8Array): void;
  close(): void;
  /** Closes without waiting for the other side. */
  terminate?(): void;
}

/** What differs between a browser and Node. */
export interface Host {
  openSocket: (url: string) => Socket;
  randomWord: () => number;
}

/** Runs a Session on real sockets and timers. */
export class Driver implements Platform {
  private advance = () => Infinity;
  private isAwake = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private timerAt = Infinity;
  private readonly origin = Date.now() - performance.now();
  private slept = 0;

  constructor(private readonly host: Host) {}

  start(advance: () => number): void {
    this.advance = advance;
    this.wake();
  }

  // performance.now can stand still while the machine sleeps, but the server's keys go on ageing.
  now(): number {
    const steady = performance.now();
    this.slept = Math.max(this.slept, Date.now() - this.origin - steady);
    return steady + this.slept;
  }

  random(): number {
    return this.host.randomWord() / 2 ** 32;
  }

  // A microtask, since a hidden tab's timers are slowed. Requests made together share a message.
  wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    void Promise.resolve().then(() => {
      this.isAwake = false;
      this.schedule(this.advance());
    });
  }

  dial(url: string, events: TransportEvents): Transport {
    const socket = this.host.openSocket(url);
    let trouble = `cannot connect to ${url}`;
    const close = (event: object) => {
      // A browser tells a page nothing of the cause.
      const cause = "message" in event ? event.message : "reason" in event ? event.reason : "";
      events.closed(typeof cause === "string" && cause ? `${trouble}: ${cause}` : trouble);
    };
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => {
      trouble = `the connection to ${url} was lost`;
      events.opened();
    });
    socket.addEventListener("message", ({ data }) => {
      if (typeof data === "string") events.closed(`${url} sent text, and so is not a Baize server`);
      else events.received(new Uint8Array(data as ArrayBuffer));
    });
    socket.addEventListener("error", close);
    socket.addEventListener("close", close);
    return {
      send(bytes) {
        for (let start = 0; start < bytes.length; start += MESSAGE_BYTES) {
          socket.send(bytes.subarray(start, start + MESSAGE_BYTES));
        }
      },
      close: () => (socket.terminate ? socket.terminate() : socket.close()),
    };
  }

  private schedule(at: number): void {
    // Waking early does no harm, and saves a new timer for each message.
    if (at >= this.timerAt && at !== Infinity) return;
    clearTimeout(this.timer);
    this.timerAt = at;
    if (at === Infinity) return;
    const wait = Math.min(Math.max(0, Math.ceil(at - this.now())), LONGEST_WAIT);
    this.timer = setTimeout(() => {
      this.timerAt = Infinity;
      this.wake();
    }, wait);
  }
}

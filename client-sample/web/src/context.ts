import type { Timing } from "./options.js";

/** What a transport reports. It reports nothing from inside `dial`, `send` or `close`. */
export interface TransportEvents {
  opened(): void;
  received(bytes: Uint8Array): void;
  closed(reason: string): void;
}

/** A stream of bytes to one node. */
export interface Transport {
  send(bytes: Uint8Array): void;
  close(): void;
}

/** All that a Session needs of the world. */
export interface Platform {
  /** Milliseconds on a clock that never runs back. */
  now(): number;
  /** From 0 up to 1. The client's name is drawn from it, and must not be another client's. */
  random(): number;
  dial(url: string, events: TransportEvents): Transport;
  /** Asks for `Session.advance` to be called soon, but not from inside this call. */
  wake(): void;
}

/** What the parts of a session share. */
export interface Context extends Platform {
  timing: Timing;
  /** Names this client in its keys and its hellos. */
  name: string;
}

/** How long to wait after so many failures in a row. */
export function pause(context: Context, failures: number): number {
  const { shortestPause, longestPause } = context.timing;
  const full = Math.min(longestPause, shortestPause * 2 ** (failures - 1));
  return full * (1 - context.random() / 2);
}

export function inWords(milliseconds: number): string {
  return milliseconds % 1000 === 0 ? `${milliseconds / 1000} s` : `${milliseconds} ms`;
}

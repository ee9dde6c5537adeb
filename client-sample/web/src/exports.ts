// What the package exports on every host. Each entry point adds its own way to make a client.

export type {
  AnnounceOptions,
  BetsQuery,
  ChangeOptions,
  ChangeReply,
  ClientOptions,
  CommandOptions,
  GrantOptions,
  NewChip,
  NewLayout,
  RoundAllowance,
  RoundsQuery,
  TableSummary,
  TotalsQuery,
} from "./client.js";
export type { Platform, Transport, TransportEvents } from "./context.js";
export { BaizeError, describe, type Outcome } from "./errors.js";
export { Mirror } from "./mirror.js";
export type { SessionOptions, Timing } from "./options.js";
export * from "./protocol.js";
export { type ConnectionState, Session, type SessionEvents } from "./session.js";
export type { HandlerSocket, Socket } from "./sockets.js";
export type { Watch, WatchEvents, WatchOptions } from "./watch.js";
export { decodeText } from "./wire.js";

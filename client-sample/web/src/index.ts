export {
  type ChangeReply,
  Client,
  type ClientOptions,
  type CommandOptions,
  type NewChip,
} from "./client.js";
export type { Platform, Transport, TransportEvents } from "./context.js";
export type { Socket } from "./driver.js";
export { BaizeError, describe, type Outcome } from "./errors.js";
export { Mirror } from "./mirror.js";
export type { SessionOptions, Timing } from "./options.js";
export * from "./protocol.js";
export { type ConnectionState, Session, type SessionEvents } from "./session.js";
export type { Watch, WatchEvents, WatchOptions } from "./watch.js";

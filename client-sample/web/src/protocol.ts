// The messages of proto/baize/v1, which the build writes into generated/.

export {
  Code,
  Conditions,
  Key,
  Limits,
  Node,
  Refusal,
  Reply,
  Request,
  Role,
  ServerMessage,
  WatchEnded,
  Welcome,
  type DeepPartial,
} from "./generated/baize/v1/baize.js";
export {
  Change,
  ChangeResult,
  CreateTable,
  Drop,
  Filter,
  ListChips,
  Move,
  OpenRound,
  Removal,
  TableEntry,
} from "./generated/baize/v1/requests.js";
export {
  Chip,
  Circle,
  Contact,
  Counts,
  Denomination,
  OwnerTotal,
  PlayerRights,
  Point,
  Rect,
  Round,
  Settings,
  Shape,
  State,
  Summary,
  Zone,
  ZoneContact,
  ZoneTotal,
} from "./generated/baize/v1/table.js";
export { Burial, CaughtUp, Cursor, SnapshotPart, Update } from "./generated/baize/v1/watch.js";

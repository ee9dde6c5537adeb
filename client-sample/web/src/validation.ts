// Checks a request against the schema. Encoding alone would leave out a misspelt field or a null,
// and turn a value of the wrong type into another, all in silence.

import { invalid } from "./errors.js";
import { SCHEMA } from "./generated/schema.js";
import { isWellFormed } from "./wire.js";

type Schema = typeof SCHEMA;
type MessageName = keyof Schema;
type FieldName = { [Name in MessageName]: `${Name}.${keyof Schema[Name] & string}` }[MessageName];

interface Field {
  type: MessageName | keyof typeof SCALARS;
  repeated?: boolean;
  oneof?: string;
}

interface Scalar {
  expected: string;
  accepts(value: unknown): boolean;
}

function integer(least: number, most: number): Scalar {
  return {
    expected: `a whole number from ${least} to ${most}`,
    accepts: (value) =>
      typeof value === "number" && Number.isInteger(value) && value >= least && value <= most,
  };
}

const INT32 = integer(-(2 ** 31), 2 ** 31 - 1);

// The server judges which numbers and enum values make sense.
const SCALARS = {
  bool: { expected: "true or false", accepts: (value) => typeof value === "boolean" },
  string: { expected: "a string", accepts: (value) => typeof value === "string" },
  bytes: { expected: "a Uint8Array", accepts: (value) => classOf(value) === "Uint8Array" },
  double: { expected: "a number", accepts: (value) => typeof value === "number" },
  enum: INT32,
  sint32: INT32,
  uint32: integer(0, 2 ** 32 - 1),
  fixed32: integer(0, 2 ** 32 - 1),
  uint64: integer(0, Number.MAX_SAFE_INTEGER),
} satisfies Record<string, Scalar>;

// This stops compiling when a request gains a field of a type that SCALARS lacks.
const MESSAGES: Record<MessageName, Record<string, Field>> = SCHEMA;

// These fields, and all the fields of these messages, restrict a command. Without one of them it
// reaches more chips, is applied in more cases, or allows the players more.
const RESTRICTIONS: ReadonlySet<string> = new Set<MessageName | FieldName>([
  "Conditions",
  "Filter",
  "Key",
  "Settings",
  "AllowanceGrant.expected",
  "AllowanceGrant.owner",
  "CreateTable.settings",
  "Drop.owner",
  "OpenRound.milliseconds",
  "ReplaceSettings.settings",
  "Request.conditions",
  "Request.key",
  "Zone.group",
  "Zone.max",
  "Zone.maxTotal",
  "Zone.min",
]);

// Settings are usually replaced with an edited copy of the table's own, and those of a table that
// has no bounds name this field with no value.
const BLANK_IN_A_COPY = "replaceSettings.settings.bounds";

const WITHOUT_FIELDS = ["Null", "Array", "Map", "Set", "Promise"];

/**
 * Throws a BaizeError that names the first field that the types do not allow. Otherwise returns the
 * paths of the restrictions that the request names but leaves blank.
 */
export function checkRequest(request: unknown): string[] {
  const blanks: string[] = [];
  checkMessage(request, "Request", "", blanks);
  return blanks;
}

/**
 * Throws a BaizeError unless the value is an object of fields, unlike null, a collection or a
 * promise. It may be of any class: a `DOMPoint` is a good point.
 */
export function checkObject(value: unknown, path: string): void {
  if (typeof value !== "object" || WITHOUT_FIELDS.includes(classOf(value))) {
    throw invalid(path, "must be an object");
  }
}

function checkMessage(given: unknown, type: MessageName, path: string, blanks: string[]): void {
  checkObject(given, path || "request");
  const message = given as Record<string, unknown>;
  const fields = MESSAGES[type];
  const pathOf = (name: string) => (path ? `${path}.${name}` : name);

  const names = Object.keys(fields);
  const stranger = Object.keys(message).find((name) => !names.includes(name));
  if (stranger !== undefined) throw invalid(pathOf(stranger), "is not a field of the protocol");

  const chosen = new Map<string, string>();
  for (const [name, field] of Object.entries(fields)) {
    if (!(name in message)) continue;
    const value = message[name];
    // The protocol takes an empty name for no key.
    if (value === undefined || (type === "Key" && value === "")) {
      const restricts = RESTRICTIONS.has(type) || RESTRICTIONS.has(`${type}.${name}`);
      if (restricts && pathOf(name) !== BLANK_IN_A_COPY) blanks.push(pathOf(name));
      continue;
    }
    if (field.repeated) checkList(value, field, pathOf(name), blanks);
    else checkValue(value, field, pathOf(name), blanks);

    if (field.oneof === undefined) continue;
    const rival = chosen.get(field.oneof);
    if (rival) throw invalid(path || "a request", `has both ${rival} and ${name}`);
    chosen.set(field.oneof, name);
  }
}

function checkList(list: unknown, field: Field, path: string, blanks: string[]): void {
  if (!Array.isArray(list)) throw invalid(path, "must be an array");
  for (let index = 0; index < list.length; index++) {
    checkValue(list[index], field, `${path}[${index}]`, blanks);
  }
}

function checkValue(value: unknown, { type }: Field, path: string, blanks: string[]): void {
  if (isMessage(type)) {
    checkMessage(value, type, path, blanks);
  } else if (!SCALARS[type].accepts(value)) {
    throw invalid(path, `must be ${SCALARS[type].expected}`);
  } else if (typeof value === "string" && !isWellFormed(value)) {
    throw invalid(path, "is not Unicode text");
  }
}

function isMessage(type: string): type is MessageName {
  return type in MESSAGES;
}

// Unlike `instanceof`, this also knows a value that comes from another frame or context.
function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

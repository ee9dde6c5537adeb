// Turns refusals and errors into sentences for a person. The server's own messages are written for
// programmers, and start with the path of a field.

import { BaizeError, Code, type Refusal } from "baize-client";

import { flash } from "./dom.js";
import { number } from "./words.js";

const SENTENCES = new Map([
  [Code.CHIP_NOT_FOUND, "That chip is no longer on the table."],
  [Code.ZONE_NOT_FOUND, "That zone is no longer on the table."],
  [Code.WRONG_ROUND, "Another round has opened in the meantime, so nothing was done."],
  [Code.WRONG_EPOCH, "The table was replaced or restored in the meantime, so nothing was done."],
  [Code.FORBIDDEN, "Your token does not allow that."],
  [Code.TOKEN_EXPIRED, "The token has expired."],
]);

// What to call a field, by the last word of its path.
const FIELD_NAMES = new Map([
  ["table", "the table's name"],
  ["token", "the token"],
  ["at", "that spot"],
  ["to", "that spot"],
  ["x", "that spot"],
  ["y", "that spot"],
  ["probe", "that spot"],
  ["radius", "the chip's radius"],
  ["result", "the result"],
  ["owner", "the owner"],
  ["key", "the key"],
  ["round", "the round's number"],
  ["milliseconds", "the time limit"],
  ["drops", "the chip"],
  ["moves", "the chip"],
  ["remove", "removing it"],
]);

// A message that starts with one of these verbs has its field for a subject.
const VERB = /^(is|are|was|must|has|needs|would|puts|names|does) /;

// The server words these too, but writes its numbers without separators.
function limitSentenceOf({ code, zone, limit = 0, room = 0 }: Refusal): string | undefined {
  const bound = `on ${zone ? `"${zone}"` : "this table"} is ${number(limit)}`;
  const rest = `so you may bet ${room === 0 ? "no" : number(room)} more.`;
  return new Map([
    [Code.BELOW_MIN, `The minimum bet ${bound}, and you would be ${number(room)} short.`],
    [Code.OVER_MAX, `The maximum bet ${bound}, ${rest}`],
    [Code.OVER_MAX_TOTAL, `The maximum for all players together ${bound}, ${rest}`],
    [Code.OVER_ALLOWANCE, `Your allowance for this round is ${number(limit)}, ${rest}`],
  ]).get(code);
}

export function sentenceOf(refusal: Refusal): string {
  const { code, message, field, limit } = refusal;
  const known = SENTENCES.get(code) ?? limitSentenceOf(refusal);
  if (known) return known;
  const name = FIELD_NAMES.get(/(\w+)(\[\d+\])?$/.exec(field)?.[1] ?? "") ?? "that";
  const hasPath = field !== "" && [": ", " "].some((gap) => message.startsWith(field + gap));
  const problem = hasPath ? message.slice(field.length).replace(/^:? /, "") : message;
  if (
    code === Code.LIMIT_EXCEEDED &&
    limit !== undefined &&
    /^the limit is \d+ bytes/.test(problem)
  )
    return asSentence(`${name} is too long: it may have ${number(limit)} bytes`);
  if (code === Code.INVALID_ARGUMENT && field === "table")
    return "A table's name has 1 to 64 letters from A to Z, digits, dots, hyphens or underscores.";
  return asSentence(VERB.test(problem) ? `${name} ${problem}` : problem);
}

export function explain(error: unknown): string {
  if (!(error instanceof BaizeError)) {
    return asSentence(error instanceof Error ? error.message : String(error));
  }
  if (error.outcome === "unknown") {
    return "The server did not say whether that was done. Look at the table before you try again.";
  }
  if (error.outcome === "unreachable") return "The server did not answer, so nothing was done.";
  return sentenceOf(error.refusal);
}

export function complain(error: unknown): void {
  flash("problem", explain(error));
}

function asSentence(text: string): string {
  // An address at the start keeps its small letters.
  const start = /^\w+:\/\//.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return start.endsWith(".") ? start : `${start}.`;
}

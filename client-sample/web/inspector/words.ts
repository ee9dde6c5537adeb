import {
  type Chip,
  type Counts,
  type Round,
  type RoundRecord,
  type Settings,
  State,
  type Zone,
} from "baize-client";

const NUMBERS = new Intl.NumberFormat("en");
const SIGNED_NUMBERS = new Intl.NumberFormat("en", { signDisplay: "exceptZero" });
const MOMENTS = new Intl.DateTimeFormat(undefined, {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
  timeZoneName: "short",
});

export function number(value: number): string {
  return NUMBERS.format(value);
}

export function chips(count: number): string {
  return `${number(count)} ${count === 1 ? "chip" : "chips"}`;
}

export function signed(change: number): string {
  return SIGNED_NUMBERS.format(change);
}

/** In the viewer's time zone, which it names. It is empty for an event that has not happened. */
export function moment(time: number): string {
  return time === 0 ? "" : MOMENTS.format(time);
}

export function countOf({ exposed, partial, covered }: Counts): number {
  return exposed + partial + covered;
}

export function holding({ count, value }: { count: number; value: number }): string {
  return `${chips(count)} worth ${number(value)}`;
}

export function ownerName(owner: string): string {
  return owner || "(no owner)";
}

export function stateOf({ state }: Pick<Chip, "state">) {
  if (state === State.COVERED) return "covered";
  return state === State.EXPOSED ? "exposed" : "partial";
}

/** Such as 25K for 25000. A value is never rounded. */
export function faceValue(value: number): string {
  let thousands = 0;
  for (; value >= 1000 && value % 1000 === 0 && thousands < 3; thousands++) value /= 1000;
  return `${value}${thousands === 0 ? "" : "KMB".charAt(thousands - 1)}`;
}

/** What one owner may stake in the zone, such as "25 – 5,000". It is empty if that is not limited. */
export function limitsOf({ min, max }: Zone): string {
  if (min > 0 && max > 0) return `${number(min)} – ${number(max)}`;
  if (min > 0) return `min ${number(min)}`;
  return max > 0 ? `max ${number(max)}` : "";
}

/** All of the zone's house rules, a few words for each. */
export function rulesOf(zone: Zone): string[] {
  return [
    limitsOf(zone) && `${limitsOf(zone)} for each owner`,
    zone.maxTotal > 0 ? `max ${number(zone.maxTotal)} in all` : "",
    zone.group && `only one bet in group "${zone.group}"`,
  ].filter(Boolean);
}

/** It is empty if the table as a whole has no house rules. */
export function tableRulesOf({ max, maxTotal, allowances }: Settings): string {
  const rules = [
    max > 0 ? `max ${number(max)} for each owner` : "",
    maxTotal > 0 ? `max ${number(maxTotal)} in all` : "",
    allowances ? "by allowance only" : "",
  ].filter(Boolean);
  return rules.length > 0 ? `Whole table: ${rules.join(" · ")}` : "";
}

export function countsFor(zone: Zone | undefined): string {
  return zone ? `counts for ${zone.name}` : "counts for no zone";
}

/** It has a result, or is void. */
export function isAnnounced({ result, voided }: Round): boolean {
  return voided || result !== undefined;
}

export function outcomeOf({ result, voided, sealed }: RoundRecord): string {
  if (voided) return "(void)";
  return result ?? (sealed ? "(no result)" : "(open)");
}

export function clock(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Who owns it, and its tag. */
export function belonging({ owner, tag }: Chip): string[] {
  return [owner && `owner ${owner}`, tag && `tag ${tag}`].filter(Boolean);
}

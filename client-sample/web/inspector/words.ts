import { type Chip, State, type Zone } from "baize-client";

const NUMBERS = new Intl.NumberFormat("en");

export function number(value: number): string {
  return NUMBERS.format(value);
}

export function chips(count: number): string {
  return `${number(count)} ${count === 1 ? "chip" : "chips"}`;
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

export function clock(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Who owns it, and its tag. */
export function belonging({ owner, tag }: Chip): string[] {
  return [owner && `owner ${owner}`, tag && `tag ${tag}`].filter(Boolean);
}

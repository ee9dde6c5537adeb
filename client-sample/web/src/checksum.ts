import { type Chip, State } from "./protocol.js";

/** What the chip adds to its table's checksum, as watch.proto defines it. */
export function chipHash(chip: Chip): number {
  if (chip.state === State.COVERED) return 0;
  const { id, z, x, y, radius, value, state, zone } = chip;
  let hash = 0x811c9dc5;
  // XOR takes a number modulo 2^32, as the definition does.
  for (const word of [id, z, steps(x), steps(y), steps(radius), value, state, zone]) {
    hash = Math.imul(hash ^ word, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >>> 0;
}

function steps(length: number): number {
  return Math.round(length * 10_000);
}

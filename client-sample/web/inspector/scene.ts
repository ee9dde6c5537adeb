import type { Chip, Mirror, Update } from "baize-client";

// In milliseconds.
const FALL = 260;
const FADE = 220;
// Past this many chips in motion, changes are shown at once.
const MOST_IN_MOTION = 3000;

/** A chip as one frame shows it. */
export interface Figure {
  chip: Chip;
  /** From 1, high in the air, to 0. */
  height: number;
  opacity: number;
}

/** The mirror's chips, and the motion that takes the picture from one state to the next. */
export class Scene {
  // The chips as they were before an update, which the mirror has forgotten by then.
  private known = new Map<number, Chip>();
  // When each chip that is falling lands.
  private readonly landings = new Map<number, number>();
  // Chips that the mirror no longer holds, and until when they are drawn.
  private readonly leaving = new Map<number, { chip: Chip; until: number; fades: boolean }>();

  constructor(private readonly mirror: Mirror) {}

  get isMoving(): boolean {
    return this.landings.size + this.leaving.size > 0;
  }

  jump(): void {
    this.known = new Map(this.mirror.chips.map((chip) => [chip.id, chip]));
    this.landings.clear();
    this.leaving.clear();
  }

  follow(update: Update, now: number, animates: boolean): void {
    const leave = (id: number, until: number, fades: boolean) => {
      const chip = this.known.get(id);
      if (chip) this.leaving.set(id, { chip, until, fades });
      this.known.delete(id);
    };
    for (const id of update.cleared ? [...this.known.keys()] : update.removed) {
      leave(id, now + FADE, true);
    }
    for (const chip of [...update.uncovered, ...update.moved, ...update.dropped]) {
      this.known.set(chip.id, chip);
      this.leaving.delete(chip.id);
    }
    for (const { id } of update.dropped) this.landings.set(id, now + FALL);
    // A buried chip shows until the one that buries it has landed.
    for (const { id, by } of update.covered) leave(id, this.landings.get(by) ?? now, false);

    if (!animates || this.landings.size + this.leaving.size > MOST_IN_MOTION) {
      this.landings.clear();
      this.leaving.clear();
    }
  }

  /** Bottom first. */
  figures(now: number): Figure[] {
    for (const [id, time] of this.landings) if (time <= now) this.landings.delete(id);
    for (const [id, { until }] of this.leaving) if (until <= now) this.leaving.delete(id);

    const figureOf = (chip: Chip, opacity = 1) => {
      const height = ((this.landings.get(chip.id) ?? now) - now) / FALL;
      return { chip, height, opacity: Math.min(opacity, 3 * (1 - height)) };
    };
    const figures = this.mirror.chips.map((chip) => figureOf(chip));
    if (this.leaving.size === 0) return figures;
    for (const { chip, until, fades } of this.leaving.values()) {
      figures.push(figureOf(chip, fades ? (until - now) / FADE : 1));
    }
    return figures.sort((one, other) => one.chip.z - other.chip.z);
  }
}

import type { Chip, Circle, Mirror, Polygon, Rect, Zone } from "baize-client";

import type { Camera } from "./camera.js";
import { disc, Sprites, STATE_COLORS } from "./chip-art.js";
import { make, penOf } from "./dom.js";
import { drawBounds, drawTable, drawWeave } from "./felt.js";
import type { Marking } from "./markings.js";
import type { Figure } from "./scene.js";
import { traceShape } from "./trace.js";
import { stateOf } from "./words.js";
import { drawPlates, drawZones } from "./zone-art.js";

/** All that one frame shows. */
export interface Frame {
  mirror: Mirror;
  extent: Rect;
  /** The shape of a table that is not a rect. */
  rail: Polygon | undefined;
  markings: Marking[];
  figures: Figure[];
  xray: boolean;
  /** The zone that is lit up. */
  target: Zone | undefined;
  /** The X-ray's lens, and the covered chips in it, topmost first. */
  lens: { circle: Circle; chips: readonly Chip[] } | undefined;
  /** The chips that the probe found. */
  probed: readonly Chip[];
}

export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly sprites = new Sprites();
  // The felt and its zones, which seldom change.
  private readonly ground = make("canvas");
  private groundInputs: unknown[] = [];

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
  ) {
    this.pen = penOf(canvas);
  }

  /** Returns how many chips it drew. */
  paint(frame: Frame): number {
    const { pen, camera } = this;
    const density = window.devicePixelRatio;
    this.clear();
    this.prepareGround(frame, density);
    pen.drawImage(this.ground, 0, 0);

    if (frame.target && !frame.xray) {
      pen.scale(density, density);
      traceShape(pen, camera, frame.target.shape, 4);
      pen.fillStyle = "#ffffff24";
      pen.fill("evenodd");
      pen.resetTransform();
    }

    this.sprites.prepare(camera.scale * density, frame.xray);
    const drawn = this.drawChips(frame.figures);
    if (frame.lens) this.drawLens(frame.lens.circle, frame.lens.chips);

    pen.scale(density, density);
    drawPlates(pen, camera, frame.markings, frame.mirror);
    if (frame.lens) this.outline(frame.lens.circle, "#e4d6ff");
    for (const chip of [...frame.probed].reverse()) this.outline(chip, STATE_COLORS[stateOf(chip)]);
    return drawn;
  }

  clear(): void {
    const { canvas, camera } = this;
    const width = Math.max(1, Math.round(camera.width * window.devicePixelRatio));
    const height = Math.max(1, Math.round(camera.height * window.devicePixelRatio));
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, width, height);
  }

  private prepareGround({ mirror, extent, rail, markings, xray }: Frame, density: number): void {
    const { ground, canvas, camera } = this;
    const { bounds } = mirror.settings;
    const inputs = [
      camera.version,
      canvas.width,
      canvas.height,
      extent,
      rail,
      bounds,
      markings,
      xray,
    ];
    if (inputs.every((input, index) => input === this.groundInputs[index])) return;
    this.groundInputs = inputs;
    ground.width = canvas.width;
    ground.height = canvas.height;
    const pen = penOf(ground);
    pen.scale(density, density);
    drawTable(pen, camera, rail ? { polygon: rail } : { rect: extent }, extent, xray);
    if (bounds?.polygon && !rail) drawBounds(pen, camera, bounds, xray);
    drawZones(pen, camera, markings, xray);
    drawWeave(pen, camera);
  }

  // These two take the pen in device pixels.

  private drawChips(figures: readonly Figure[]): number {
    const { pen, camera } = this;
    const density = window.devicePixelRatio;
    const seen = figures.filter(({ chip }) => camera.sees(chip));
    for (const { chip, height, opacity } of seen) {
      const { x, y } = camera.toPixels(chip);
      const lift = height * height;
      const at = { x: x * density, y: (y - lift * chip.radius * camera.scale) * density };
      pen.globalAlpha = opacity;
      this.sprites.draw(pen, chip, at, 1 + 0.9 * lift);
    }
    pen.globalAlpha = 1;
    return seen.length;
  }

  // The pile with its visible chips taken off.
  private drawLens(circle: Circle, chips: readonly Chip[]): void {
    const { pen, camera } = this;
    pen.save();
    pen.scale(window.devicePixelRatio, window.devicePixelRatio);
    disc(pen, camera.toPixels(circle), circle.radius * camera.scale);
    pen.resetTransform();
    pen.fillStyle = "#100a24e6";
    pen.fill();
    pen.clip();
    this.drawChips(chips.map((chip) => ({ chip, height: 0, opacity: 0.85 })).reverse());
    pen.restore();
  }

  // The dark edge sets it off from any pile.
  private outline(circle: Circle, color: string): void {
    const { pen, camera } = this;
    disc(pen, camera.toPixels(circle), circle.radius * camera.scale);
    pen.strokeStyle = "#000c";
    pen.lineWidth = 6;
    pen.stroke();
    pen.strokeStyle = color;
    pen.lineWidth = 2.5;
    pen.stroke();
  }
}

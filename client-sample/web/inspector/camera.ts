import type { Circle, Point, Rect } from "baize-client";

import { middle } from "./geometry.js";

// At the most, the protocol's step of 0.0001 is 100 pixels long.
const MOST_SCALE = 1e6;

/** Maps the table's unit to the canvas's CSS pixels. */
export class Camera {
  width = 1;
  height = 1;
  scale = 1;
  /** Rises whenever the view changes. */
  version = 0;
  /** Until the user pans or zooms, the view follows the felt. */
  isFitted = true;
  private center: Point = { x: 0, y: 0 };
  private leastScale = 0;

  fit(box: Rect, padding: number): void {
    const room = (pixels: number) => Math.max(1, pixels - 2 * padding);
    this.scale = Math.min(room(this.width) / box.width, room(this.height) / box.height);
    this.leastScale = this.scale / 4;
    this.center = middle(box);
    this.isFitted = true;
    this.version++;
  }

  pan(x: number, y: number): void {
    this.center = { x: this.center.x - x / this.scale, y: this.center.y - y / this.scale };
    this.isFitted = false;
    this.version++;
  }

  /** What is at the pixel stays there. */
  zoom(factor: number, pixel: Point = this.middle): void {
    const anchor = this.toTable(pixel);
    this.scale = Math.min(MOST_SCALE, Math.max(this.leastScale, this.scale * factor));
    const drifted = this.toPixels(anchor);
    this.pan(pixel.x - drifted.x, pixel.y - drifted.y);
  }

  get middle(): Point {
    return { x: this.width / 2, y: this.height / 2 };
  }

  toTable({ x, y }: Point): Point {
    return {
      x: this.center.x + (x - this.width / 2) / this.scale,
      y: this.center.y + (y - this.height / 2) / this.scale,
    };
  }

  toPixels({ x, y }: Point): Point {
    return {
      x: (x - this.center.x) * this.scale + this.width / 2,
      y: (y - this.center.y) * this.scale + this.height / 2,
    };
  }

  boxToPixels(box: Rect): Rect {
    return {
      ...this.toPixels(box),
      width: box.width * this.scale,
      height: box.height * this.scale,
    };
  }

  sees({ x, y, radius }: Circle): boolean {
    const reach = radius * this.scale;
    return (
      Math.abs(x - this.center.x) * this.scale < this.width / 2 + reach &&
      Math.abs(y - this.center.y) * this.scale < this.height / 2 + reach
    );
  }
}

import type { Point } from "baize-client";

import type { Camera } from "./camera.js";
import { distance } from "./geometry.js";

// How many pixels a press may wander and still be a click.
const SLACK = 5;
// How long the tip and the lens stay where a finger was lifted, in milliseconds.
const LINGER = 3000;
// With the shift key, an arrow pans by this share of its usual step.
const FINE_STEP = 0.125;
const KEY_PANS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 40],
  ArrowDown: [0, -40],
};
const KEY_ZOOMS: Record<string, number | undefined> = { "+": 1.25, "=": 1.25, "-": 0.8 };

export interface Drag {
  move(to: Point): void;
  /** With no point if it was called off. */
  end(at: Point | undefined): void;
}

/** Points are in the table's unit. */
export interface Hands {
  click(at: Point): void;
  /** With nothing to grab there, a drag pans. */
  grab(at: Point): Drag | undefined;
  /** The pointer, which this gives in pixels, or the camera has moved. */
  look(pointer: Point | undefined): void;
}

/** Turns a mouse, fingers and keys into clicks, drags, pans and zooms. */
export function listen(canvas: HTMLElement, camera: Camera, hands: Hands, signal: AbortSignal) {
  const fingers = new Map<number, Point>();
  // Set until the press turns out to be more than a click.
  let start: Point | undefined;
  let drag: Drag | undefined;
  // Where a press that was no more than a click has just ended.
  let clicked: Point | undefined;
  let lingering: number | undefined;

  const pixelOf = ({ clientX, clientY }: MouseEvent) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ) => canvas.addEventListener(name, listener, { signal, passive: false });
  const look = (pointer: Point | undefined) => {
    clearTimeout(lingering);
    hands.look(pointer);
  };
  const letGo = (at?: Point) => {
    drag?.end(at);
    drag = start = undefined;
  };

  on("pointerdown", (event) => {
    clicked = undefined;
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
    letGo();
    if (fingers.size === 1) start = pixelOf(event);
    look(pixelOf(event));
  });

  on("pointermove", (event) => {
    const pixel = pixelOf(event);
    const before = fingers.get(event.pointerId);
    if (before && (!start || distance(start, pixel) > SLACK)) {
      if (start) drag = hands.grab(camera.toTable(start));
      start = undefined;
      const [, other] = [...fingers].find(([id]) => id !== event.pointerId) ?? [];
      fingers.set(event.pointerId, pixel);
      if (drag) {
        drag.move(camera.toTable(pixel));
      } else if (other) {
        const between = { x: (pixel.x + other.x) / 2, y: (pixel.y + other.y) / 2 };
        camera.pan((pixel.x - before.x) / 2, (pixel.y - before.y) / 2);
        camera.zoom(distance(pixel, other) / Math.max(1, distance(before, other)), between);
      } else {
        camera.pan(pixel.x - before.x, pixel.y - before.y);
      }
    }
    look(pixel);
  });

  on("pointerup", (event) => {
    if (!fingers.delete(event.pointerId)) return;
    clicked = start;
    letGo(camera.toTable(pixelOf(event)));
  });

  // The browser sends no click after a long press, so a finger can rest on a chip to read its tip.
  on("click", () => {
    if (clicked) hands.click(camera.toTable(clicked));
    clicked = undefined;
  });

  on("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    letGo();
  });

  on("pointerleave", ({ pointerType }) => {
    clearTimeout(lingering);
    if (pointerType === "mouse") look(undefined);
    else lingering = window.setTimeout(() => look(undefined), LINGER);
  });

  on("blur", () => {
    letGo();
    look(undefined);
  });

  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as a slow wheel with the control key.
    camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), pixelOf(event));
    look(pixelOf(event));
  });

  // Enter picks up what can be dragged and puts it down again, and is otherwise a click.
  const press = (at: Point) => {
    if (drag) letGo(at);
    else if (!(drag = hands.grab(at))) hands.click(at);
  };

  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [pan, zoom] = [KEY_PANS[event.key], KEY_ZOOMS[event.key]];
    const step = event.shiftKey ? FINE_STEP : 1;
    if (pan) camera.pan(pan[0] * step, pan[1] * step);
    else if (zoom) camera.zoom(zoom);
    else if (event.key === "Enter" && !event.repeat) press(camera.toTable(camera.middle));
    else if (event.key === "Escape") letGo();
    else return;
    drag?.move(camera.toTable(camera.middle));
    event.preventDefault();
    look(camera.middle);
  });
}

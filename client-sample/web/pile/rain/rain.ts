// A game with no server, which draws only the chips that can be seen.

import { init, Pile, State } from "baize-pile";

const RADIUS = 26;
const CHIPS_A_FRAME = 20;
const MAX_CHIPS = 50_000;
const COLORS = ["#c8312f", "#1d8f4e", "#24242a", "#6b3fb0", "#e0b030"];

interface Sprite {
  x: number;
  y: number;
  picture: HTMLCanvasElement;
}

function byId<Type>(id: string, type: new () => Type): Type {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

function penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser gave no canvas to draw on");
  return pen;
}

function chipPicture(color: string): HTMLCanvasElement {
  const picture = document.createElement("canvas");
  picture.width = picture.height = 2 * RADIUS;
  const pen = penOf(picture);
  const ring = (radius: number, width: number, stroke: string, dashes: number[] = []) => {
    pen.beginPath();
    pen.arc(RADIUS, RADIUS, radius, 0, 2 * Math.PI);
    pen.setLineDash(dashes);
    pen.lineWidth = width;
    pen.strokeStyle = stroke;
    pen.stroke();
  };
  ring(RADIUS / 2, RADIUS, color);
  ring(RADIUS - 4, 6, "#f4efe2", [(Math.PI * (RADIUS - 4)) / 8]);
  ring(RADIUS / 2, 2, "#f4efe2");
  ring(RADIUS - 0.5, 1, "#0009");
  return picture;
}

class Rain {
  private readonly felt = byId("felt", HTMLCanvasElement);
  private readonly pictures = COLORS.map(chipPicture);
  // This game never removes a single chip, so it has no more use for a covered one.
  private readonly pile = new Pile({ forgetCovered: true });
  // The visible chips by id. A Map keeps the order of the drops, which is the order to draw in.
  private readonly sprites = new Map<number, Sprite>();
  // These are kept only to show what the game would draw without the pile.
  private everySprite: Sprite[] = [];

  get isFull(): boolean {
    return this.everySprite.length >= MAX_CHIPS;
  }

  drop(): void {
    // The chips fall thickest in the middle.
    const spot = (side: number) =>
      Math.round(RADIUS + ((Math.random() + Math.random()) / 2) * (side - 2 * RADIUS));
    const picture = this.pictures[Math.floor(Math.random() * COLORS.length)];
    if (!picture) return;
    const sprite = { x: spot(this.felt.width), y: spot(this.felt.height), picture };
    this.everySprite.push(sprite);

    this.sprites.set(this.pile.drop(sprite.x, sprite.y, RADIUS), sprite);
    for (const { id, state } of this.pile.changes()) {
      if (state === State.COVERED) this.sprites.delete(id);
    }
  }

  clear(): void {
    this.pile.clear();
    this.sprites.clear();
    this.everySprite = [];
  }

  draw(drawsAll: boolean): void {
    const pen = penOf(this.felt);
    const drawn = drawsAll ? this.everySprite : [...this.sprites.values()];
    pen.clearRect(0, 0, this.felt.width, this.felt.height);
    for (const { x, y, picture } of drawn) pen.drawImage(picture, x - RADIUS, y - RADIUS);

    const dropped = this.everySprite.length;
    const counts = { dropped, drawn: drawn.length, saved: dropped - drawn.length };
    for (const [id, count] of Object.entries(counts)) {
      byId(id, HTMLElement).textContent = count.toLocaleString("en");
    }
  }
}

function start(): void {
  const rain = new Rain();
  const pause = byId("pause", HTMLButtonElement);
  const all = byId("all", HTMLInputElement);
  let isPaused = false;
  pause.onclick = () => {
    isPaused = !isPaused;
    pause.textContent = isPaused ? "Rain" : "Pause";
  };
  byId("clear", HTMLButtonElement).onclick = () => {
    rain.clear();
    rain.draw(all.checked);
  };
  all.onchange = () => rain.draw(all.checked);

  const frame = () => {
    requestAnimationFrame(frame);
    if (isPaused || rain.isFull) return;
    for (let count = 0; count < CHIPS_A_FRAME; count++) rain.drop();
    rain.draw(all.checked);
  };
  frame();
}

void init().then(start);

import { type Mirror, Role, State } from "baize-client";

import { drawChip } from "./chip-art.js";
import { byId, make, penOf } from "./dom.js";
import { number } from "./words.js";

const TOOLS = ["place", "throw", "move", "remove", "probe"] as const;
const USUAL_VALUES = [1, 5, 25, 100, 500];

export type Tool = (typeof TOOLS)[number];
export type Rights = Record<Tool | "open" | "seal" | "rain", boolean>;

/** What the server would allow. It is the judge: this only greys the buttons. */
export function rightsOf(role: Role | undefined, mirror: Mirror): Rights {
  const deals = role === Role.DEALER;
  const may = role === Role.PLAYER && !mirror.round.sealed ? mirror.settings.players : undefined;
  const place = deals || !!may?.mayPlace;
  const mayThrow = (deals || !!may?.mayThrow) && mirror.zones.size > 0;
  return {
    place,
    throw: mayThrow,
    move: deals || !!may?.mayMove,
    remove: deals || !!may?.mayRemove || !!may?.mayPick,
    probe: role !== undefined,
    open: deals,
    seal: deals && !mirror.round.sealed,
    rain: place || mayThrow,
  };
}

/** The tools, the rack of chips and the X-ray switch. Choices last from table to table. */
export class Dock {
  /** The chosen tool if it is allowed, and otherwise the first that is. */
  tool: Tool | undefined;
  values: number[] = [];
  value = 25;
  xray = false;
  onChange: (() => void) | undefined;
  private chosen: Tool = "place";

  constructor() {
    for (const tool of TOOLS) this.onClick(byId(tool), () => (this.chosen = tool));
    this.onClick(byId("xray"), () => (this.xray = !this.xray));
  }

  show(rights: Rights, mirror: Mirror): void {
    this.tool = [this.chosen, ...TOOLS].find((tool) => rights[tool]);
    for (const [id, may] of Object.entries(rights)) byId(id, HTMLButtonElement).disabled = !may;
    for (const tool of TOOLS) byId(tool).setAttribute("aria-pressed", String(tool === this.tool));
    byId("xray").setAttribute("aria-checked", String(this.xray));
    byId("canvas").dataset.tool = this.tool ?? "";

    const denominations = mirror.settings.denominations.map(({ value }) => value);
    const values = denominations.length > 0 ? denominations : USUAL_VALUES;
    if (values.join() !== this.values.join()) this.fillRack(values);
    byId("rack")
      .querySelectorAll("button")
      .forEach((button, index) => {
        button.disabled = !rights.place && !rights.throw;
        button.setAttribute("aria-pressed", String(values[index] === this.value));
      });
  }

  private fillRack(values: number[]): void {
    this.values = values;
    if (!values.includes(this.value)) this.value = values[0] ?? 0;
    const buttons = values.map((value) => {
      const picture = make("canvas");
      const radius = Math.round(19 * window.devicePixelRatio);
      picture.width = picture.height = 2 * radius;
      const look = { id: 0, value, state: State.EXPOSED };
      drawChip(penOf(picture), look, { x: radius, y: radius }, radius);
      picture.style.borderRadius = "50%";
      const button = make("button");
      button.setAttribute("aria-label", number(value));
      button.append(picture);
      this.onClick(button, () => (this.value = value));
      return button;
    });
    byId("rack").replaceChildren(...buttons);
  }

  private onClick(button: HTMLElement, choose: () => void): void {
    button.addEventListener("click", () => {
      choose();
      this.onChange?.();
    });
  }
}

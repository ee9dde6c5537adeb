import { type Mirror, Role, State } from "baize-client";

import { drawChip } from "./chip-art.js";
import { byId, make, penOf } from "./dom.js";
import { isAnnounced, number } from "./words.js";

const TOOLS = ["place", "throw", "move", "remove", "probe"] as const;
const USUAL_VALUES = [1, 5, 25, 100, 500];

export type Tool = (typeof TOOLS)[number];
/** Each key is the id of a button. */
export type Rights = Record<Tool | "open" | "seal" | "announce" | "void" | "pay" | "rain", boolean>;

/** What the server would allow. It is the judge: this only greys the buttons. */
export function rightsOf(role: Role | undefined, mirror: Mirror): Rights {
  const deals = role === Role.DEALER;
  const may = role === Role.PLAYER && !mirror.round.sealed ? mirror.settings.players : undefined;
  const { sealed } = mirror.round;
  const place = deals || !!may?.mayPlace;
  const mayThrow = (deals || !!may?.mayThrow) && mirror.zones.size > 0;
  return {
    place,
    throw: mayThrow,
    move: deals || !!may?.mayMove,
    remove: deals || !!may?.mayRemove || !!may?.mayPick,
    probe: role !== undefined,
    open: deals,
    seal: deals && !sealed,
    announce: deals && sealed && !isAnnounced(mirror.round),
    void: deals && !isAnnounced(mirror.round),
    pay: deals && sealed,
    rain: place || mayThrow,
  };
}

/** The tools, the rack of chips and the switches. All but the tool last from table to table. */
export class Dock {
  values: number[] = [];
  value = 25;
  xray = false;
  onChange: (() => void) | undefined;
  private chosen: Tool | undefined;
  private rights: Rights | undefined;

  constructor() {
    for (const tool of TOOLS) this.onClick(byId(tool), () => this.choose(tool));
    this.onClick(byId("xray"), () => (this.xray = !this.xray));
  }

  /** A new chip's radius as a multiple of the usual one, on a table with no denominations. */
  get size(): number {
    return Number(byId("size", HTMLSelectElement).value);
  }

  /**
   * What a click on the felt does. Looking never changes the table. So the X-ray has only the probe,
   * a dealer starts with it, and a tool that is not allowed gives way to it and not to one that bets.
   */
  get tool(): Tool | undefined {
    const { rights } = this;
    if (!rights) return undefined;
    const first = rights.open ? "probe" : TOOLS.find((tool) => rights[tool]);
    const wanted = this.xray ? "probe" : (this.chosen ?? first);
    return [wanted, "probe" as const].find((tool) => tool && rights[tool]);
  }

  /** A tool that was chosen for one table or token must not be in the hand at the next. */
  putToolDown(): void {
    this.chosen = this.rights = undefined;
  }

  show(rights: Rights, mirror: Mirror, paysOut: boolean): void {
    this.rights = rights;
    for (const [id, may] of Object.entries(rights)) byId(id, HTMLButtonElement).disabled = !may;
    for (const tool of TOOLS) byId(tool).setAttribute("aria-pressed", String(tool === this.tool));
    byId("xray").setAttribute("aria-checked", String(this.xray));
    byId("pay").setAttribute("aria-checked", String(paysOut));
    byId("canvas").dataset.tool = this.tool ?? "";

    const size = byId("size", HTMLSelectElement);
    size.hidden = mirror.settings.denominations.length > 0;
    size.disabled = !rights.place && !rights.throw;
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

  private choose(tool: Tool): void {
    this.chosen = tool;
    if (tool !== "probe") this.xray = false;
  }

  // Whoever picks up a chip means to bet with it.
  private pickUp(value: number): void {
    this.value = value;
    if (this.tool !== "throw") this.choose(this.rights?.place ? "place" : "throw");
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
      this.onClick(button, () => this.pickUp(value));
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

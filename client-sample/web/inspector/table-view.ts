import {
  type Chip,
  type Circle,
  type Client,
  type Point,
  type Polygon,
  type Rect,
  State,
  type Update,
  type Watch,
} from "baize-client";

import { Camera } from "./camera.js";
import { type Dock, rightsOf } from "./dock.js";
import { byId, complain, flash, setText } from "./dom.js";
import { extentOf, railOf } from "./extent.js";
import { tableAround } from "./felt.js";
import { aroundCircle, chipAt, holds, union, zoneAt } from "./geometry.js";
import { listen } from "./gestures.js";
import { type Marking, markingsOf } from "./markings.js";
import { Painter } from "./painter.js";
import { showFigures, showOwners, showProbe, showRound, showTip, showZones } from "./panels.js";
import { Play } from "./play.js";
import { Scene } from "./scene.js";
import { throttled } from "./throttle.js";
import { belonging, chips, number, stateOf } from "./words.js";

const LENS_CHIPS = 400;
const PROBE_CHIPS = 12;
const MOST_PROBE_RADIUS = 10_000;
const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

/** One table on the page, from its choice until `close`. It draws only when something changes. */
export class TableView {
  readonly watch: Watch;
  private readonly closing = new AbortController();
  private readonly canvas = byId("canvas", HTMLCanvasElement);
  private readonly camera = new Camera();
  private readonly painter = new Painter(this.canvas, this.camera);
  private readonly scene: Scene;
  private readonly play: Play;
  private readonly askForLens: () => void;
  private readonly askForTotals: () => void;

  private extent: Rect | undefined;
  private rail: Polygon | undefined;
  private markings: Marking[] = [];
  private pointer: Point | undefined;
  private covered = { found: [] as Chip[], isWhole: true };
  private probed: Chip[] = [];
  private frame: number | undefined;
  private zonesShownAt = -1;

  constructor(
    private readonly client: Client,
    table: string,
    private readonly dock: Dock,
  ) {
    const { signal } = this.closing;
    const { camera } = this;
    this.watch = client.watch(table);
    this.scene = new Scene(this.watch.mirror);
    this.play = new Play(client, this.watch, dock, () => this.redraw());
    this.askForLens = throttled(80, signal, () => this.fetchLens());
    this.askForTotals = throttled(1000, signal, () => this.fetchOwners());

    this.watch.on("snapshot", () => this.onSnapshot());
    this.watch.on("update", (update) => this.onUpdate(update));
    this.watch.on("caughtUp", () => this.refresh());
    this.watch.on("interrupted", () => this.redraw());
    dock.onChange = () => this.refresh();

    const look = (pointer: Point | undefined) => {
      this.pointer = pointer;
      this.askForLens();
      this.redraw();
    };
    const hands = { look, click: this.click.bind(this), grab: this.play.grab.bind(this.play) };
    listen(this.canvas, camera, hands, signal);
    const buttons = {
      "zoom-in": () => camera.zoom(1.5),
      "zoom-out": () => camera.zoom(1 / 1.5),
      fit: () => this.lay(extentOf(this.watch.mirror), true),
      open: () => this.play.open(),
      seal: () => this.play.seal(),
      rain: () => this.extent && this.play.rain(this.extent, this.rights.place),
    };
    for (const [id, action] of Object.entries(buttons)) {
      byId(id).addEventListener("click", action, { signal });
      byId(id).addEventListener("click", () => this.redraw(), { signal });
    }

    const observer = new ResizeObserver(() => this.onResize());
    observer.observe(this.canvas);
    const ticker = setInterval(() => showRound(this.watch.mirror, client.serverTime()), 200);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      clearInterval(ticker);
    });
    setText("name", table);
    byId("owners").replaceChildren();
  }

  close(): void {
    this.closing.abort();
    this.watch.stop();
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.painter.clear();
    for (const id of ["tip", "note", "probe-panel"]) byId(id).hidden = true;
  }

  redraw(): void {
    if (this.closing.signal.aborted) return;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.extent) this.draw(this.extent);
    });
  }

  private get rights() {
    const rights = rightsOf(this.watch.live ? this.client.welcome?.role : undefined, this.mirror);
    return { ...rights, rain: rights.rain && !this.play.isRaining };
  }

  private get mirror() {
    return this.watch.mirror;
  }

  private get lens(): Circle | undefined {
    const { camera, pointer } = this;
    if (!this.dock.xray || !pointer) return undefined;
    const pixels = Math.min(90, camera.width / 7);
    return {
      ...camera.toTable(pointer),
      radius: Math.min(pixels / camera.scale, MOST_PROBE_RADIUS),
    };
  }

  private refresh(): void {
    this.askForLens();
    this.askForTotals();
    this.redraw();
  }

  private onResize(): void {
    this.camera.width = this.canvas.clientWidth;
    this.camera.height = this.canvas.clientHeight;
    if (this.extent) this.lay(this.extent, this.camera.isFitted);
    this.redraw();
  }

  private lay(extent: Rect, fits: boolean): void {
    this.extent = extent;
    this.rail = railOf(this.mirror, extent);
    if (fits) this.camera.fit(tableAround(extent).rail, this.camera.width < 600 ? 6 : 32);
  }

  private onSnapshot(): void {
    this.scene.jump();
    this.markings = markingsOf(this.mirror);
    this.zonesShownAt = -1;
    this.lay(extentOf(this.mirror), this.camera.isFitted);
    this.refresh();
  }

  private onUpdate(update: Update): void {
    const isSeen = this.watch.live && !document.hidden;
    this.scene.follow(update, performance.now(), isSeen && !STILLNESS.matches);
    if (update.zonesSet.length + update.zonesRemoved.length > 0) {
      this.markings = markingsOf(this.mirror);
      this.lay(extentOf(this.mirror), this.camera.isFitted);
    }
    // The felt grows to take in a chip that lands off it.
    for (const chip of [...update.uncovered, ...update.moved, ...update.dropped]) {
      if (this.extent && !holds({ rect: tableAround(this.extent).felt }, chip)) {
        this.lay(union(this.extent, aroundCircle(chip)), this.camera.isFitted);
      }
    }
    // What the probe found is of its moment, but a ring around nothing would mislead.
    const gone = new Set([...update.removed, ...update.moved.map(({ id }) => id)]);
    this.probed = this.probed.filter(({ id }) => !update.cleared && !gone.has(id));

    const note = isSeen && update.note.length > 0 ? new TextDecoder().decode(update.note) : "";
    if (note && !/[\p{Cc}\uFFFD]/u.test(note)) flash("note", note);
    this.refresh();
  }

  private click(at: Point): void {
    if (this.dock.tool === "probe") this.probe(at).catch(complain);
    else if (this.extent) this.play.click(at, this.extent);
  }

  private async hit(circle: Partial<Circle>, pageSize: number) {
    const hit = { probe: { circle }, pageSize };
    const { chips } = await this.client.send({ table: this.watch.table, hit });
    return { found: chips?.chips ?? [], isWhole: !chips?.nextPage.length };
  }

  private async probe(at: Point): Promise<void> {
    const { found, isWhole } = await this.hit(at, PROBE_CHIPS);
    if (this.closing.signal.aborted) return;
    this.probed = found;
    showProbe(at, found, isWhole);
    byId("probe-panel").hidden = false;
    this.redraw();
  }

  // The mirror holds no covered chips, so they are asked for.
  private async fetchLens(): Promise<void> {
    const { lens } = this;
    if (!lens || !this.watch.live) return;
    const { found, isWhole } = await this.hit(lens, LENS_CHIPS);
    this.covered = { found: found.filter(({ state }) => state === State.COVERED), isWhole };
    this.redraw();
  }

  private async fetchOwners(): Promise<void> {
    if (!this.watch.live) return;
    const { totals } = await this.client.send({ table: this.watch.table, getTotals: {} });
    if (totals && !this.closing.signal.aborted) showOwners(totals.totals, !totals.nextPage.length);
  }

  private draw(extent: Rect): void {
    const { mirror, dock, lens, markings } = this;
    dock.show(this.rights, mirror);
    if (dock.tool !== "probe") {
      this.probed = [];
      byId("probe-panel").hidden = true;
    }

    const { held } = this.play;
    const figures = this.scene
      .figures(performance.now())
      .filter(({ chip }) => chip.id !== held?.id);
    if (held) figures.push({ chip: held, height: 0.35, opacity: 1 });
    const at = this.pointer && this.camera.toTable(this.pointer);
    const zone = at && zoneAt(mirror, held ?? at);
    const drawn = this.painter.paint({
      mirror,
      extent,
      rail: this.rail,
      markings,
      figures,
      xray: dock.xray,
      target: dock.tool === "place" || dock.tool === "throw" || held ? zone : undefined,
      lens: lens && { circle: lens, chips: this.covered.found },
      probed: this.probed,
    });

    showFigures(mirror, drawn);
    showRound(mirror, this.client.serverTime());
    if (this.zonesShownAt !== mirror.sequence) showZones(mirror);
    this.zonesShownAt = mirror.sequence;
    if (lens) {
      const { found, isWhole } = this.covered;
      const text = `${isWhole ? "" : "the top "}${number(found.length)} covered`;
      showTip([text], this.pointer, 0.72 * lens.radius * this.camera.scale);
    } else {
      showTip(at && !held ? this.describe(at) : [], this.pointer, 14);
    }
    if (this.scene.isMoving) this.redraw();
  }

  private describe(at: Point): string[] {
    const chip = chipAt(this.mirror, at);
    const zone = zoneAt(this.mirror, at);
    const total = zone && this.mirror.totals.get(zone.number);
    return [
      ...(chip ? [`chip ${chip.id}, ${stateOf(chip)}, worth ${number(chip.value)}`] : []),
      ...(chip ? belonging(chip) : []),
      ...(total ? [`${zone.name}: ${chips(total.count)} worth ${number(total.value)}`] : []),
    ];
  }
}

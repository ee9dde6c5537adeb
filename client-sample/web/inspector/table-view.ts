import type { Circle, Client, Point, Polygon, Rect, Update, Watch, Zone } from "baize-client";

import { Camera } from "./camera.js";
import { Dealing } from "./dealing.js";
import { type Dock, rightsOf } from "./dock.js";
import { byId, flash, setText } from "./dom.js";
import { extentOf, railOf } from "./extent.js";
import { tableAround } from "./felt.js";
import { showFigures, showRound } from "./figures.js";
import { aroundCircle, holds, union, zoneAt } from "./geometry.js";
import { listen } from "./gestures.js";
import { Lens } from "./lens.js";
import { type Marking, markingsOf } from "./markings.js";
import { OwnerList } from "./owner-list.js";
import { Painter } from "./painter.js";
import { Play } from "./play.js";
import { Probe } from "./probe.js";
import { RoundList } from "./round-list.js";
import { Scene } from "./scene.js";
import { describeSpot, showTip, zoneToldAt } from "./tip.js";
import { ZoneList } from "./zone-list.js";

const MOST_PROBE_RADIUS = 10_000;
const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

/** One table on the page, from its choice until `close`. It draws only when something changes. */
export class TableView {
  readonly watch: Watch;
  private isLive = false;
  private readonly closing = new AbortController();
  private readonly canvas = byId("canvas", HTMLCanvasElement);
  private readonly camera = new Camera();
  private readonly painter = new Painter(this.canvas, this.camera);
  private readonly scene: Scene;
  private readonly dealing: Dealing;
  private readonly play: Play;
  private readonly lens: Lens;
  private readonly probe: Probe;
  private readonly zones: ZoneList;
  private readonly owners: OwnerList;
  private readonly rounds: RoundList;

  private extent: Rect | undefined;
  private rail: Polygon | undefined;
  private markings: Marking[] = [];
  private pointer: Point | undefined;
  private frame: number | undefined;
  private zonesShownAt = -1;

  constructor(
    private readonly client: Client,
    table: string,
    private readonly dock: Dock,
  ) {
    const { signal } = this.closing;
    const watch = (this.watch = client.watch(table));
    const redraw = () => this.redraw();
    this.scene = new Scene(watch.mirror);
    this.dealing = new Dealing(client, watch, () => this.isLive, signal);
    this.play = new Play(client, watch, dock, this.dealing, redraw, signal);
    this.lens = new Lens(client, watch, () => this.lensCircle, redraw, signal);
    this.probe = new Probe(client, watch, redraw, signal);
    this.zones = new ZoneList(watch.mirror, signal);
    this.owners = new OwnerList(client, watch, signal);
    this.rounds = new RoundList(client, watch, signal);

    watch.on("snapshot", () => this.onSnapshot());
    watch.on("update", (update) => this.onUpdate(update));
    watch.on("caughtUp", () => this.refresh(true));
    dock.putToolDown();
    dock.onChange = () => {
      if (dock.tool !== "probe") this.probe.lift();
      this.look(this.pointer);
    };
    this.listenToControls(signal);

    const observer = new ResizeObserver(() => this.onResize());
    observer.observe(this.canvas);
    const ticker = setInterval(() => showRound(watch.mirror, client.serverTime()), 200);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      clearInterval(ticker);
    });
    setText("name", table);
  }

  close(): void {
    this.closing.abort();
    this.watch.stop();
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.painter.clear();
    for (const id of ["tip", "note", "outcome", "problem"]) byId(id).hidden = true;
  }

  /** While the page may be out of date, it offers no commands. */
  setLive(isLive: boolean): void {
    this.isLive = isLive;
    this.dealing.refresh();
    this.redraw();
  }

  private redraw(): void {
    if (this.closing.signal.aborted) return;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.extent) this.draw(this.extent);
    });
  }

  private get rights() {
    const rights = rightsOf(this.isLive ? this.client.welcome?.role : undefined, this.mirror);
    return { ...rights, rain: rights.rain && !this.play.isRaining };
  }

  private get mirror() {
    return this.watch.mirror;
  }

  private get lensCircle(): Circle | undefined {
    const { camera, pointer } = this;
    if (!this.dock.xray || !pointer) return undefined;
    const pixels = Math.min(90, camera.width / 7);
    return {
      ...camera.toTable(pointer),
      radius: Math.min(pixels / camera.scale, MOST_PROBE_RADIUS),
    };
  }

  private listenToControls(signal: AbortSignal): void {
    const { camera, dealing, play } = this;
    const hands = {
      look: (pointer: Point | undefined) => this.look(pointer),
      click: (at: Point) => this.click(at),
      grab: (at: Point) => play.grab(at),
    };
    listen(this.canvas, camera, hands, signal);
    const buttons = {
      "zoom-in": () => camera.zoom(1.5),
      "zoom-out": () => camera.zoom(1 / 1.5),
      fit: () => this.lay(extentOf(this.mirror), true),
      open: () => dealing.open(),
      seal: () => dealing.seal(),
      announce: () => dealing.announce(),
      void: () => dealing.voidRound(),
      pay: () => dealing.togglePayingOut(),
      rain: () => this.extent && play.rain(this.extent, this.rights.place),
    };
    for (const [id, action] of Object.entries(buttons)) {
      byId(id).addEventListener("click", action, { signal });
      byId(id).addEventListener("click", () => this.redraw(), { signal });
    }
  }

  private look(pointer: Point | undefined): void {
    this.pointer = pointer;
    this.lens.refresh();
    this.redraw();
  }

  private click(at: Point): void {
    if (this.dock.tool === "probe") this.probe.put(at);
    else if (this.extent) this.play.click(at, this.extent);
  }

  private refresh(hasNewRound: boolean): void {
    for (const part of [this.dealing, this.lens, this.probe, this.owners]) part.refresh();
    if (hasNewRound) this.rounds.refresh();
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
    this.refresh(true);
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

    const note = isSeen && update.note.length > 0 ? new TextDecoder().decode(update.note) : "";
    if (note && !/[\p{Cc}\uFFFD]/u.test(note)) flash("note", note);
    this.refresh(update.round !== undefined);
  }

  // A tool that bets lights up the zone that it would bet on, and another the one in the tip.
  private targetAt(at: Point): Zone | undefined {
    const { mirror, dock, play } = this;
    const bets = dock.tool === "place" || dock.tool === "throw" || play.held;
    return bets ? zoneAt(mirror, play.held ?? at) : zoneToldAt(mirror, at);
  }

  private draw(extent: Rect): void {
    const { mirror, dock, lensCircle, markings, pointer } = this;
    dock.show(this.rights, mirror, this.dealing.paysOut);

    const { held } = this.play;
    const figures = this.scene
      .figures(performance.now())
      .filter(({ chip }) => chip.id !== held?.id);
    if (held) figures.push({ chip: held, height: 0.35, opacity: 1 });
    const at = pointer && this.camera.toTable(pointer);
    const drawn = this.painter.paint({
      mirror,
      extent,
      rail: this.rail,
      markings,
      figures,
      xray: dock.xray,
      target: at && this.targetAt(at),
      lens: lensCircle && { circle: lensCircle, chips: this.lens.covered },
      probed: this.probe.found,
    });

    showFigures(mirror, drawn);
    showRound(mirror, this.client.serverTime());
    if (this.zonesShownAt !== mirror.sequence) this.zones.show();
    this.zonesShownAt = mirror.sequence;
    if (lensCircle) {
      showTip([this.lens.caption], pointer, 0.72 * lensCircle.radius * this.camera.scale);
    } else {
      showTip(at && !held ? describeSpot(mirror, at) : [], pointer, 14);
    }
    if (this.scene.isMoving) this.redraw();
  }
}

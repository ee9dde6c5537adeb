// The inspector in Chromium: the one that CHROMIUM names, or else the one on the PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import { PATIENCE, Rig, until } from "./harness.js";

export async function launch(options = []) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "chromium is missing: scripts/test installs it");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", ...options],
    timeout: 2 * PATIENCE,
  });
}

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
/** It would run a script if it were ever taken for markup. */
export const MARKUP = "<img src=x onerror=alert(1)>";

/** One tab. The test fails if the page throws, or breaks its security policy. */
export class Inspector {
  urls = [];
  faults = [];

  static async open(rig, browser, url, { prepare, ...settings } = {}) {
    const viewport = { width: 1100, height: 700 };
    const context = await browser.newContext({ viewport, ...settings });
    context.setDefaultTimeout(PATIENCE);
    if (prepare) await context.addInitScript(prepare);
    const inspector = new Inspector(await context.newPage());
    rig.defer(async () => {
      await context.close();
      assert.deepEqual(inspector.faults, []);
    });
    await inspector.page.goto(url);
    return inspector;
  }

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => {
      if (/Security Policy/i.test(line.text())) this.faults.push(line.text());
    });
    page.on("request", (request) => this.urls.push(request.url()));
    page.on("websocket", (socket) => this.urls.push(socket.url()));
  }

  /** Waits for the element to be visible with this text, or text that matches. */
  async shows(selector, text) {
    let shown;
    const matches = async () => {
      shown = await this.page.evaluate((query) => {
        const element = document.querySelector(query);
        return element?.checkVisibility() ? element.innerText : "(not shown)";
      }, selector);
      return text instanceof RegExp ? text.test(shown) : shown === text;
    };
    await until(matches, `${selector} to show ${text}`).catch((error) => {
      throw new Error(`${error.message}; it shows ${shown}`);
    });
  }

  draws(drawn, count) {
    return this.shows("#census p", new RegExp(`^${drawn} drawn of ${count} chips?$`));
  }

  async logIn(token, nodes = "") {
    await this.page.fill("#token", token);
    await this.page.fill("#nodes", nodes);
    await this.page.press("#token", "Enter");
  }

  /** The page's coordinates of a point so many pixels from the middle of the canvas. */
  async spot(right = 0, down = 0) {
    const { x, y, width, height } = await this.page.locator("#canvas").boundingBox();
    return [x + width / 2 + right, y + height / 2 + down];
  }

  /** The page's coordinates of a point on a table whose view is fitted to this extent. */
  async spotOn({ x, y, width, height }, across, down) {
    const canvas = await this.page.locator("#canvas").boundingBox();
    // The view leaves a margin, and the rail reaches 4.6% past what the table holds.
    const margin = canvas.width < 600 ? 6 : 32;
    const rail = 2 * 0.046 * Math.max(width, height);
    const scale = Math.min(
      (canvas.width - 2 * margin) / (width + rail),
      (canvas.height - 2 * margin) / (height + rail),
    );
    return this.spot((across - x - width / 2) * scale, (down - y - height / 2) * scale);
  }

  /** Clicks a button that asks a question, and says yes. */
  async confirm(button) {
    await this.page.click(button);
    await this.page.click("#question-yes");
    await this.shows("#question", "(not shown)");
  }

  /** Presses the tab key until the element has the focus. */
  async tabTo(selector) {
    const hasFocus = (query) => document.activeElement.matches(query);
    for (let presses = 0; !(await this.page.evaluate(hasFocus, selector)); presses++) {
      assert.ok(presses < 80, `the keyboard does not reach ${selector}`);
      await this.page.keyboard.press("Tab");
    }
  }

  async use(tool, right, down) {
    await this.page.click(`#${tool}`);
    await this.shows(`#${tool}[aria-pressed=true]`, /^[A-Z]/);
    await this.page.mouse.click(...(await this.spot(right, down)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.spot(...from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.spot(...to)), { steps: 3 });
    await this.page.mouse.up();
  }

  /** The colour of the canvas at a point of the page, as red, green, blue and opacity. */
  colorAt(point) {
    return this.page.evaluate(([pageX, pageY]) => {
      const canvas = document.getElementById("canvas");
      const { x, y } = canvas.getBoundingClientRect();
      const [across, down] = [pageX - x, pageY - y].map((length) => length * devicePixelRatio);
      return [...canvas.getContext("2d").getImageData(across, down, 1, 1).data];
    }, point);
  }

  /** How many of the canvas's pixels are close to this colour. */
  pixelsLike(color) {
    return this.page.evaluate((wanted) => {
      const canvas = document.getElementById("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        if (wanted.every((part, index) => Math.abs(data[at + index] - part) < 24)) count++;
      }
      return count;
    }, color);
  }
}

/** A server whose table `t` has the layout, a dealer's client, and a tab on the table. */
export async function startTable(rig, open, layout, settings) {
  const server = await rig.server();
  const dealer = rig.client(server.url);
  await dealer.createTable("t", layout);
  const tab = await open(server.url, settings);
  await tab.draws(0, 0);
  return { server, dealer, tab };
}

/**
 * Runs each scene of the map with a rig, and a function that opens a tab. They share one browser,
 * since it takes longer to start than most of them take to run.
 */
export function playScenes(title, scenes) {
  test(title, async (context) => {
    const browser = await launch();
    try {
      for (const [name, scene] of scenes) {
        const opener = (rig) => (url, settings) => Inspector.open(rig, browser, url, settings);
        await context.test(name, () => new Rig().run((rig) => scene(rig, opener(rig))));
      }
    } finally {
      await browser.close();
    }
  });
}

// How the inspector draws polygons and house rules, and what pointing at them does.

import assert from "node:assert/strict";
import { join } from "node:path";

import { playScenes, startTable } from "./browser.js";
import { collect, polygon, REPOSITORY, ringOf, sign, until } from "./harness.js";

// Every table here reaches from -20 to 20 across, and is centred on the origin.
const EXTENT = { x: -20, y: -10, width: 40, height: 20 };
// A frame with a hole at the origin, and a zone in two places on either side of it.
const FRAME = { name: "frame red", shape: polygon(ringOf(-9, -9, 9, 9), ringOf(-4, -4, 4, 4)) };
const WINGS = {
  name: "wings blue",
  shape: polygon(ringOf(-20, -9, -12, 9), ringOf(12, -9, 20, 9)),
};
const DIAMOND = polygon([-20, 0, 0, -10, 20, 0, 0, 10]);

// The table's width decides the scale in this window, whatever its depth.
const TALL = { viewport: { width: 1100, height: 800 } };

const scenes = new Map();

function start(rig, open, layout, settings) {
  return startTable(rig, open, layout, { ...TALL, ...settings });
}

function spotOf(tab, x, y) {
  return tab.spotOn(EXTENT, x, y);
}

/** Waits until each point, given as x, y and a colour, has that for its strongest colour. */
async function expectColors(tab, points) {
  for (const [x, y, wanted] of points) {
    const hasColor = async () => {
      const [red, green, blue, opacity] = await tab.colorAt(await spotOf(tab, x, y));
      const strongest = ["red", "green", "blue"][
        [red, green, blue].indexOf(Math.max(red, green, blue))
      ];
      return (opacity === 0 ? "none" : strongest) === wanted;
    };
    await until(hasColor, `${x}, ${y} to be ${wanted}`);
  }
}

/** Runs in the page, and keeps the corners of the latest drawing of each text, in page pixels. */
function recordLettering() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.lettering = {};
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    const { width, actualBoundingBoxAscent: height } = this.measureText(text);
    const origin = document.getElementById("canvas").getBoundingClientRect();
    window.lettering[text] = [x - width / 2, x + width / 2]
      .flatMap((across) => [new DOMPoint(across, y - height), new DOMPoint(across, y)])
      .map((corner) => corner.matrixTransform(this.getTransform()))
      .map((corner) => [origin.x + corner.x, origin.y + corner.y]);
    fillText.call(this, text, x, y);
  };
}

scenes.set("a hole is left open, and a zone in two places is drawn in both", async (rig, open) => {
  const { tab } = await start(rig, open, { zones: [FRAME, WINGS] });
  await expectColors(tab, [
    [0, 8.5, "red"],
    [0, 0, "green"],
    [-19, 8, "blue"],
    [19, 8, "blue"],
    [10.5, 0, "green"],
  ]);
});

scenes.set("pointing and clicking find a polygon, and miss its hole", async (rig, open) => {
  const { tab } = await start(rig, open, { zones: [FRAME, WINGS] });
  await tab.use("throw");
  await tab.shows("#problem", "Click a zone to throw a chip into it.");
  for (const x of [-16, 16, 6]) await tab.page.mouse.click(...(await spotOf(tab, x, 0)));
  await tab.shows("#zones", /^wings blue\s+2 chips\s+50\s+frame red\s+1 chip\s+25$/);
  await tab.shows("#tip", /frame red: 1 chip worth 25$/);
  await tab.page.mouse.move(...(await spotOf(tab, 10.5, 0)));
  await tab.shows("#tip", "(not shown)");
});

scenes.set("a label lies within its zone, however thin or hollow that is", async (rig, open) => {
  const band = { name: "slanting band blue", shape: polygon([10, 9, 13, 9, 20, -9, 17, -9]) };
  const corner = polygon([-20, -9, -16, -9, -16, 4, -10, 4, -10, 9, -20, 9]);
  const zones = [FRAME, band, { name: "side bet blue", shape: corner, min: 5, max: 1000 }];
  const { tab } = await start(rig, open, { zones }, { prepare: recordLettering });
  await tab.page.click("#remove");
  const lines = { FRAME: "frame", "SLANTING BAND": "slanting", SIDE: "side", "5 – 1,000": "side" };
  for (const [text, zone] of Object.entries(lines)) {
    const corners = await tab.page.evaluate((line) => window.lettering[line], text);
    assert.ok(corners, `${text} was not drawn`);
    for (const point of corners) {
      await tab.page.mouse.move(...(await tab.spot()));
      await tab.shows("#tip", "(not shown)");
      await tab.page.mouse.move(...point);
      await tab.shows("#tip", new RegExp(`^${zone}`));
    }
  }
});

scenes.set(
  "the table has the shape of its bounds, unless a chip is off them",
  async (rig, open) => {
    const { dealer, tab } = await start(rig, open, { settings: { bounds: DIAMOND } });
    // The wood of the rail is more red than anything else.
    await expectColors(tab, [
      [-19, 0, "green"],
      [21.4, 0, "red"],
      [10.6, 6.3, "red"],
      [18, 9, "none"],
    ]);

    await dealer.replaceSettings("t", { settings: {} });
    // The chips lie far apart, so that the bounds do not dwarf them.
    for (const x of [-18, 0]) await dealer.place("t", { x, y: 8, radius: 1 });
    // The new rack shows when the page has drawn these settings.
    await dealer.replaceSettings("t", {
      settings: { bounds: DIAMOND, denominations: [{ value: 7, radius: 1 }] },
    });
    await tab.page.waitForSelector("#rack [aria-label='7']");
    await expectColors(tab, [[18, 9, "green"]]);
  },
);

scenes.set("replaced settings and zones are drawn at once", async (rig, open) => {
  const { dealer, tab } = await start(rig, open, { zones: [FRAME, WINGS] });
  const denominations = [2, 20].map((value) => ({ value, radius: 1 }));
  const zones = [
    { name: "dragon", shape: polygon([-20, -9, 4, -9, -4, 9, -20, 9]), group: "winner" },
    { name: "tiger", shape: polygon([20, -9, 5, -9, -3, 9, 20, 9]), group: "winner" },
  ];
  await dealer.replaceSettings("t", { settings: { denominations }, zones });
  const rowOf = (name) => `${name}\n0 chips\n0\nonly one bet in group "winner"`;
  await tab.shows("#zones", `${rowOf("dragon")}\n${rowOf("tiger")}`);
  await expectColors(tab, [
    [-19, 8, "red"],
    [0, 8, "blue"],
  ]);
  assert.equal(await tab.page.locator("#rack button").count(), 2);
  await tab.page.click("#rack [aria-label='20']");
  await tab.use("place", 100, 0);
  await tab.shows("#zones", /^tiger\s+1 chip\s+20/);
});

scenes.set(
  "among many zones, a polygon is left out only if it lies on another",
  async (rig, open) => {
    const cells = Array.from({ length: 25 }, (_, index) => ({
      name: `cell ${index}`,
      shape: { rect: { x: index - 20, y: -9, width: 1, height: 1 } },
    }));
    const zones = [
      ...cells,
      { name: "low red", shape: polygon([-20, -7, 20, -7, -20, 9]) },
      { name: "beside blue", shape: polygon([20, 9, 20, -7, -20, 9]), priority: 1 },
      { name: "upon blue", shape: polygon(ringOf(-19, -6, -17, -4)), priority: 1 },
    ];
    const { tab } = await start(rig, open, { zones });
    await expectColors(tab, [
      [19, 8, "blue"],
      [-18.7, -5.7, "red"],
    ]);
  },
);

scenes.set("the rain keeps to polygon zones", async (rig, open) => {
  const { dealer, tab } = await start(rig, open, { zones: [FRAME, WINGS] });
  await tab.confirm("#rain");
  await tab.shows("#count", "2,000 chips");
  const zones = (await collect(dealer.totals("t"))).map(({ zone }) => zone);
  assert.deepEqual(zones, [FRAME.name, WINGS.name]);
});

scenes.set("at Dragon Tiger, a player is told in plain words of a rule", async (rig, open) => {
  const server = await rig.server({ secret: true });
  const layout = join(REPOSITORY, "client-sample/layouts/dragon-tiger.json");
  server.baize("create", "t", "--layout", layout);
  const tab = await open(server.url);
  await tab.logIn(sign("player"));
  await tab.use("throw", -200, -80);
  await tab.shows("#zones", /^dragon\s+1 chip\s+25/);
  await tab.use("throw", 200, -80);
  await tab.shows("#problem", 'You may not bet on both "tiger" and "dragon".');
});

playScenes("the inspector's felt", scenes);

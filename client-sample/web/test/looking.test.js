// What the inspector tells an operator about chips, zones, owners and its own connection.

import assert from "node:assert/strict";
import { join } from "node:path";

import { PHONE, playScenes, startTable } from "./browser.js";
import { collect, REPOSITORY, sequenceOf, sign, until } from "./harness.js";

const EXTENT = { x: -10, y: -6, width: 20, height: 12 };
const FELT = { zones: [{ name: "felt", shape: { rect: EXTENT } }] };
const ROULETTE = { x: -20, y: -20, width: 1340, height: 580 };

const scenes = new Map();

scenes.set("on roulette, a chip on a split is told as the split", async (rig, open) => {
  const server = await rig.server();
  server.baize("create", "t", "--layout", join(REPOSITORY, "client-sample/layouts/roulette.json"));
  server.baize("place", "t", 180, 275, "--value", 5);
  const dealer = rig.client(server.url);
  const [{ zone: split }] = await collect(dealer.totals("t"));
  assert.match(split, /1\D+4/);
  const tab = await open(server.url, { viewport: { width: 1600, height: 900 } });
  await tab.draws(1, 1);

  await tab.page.mouse.move(...(await tab.spotOn(ROULETTE, 195, 255)));
  await tab.shows("#tip", "4 black: 0 chips worth 0");
  await tab.page.mouse.click(...(await tab.spotOn(ROULETTE, 195, 275)));
  const told = `chip 1, exposed, worth 5\ncounts for ${split}\n${split}: 1 chip worth 5`;
  await tab.shows("#tip", told);
  await tab.shows("#probed .detail", `counts for ${split}`);
});

scenes.set("the probe follows the pile, to any depth", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  const chip = { at: { x: 0, y: 0 }, radius: 1, value: 5 };
  await tab.use("probe");
  await tab.shows("#probed", "No chips here.");
  await dealer.change("t", { drops: [chip, chip] });
  await tab.shows("#probed", /^chip 2\s+exposed.*chip 1\s+covered/s);
  await dealer.remove("t", { ids: [2] });
  await tab.shows("#probed", /^chip 1\s+exposed\s+5\s+counts for felt$/);

  await dealer.change("t", { drops: Array(15).fill(chip) });
  await tab.shows("#probed", /^chip 17.*chip 6\s+covered\s+5\s+counts for felt$/s);
  await tab.page.click("#more-probed");
  await tab.shows("#probed", /chip 1\s+covered\s+5\s+counts for felt$/);
  await dealer.openRound("t", { clear: true });
  await tab.shows("#probed", "No chips here.");
});

scenes.set("a paused server is noticed in the page's next five seconds", async (rig, open) => {
  const server = await rig.server();
  await rig.client(server.url).createTable("t", FELT);
  const tab = await open("about:blank");
  // The page's clock is the test's own, so that the machine's speed does not count.
  await tab.page.clock.install();
  await tab.page.clock.pauseAt(Date.now() + 3_600_000);
  await tab.page.goto(server.url);
  const isLive = async () => {
    await tab.page.clock.runFor(16);
    return tab.page.isVisible("#place:enabled[aria-pressed]");
  };
  await until(isLive, "the table");
  server.process.kill("SIGSTOP");
  // An answer that was already on its way may be taken in between two steps.
  for (let second = 0; second < 5; second++) await tab.page.clock.runFor(1000);
  await tab.shows("#notice", /^The server is not answering/);
  await tab.shows("#stale-note", /out of date/);
  assert.ok(await tab.page.isDisabled("#place"));

  server.process.kill("SIGCONT");
  await tab.page.clock.resume();
  await tab.shows("#notice", "(not shown)");
  await tab.use("place");
  await tab.draws(1, 1);
});

scenes.set("an expired token is forgotten, and the dialog says why", async (rig, open) => {
  const server = await rig.server({ secret: true });
  server.baize("create", "t");
  const tab = await open(server.url);
  await tab.shows("#login-reason", "This server needs a token.");
  await tab.logIn(sign("dealer", { seconds: 2 }));
  await tab.shows("#login-reason", "The token has expired.");
  assert.equal(await tab.page.inputValue("#token"), "");
  assert.equal(await tab.page.evaluate(() => sessionStorage.getItem("token")), null);
  await tab.logIn(sign("dealer"));
  await tab.draws(0, 0);
  await tab.shows("#notice", "(not shown)");
});

scenes.set("every zone and owner is within reach", async (rig, open) => {
  const zones = Array.from({ length: 13 }, (_, index) => ({
    name: `zone ${index}`,
    shape: { rect: { x: 3 * index, y: 0, width: 3, height: 9 } },
  }));
  const server = await rig.server({ options: ["--max-page-size", 50] });
  const dealer = rig.client(server.url);
  await dealer.createTable("t", { zones });
  // Each owner bets on two zones, whose totals are on different pages.
  const drops = Array.from({ length: 240 }, (_, index) => ({
    zone: `zone ${index < 120 ? index % 6 : 6 + (index % 6)}`,
    radius: 0.5,
    value: 1 + (index % 120),
    owner: `owner ${index % 120}`,
  }));
  await dealer.change("t", { drops });
  const tab = await open(server.url);
  const rows = (id, count) =>
    until(async () => (await tab.page.locator(`${id} .row`).count()) === count, `${count} rows`);

  await rows("#zones", 8);
  await tab.page.click("#more-zones");
  await rows("#zones", 13);
  await tab.page.fill("#find-zones", "E 12");
  await tab.shows("#zones", /^zone 12\s+0 chips\s+0$/);

  await tab.shows("#owners", /sums are incomplete/);
  await tab.page.click("#more-owners");
  await tab.shows("#more-owners", "Show 12 more");
  await tab.page.click("#more-owners");
  await rows("#owners", 120);
  await tab.page.fill("#find-owners", "owner 119");
  await tab.shows("#owners", /^owner 119\s+2 chips\s+240$/);
});

scenes.set("a zone shows its limits, and a refusal the room that is left", async (rig, open) => {
  const zones = [{ ...FELT.zones[0], min: 5, max: 110, maxTotal: 5000, group: "main" }];
  const { tab } = await startTable(rig, open, { zones, settings: { max: 2000 } });
  const rules = ["5 – 110 for each owner", "max 5,000 in all", 'only one bet in group "main"'];
  await tab.shows("#zones .rules", rules.join(" · "));
  await tab.shows("#table-rules", "Whole table: max 2,000 for each owner");
  await tab.page.mouse.move(...(await tab.spot()));
  await tab.shows("#tip", ["felt: 0 chips worth 0", ...rules].join("\n"));

  await tab.page.click("#rack [aria-label='1']");
  await tab.use("place");
  await tab.shows("#problem", 'The minimum bet on "felt" is 5, and you would be 4 short.');
  await tab.page.click("#rack [aria-label='100']");
  for (const right of [0, 100]) await tab.use("place", right);
  await tab.shows("#problem", 'The maximum bet on "felt" is 110, so you may bet 10 more.');
});

scenes.set("mistakes are told in sentences, without the paths of fields", async (rig, open) => {
  const options = ["--max-crowd", 1, "--max-player-radius", 1];
  const server = await rig.server({ secret: true, options });
  const dealer = rig.client(server.url, { token: sign("dealer") });
  const bounds = { circle: { x: 0, y: 0, radius: 5 } };
  await dealer.createTable("t", { ...FELT, settings: { bounds } });
  for (const x of [-0.9, 0.9]) await dealer.place("t", { x, y: 3, radius: 0.8, owner: "bob" });
  const tab = await open(server.url);
  await tab.logIn("forged");
  await tab.shows("#login-reason", /^The token is not a JWT.*\.$/);
  await tab.logIn(sign("player"));
  await tab.draws(2, 2);
  const attempt = async (tool, x, y, sentence) => {
    await tab.page.click(`#${tool}`);
    await tab.page.mouse.click(...(await tab.spotOn(EXTENT, x, y)));
    await tab.shows("#problem", sentence);
  };
  await attempt("place", 9, 0, "That spot is outside the table's bounds.");
  await attempt("place", 0, 3, "The chip would meet more than 1 visible chips, the crowd limit.");
  await attempt("remove", 0.9, 3, "Chip 2 is not this player's.");
  await tab.page.selectOption("#size", "Huge");
  await attempt("place", 0, -3, "The limit is 1 for a player's chip.");

  await tab.page.click("#account");
  await tab.logIn(sign("dealer"));
  for (const [name, sentence] of [
    ["no spaces", /^A table's name has 1 to 64 letters/],
    ["t", 'There is a table "t" already.'],
  ]) {
    await tab.page.fill("#new-name", name);
    await tab.page.press("#new-name", "Enter");
    await tab.shows("#problem", sentence);
  }
  await tab.page.goto(`${server.url}#missing`);
  await tab.shows("#notice-text", 'There is no table "missing".');
});

scenes.set("chips come in four sizes, unless the table has denominations", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  let count = 0;
  for (const size of ["Huge", "Huge", "Large", "Medium", "Small"]) {
    await tab.page.selectOption("#size", size);
    await tab.use("place");
    await tab.shows("#count", new RegExp(`^${++count} chip`));
  }
  const radii = (await collect(dealer.chips("t"))).map(({ radius }) => radius);
  assert.deepEqual(radii, [2, 2, 1, 0.5, 0.25]);
  await dealer.replaceSettings("t", { settings: { denominations: [{ value: 5, radius: 1 }] } });
  await tab.shows("#size", "(not shown)");
});

scenes.set("on a phone, the tip fits and goes, and the X-ray never bets", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT, PHONE);
  const { sequence } = await dealer.place("t", { x: 0, y: 0, radius: 2, owner: "o".repeat(64) });
  await tab.draws(1, 1);
  await tab.page.touchscreen.tap(...(await tab.spot(8, 8)));
  const boxes = () => {
    const [tip, stage] = ["tip", "stage"].map((id) => document.getElementById(id));
    return !tip.hidden && [tip, stage].map((each) => each.getBoundingClientRect().toJSON());
  };
  const [tip, stage] = await until(() => tab.page.evaluate(boxes), "the tip");
  assert.ok(tip.left >= stage.left && tip.right <= stage.right, JSON.stringify(tip));
  assert.ok(tip.top >= stage.top && tip.bottom <= stage.bottom, JSON.stringify(tip));
  await tab.shows("#tip", "(not shown)");

  await tab.page.tap("#place");
  await tab.page.tap("#xray");
  await tab.page.touchscreen.tap(...(await tab.spot(-100, 0)));
  await tab.shows("#probed", "No chips here.");
  assert.equal(await sequenceOf(dealer, "t"), sequence);
  await tab.page.tap("#xray");
  await tab.page.touchscreen.tap(...(await tab.spot(-100, 0)));
  await tab.draws(2, 2);
});

scenes.set("on a phone, every control is large enough for a finger", async (rig, open) => {
  const { tab } = await startTable(rig, open, FELT, PHONE);
  const measure = () => ({
    width: document.documentElement.scrollWidth,
    sides: [...document.querySelectorAll("button, input, select, a")]
      .filter((control) => control.checkVisibility())
      .map((control) => [control.id, control.getBoundingClientRect()])
      .map(([id, { width, height }]) => [id, Math.min(width, height)]),
  });
  for (const button of ["#zoom-in", "#open", "#round-1"]) {
    await tab.page.tap(button);
    const { width, sides } = await tab.page.evaluate(measure);
    assert.ok(sides.length > 15);
    assert.deepEqual([width, sides.filter(([, side]) => side < 44)], [360, []]);
    await tab.page.keyboard.press("Escape");
  }
});

playScenes("looking through the inspector", scenes);

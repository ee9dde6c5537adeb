// A dealer's steps in the inspector, and what keeps them from doing harm on a live table.

import assert from "node:assert/strict";

import { MARKUP, playScenes, startTable } from "./browser.js";
import { collect, sequenceOf, until } from "./harness.js";

const FELT = {
  zones: [{ name: "felt", shape: { rect: { x: -10, y: -6, width: 20, height: 12 } } }],
};
const BET = { x: 0, y: 0, radius: 1, value: 100, owner: "ann" };
const SEALED = "The round is sealed. To change its chips, turn on Pay out first.";

const scenes = new Map();

async function stateOf(dealer) {
  const { round, counts } = await dealer.summary("t");
  return { round: round.number, value: counts.value };
}

/** Hides the last complaint, so that the next one is known to be new. */
function dismiss(tab) {
  return tab.page.evaluate(() => (document.getElementById("problem").hidden = true));
}

scenes.set("Open says what will go, and does nothing without a yes", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await dealer.place("t", BET);
  await tab.draws(1, 1);
  await tab.page.click("#open");
  await tab.shows("#question-title", "Open round 2?");
  await tab.shows("#question-text", /clears 1 chip worth 100 .*Round 1 .* recorded as void\.$/);
  await dealer.place("t", { ...BET, x: 3, value: 1000 });
  await dealer.seal("t");
  await tab.shows("#question-text", /clears 2 chips worth 1,100 .*Round 1 has no result/);
  // Enter is on Cancel.
  await tab.page.keyboard.press("Enter");
  await tab.shows("#question", "(not shown)");
  assert.deepEqual(await stateOf(dealer), { round: 1, value: 1100 });

  await tab.page.click("#open");
  await tab.page.fill("#seconds", "");
  await tab.page.click("#question-yes");
  await tab.shows("#round", /round 2/i);
  await tab.shows("#clock", "Open");
  assert.deepEqual(await stateOf(dealer), { round: 2, value: 0 });
});

scenes.set("a double click opens one round, and bets nothing", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await tab.page.click("#place");
  await tab.page.dblclick("#open");
  await tab.shows("#question-title", "Open round 2?");
  assert.deepEqual(await stateOf(dealer), { round: 1, value: 0 });

  // The second click comes when the dialog has gone, and lands on the felt that was under it.
  const { mouse } = tab.page;
  await tab.page.click("#question-yes");
  await tab.shows("#question", "(not shown)");
  await tab.shows("#round", /round 2/i);
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await tab.page.click("#rack [aria-label='5']");
  await mouse.dblclick(...(await tab.spot()));
  await tab.shows("#value", "10");
  assert.deepEqual(await stateOf(dealer), { round: 2, value: 10 });

  await tab.page.click("#open");
  await tab.page.dblclick("#question-yes");
  await tab.shows("#round", /round 3/i);
  assert.deepEqual(await stateOf(dealer), { round: 3, value: 0 });
});

scenes.set("a question is withdrawn when another round opens", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  for (const button of ["#open", "#void"]) {
    await tab.page.click(button);
    await dealer.openRound("t");
    await tab.shows("#question", "(not shown)");
    await tab.shows("#problem", /^Another round has opened/);
    await dismiss(tab);
  }
  const { round } = await dealer.summary("t");
  assert.deepEqual([round.number, round.voided], [3, false]);
});

scenes.set("a dealer's first click only looks, and Rain asks among bets", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  const { sequence } = await dealer.place("t", BET);
  await tab.draws(1, 1);
  await tab.page.mouse.click(...(await tab.spot()));
  await tab.shows("#probed", /^chip 1/);
  await tab.page.click("#rain");
  await tab.shows("#question-text", /real chips of dealer, beside the 1 chip on the table/);
  await tab.page.keyboard.press("Escape");
  assert.equal(await sequenceOf(dealer, "t"), sequence);
});

scenes.set("a sealed table takes nothing until the dealer pays out", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await dealer.place("t", BET);
  await tab.page.click("#seal");
  await tab.shows("#clock", "Sealed");
  const sequence = await sequenceOf(dealer, "t");
  const tries = [
    ...["place", "throw", "remove"].map((tool) => () => tab.use(tool)),
    () => tab.page.click("#move").then(() => tab.drag([0, 0], [100, 0])),
    () => tab.page.click("#rain"),
  ];
  for (const attempt of tries) {
    await attempt();
    await tab.shows("#problem", SEALED);
    await dismiss(tab);
  }
  assert.equal(await sequenceOf(dealer, "t"), sequence);

  await tab.page.click("#pay");
  await tab.use("place", 100, 0);
  await tab.shows("#value", "125");

  // The choice ends with its round.
  await dealer.openRound("t", { clear: true });
  await dealer.seal("t");
  await tab.shows("#round", /round 2/i);
  await tab.shows("#clock", "Sealed");
  await tab.use("place");
  await tab.shows("#problem", SEALED);
  assert.equal(await tab.page.getAttribute("#pay", "aria-checked"), "false");
});

scenes.set("a seal stops the rain", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  const watch = dealer.watch("t");
  await watch.ready();
  // The page's timers stand still after the first batch, until the table is sealed.
  await tab.page.clock.install();
  await tab.page.clock.pauseAt(Date.now() + 3_600_000);
  await tab.page.dispatchEvent("#rain", "click");
  await until(async () => {
    await tab.page.clock.runFor(1);
    return watch.mirror.counts.value > 0;
  }, "the first chips");
  const { sequence } = await dealer.seal("t");
  await tab.page.clock.resume();
  await tab.shows("#problem", SEALED);
  assert.equal(await sequenceOf(dealer, "t"), sequence);
});

scenes.set("a result is announced once, and a late joiner sees it as text", async (rig, open) => {
  const { server, dealer, tab } = await startTable(rig, open, FELT);
  assert.ok(await tab.page.isDisabled("#announce"));
  await tab.page.click("#seal");
  await tab.page.click("#announce");
  await tab.page.fill("#result", "x".repeat(1025));
  await tab.page.press("#result", "Enter");
  await tab.shows("#question-problem", "The result is too long: it may have 1,024 bytes.");
  await tab.page.fill("#result", MARKUP);
  await tab.page.press("#result", "Enter");

  for (const each of [tab, await open(server.url)]) {
    await each.shows("#outcome-text", MARKUP);
    await each.shows("#round-1 bdi", MARKUP);
    assert.equal(await each.page.locator("img").count(), 1);
    await until(() => each.page.isDisabled("#void"), "Void to be greyed");
    assert.ok(await each.page.isDisabled("#announce"));
  }
  assert.equal((await dealer.summary("t")).round.result, MARKUP);
  await dealer.openRound("t");
  await tab.shows("#outcome", "(not shown)");
});

scenes.set("a round is made void, and a late joiner sees that", async (rig, open) => {
  const { server, dealer, tab } = await startTable(rig, open, FELT);
  await dealer.place("t", BET);
  await tab.draws(1, 1);
  await tab.page.click("#void");
  await tab.shows("#question-text", /keeps its 1 chip worth 100/);
  await tab.page.click("#question-yes");
  for (const each of [tab, await open(server.url)]) {
    await each.shows("#outcome", /^This round is void/);
    await each.shows("#clock", "Void");
  }
  assert.equal((await dealer.summary("t")).round.voided, true);
});

scenes.set("a round is played with the keyboard alone", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, { ...FELT, settings: { recordDays: 1 } });
  const { keyboard } = tab.page;
  const press = async (selector, ...keys) => {
    await tab.tabTo(selector);
    for (const key of keys) await keyboard.press(key);
  };
  await press("#place", "Enter");
  await press("#canvas", "Enter");
  assert.ok(await tab.page.isVisible("#crosshair"));
  await tab.draws(1, 1);
  await press("#move", "Enter");
  await press("#canvas", "Enter", "ArrowRight", "ArrowRight", "Enter");
  const isMoved = async () => (await collect(dealer.chips("t")))[0].x > 1;
  await until(isMoved, "the move");

  await press("#seal", "Enter");
  await until(() => tab.page.isEnabled("#announce"), "the seal");
  await press("#announce", "Enter", "7", "Enter");
  await tab.shows("#outcome-text", "7");
  await tab.shows("#question", "(not shown)");
  await press("#open", "Enter");
  await press("#question-yes", "Enter");
  await tab.shows("#rounds", /^2\s+\(open\)\s+1\s+7\s+25$/);
  await press("#round-1", "Enter");
  await tab.shows("#bets", /dealer\s+felt\s+\+1\s+\+25/);
  await keyboard.press("Escape");
  assert.equal(await tab.page.evaluate(() => document.activeElement.id), "round-1");
});

playScenes("dealing in the inspector", scenes);

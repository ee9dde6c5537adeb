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

scenes.set("a question waits while the server is silent, and lapses", async (rig, open) => {
  const { server, dealer, tab } = await startTable(rig, open, FELT);
  await tab.page.click("#void");
  server.process.kill("SIGSTOP");
  await tab.shows("#question-problem", /out of reach/);
  assert.ok(await tab.page.isDisabled("#question-yes"));
  server.process.kill("SIGCONT");
  await until(() => tab.page.isEnabled("#question-yes"), "the server");
  await dealer.seal("t");
  await dealer.announce("t", "7", { conditions: { round: 1 } });
  await tab.shows("#problem", /^The round has been given its outcome/);

  await tab.page.click("#open");
  server.process.kill("SIGSTOP");
  await tab.page.evaluate(() => document.getElementById("question-form").requestSubmit());
  await tab.shows("#question-text", /does not take it back/);
  await tab.shows("#question-no", "Close");
});

scenes.set("no single click changes a table that has bets", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await dealer.createTable("u", FELT);
  const { sequence } = await dealer.place("u", BET);
  await tab.page.click("#remove");
  await tab.page.click("#tables a[href='#u']");
  await tab.draws(1, 1);
  await tab.page.mouse.click(...(await tab.spot()));
  await tab.shows("#probed", /^chip 1/);
  for (const [button, text] of [
    ["#rain", "They count as real bets of dealer."],
    ["#seal", "Betting ends for good, with 1 chip worth 100 on the table."],
  ]) {
    await tab.page.click(button);
    await tab.shows("#question-text", text);
    await tab.page.keyboard.press("Escape");
  }
  assert.equal(await sequenceOf(dealer, "u"), sequence);
});

scenes.set("a sealed table takes nothing until the dealer pays out", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await dealer.place("t", BET);
  await tab.draws(1, 1);
  await tab.confirm("#seal");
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

/** Starts the rain, and holds it up after its first chips until `interrupt` has run. */
async function interruptRain(tab, dealer, interrupt) {
  await tab.page.click("#rain");
  await tab.page.evaluate(() => {
    const { setTimeout } = window;
    const gate = new Promise((resolve) => (window.openGate = resolve));
    // The pause between two batches is 25 ms.
    window.setTimeout = (run, pause) =>
      setTimeout(pause === 25 ? () => gate.then(run) : run, pause);
  });
  await tab.page.click("#question-yes");
  await until(async () => (await stateOf(dealer)).value > 0, "the first chips");
  await interrupt();
  const sequence = await sequenceOf(dealer, "t");
  await tab.page.evaluate(() => window.openGate());
  await tab.shows("#problem", `The rain stopped. ${SEALED}`);
  assert.equal(await sequenceOf(dealer, "t"), sequence);
}

scenes.set("a seal stops the rain", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await interruptRain(tab, dealer, () => dealer.seal("t"));
});

scenes.set("the end of paying out stops the rain", async (rig, open) => {
  const { dealer, tab } = await startTable(rig, open, FELT);
  await dealer.seal("t");
  await tab.page.click("#pay");
  await interruptRain(tab, dealer, () => tab.page.click("#pay"));
});

scenes.set("a result is announced once, and a late joiner sees it as text", async (rig, open) => {
  const { server, dealer, tab } = await startTable(rig, open, FELT);
  assert.ok(await tab.page.isDisabled("#announce"));
  await tab.page.click("#seal");
  await tab.page.click("#announce");
  for (const result of [" ", "x".repeat(1025)]) {
    await tab.page.fill("#result", result);
    await tab.page.press("#result", "Enter");
  }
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
  await tab.shows("#question-text", /leaves 1 chip worth 100 on the table/);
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
  await press("#question-yes", "Enter");
  await tab.shows("#question", "(not shown)");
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

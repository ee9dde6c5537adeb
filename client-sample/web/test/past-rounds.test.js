// The inspector's panel of rounds, and the dialog with a round's bets.

import assert from "node:assert/strict";

import { MARKUP, playScenes } from "./browser.js";
import { sign, until } from "./harness.js";

const ZONES = [{ name: "felt", shape: { rect: { x: -10, y: -6, width: 20, height: 12 } } }];

const scenes = new Map();

/** Plays round 1, in which ann, bob and an owner with markup for a name bet, and ann is paid. */
async function start(rig, open, role, settings) {
  const server = await rig.server({ secret: true });
  const dealer = rig.client(server.url, { token: sign("dealer", { subject: "house" }) });
  await dealer.createTable("t", { zones: ZONES, settings });
  const bet = (owner, value, key) =>
    dealer.throw("t", { zone: "felt", radius: 1, value, owner }, { key });
  await bet("ann", 25, "bet-1");
  await bet("bob", 1000, "bet-2");
  await bet(MARKUP, 5, `key ${MARKUP}`);
  await dealer.seal("t");
  await dealer.announce("t", MARKUP, { conditions: { round: 1 } });
  await bet("ann", 50, "payout");
  await dealer.openRound("t", { clear: true }, { key: "sweep" });
  const tab = await open(server.url);
  await tab.logIn(sign(role));
  return { dealer, bet, tab };
}

/** Waits for the dialog to have these rows. A bet's time is left out. */
async function expectRows(tab, wanted) {
  let rows;
  const read = (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent));
  const match = async () => {
    rows = await tab.page.locator("#bets tr").evaluateAll(read);
    rows = rows.map((cells) => cells.filter((_, column) => column !== 4).join("|"));
    return rows.join("\n") === wanted.join("\n");
  };
  await until(match, "the rows").catch(() => assert.deepEqual(rows, wanted));
}

async function search(tab, fields) {
  for (const [name, text] of Object.entries(fields)) await tab.page.fill(`#record-${name}`, text);
  await tab.page.click("#record-form button");
}

const ANNS_ROWS = [
  "ann|felt|+1|+25|while open|bet-1||house",
  "ann|felt|+1|+50|after the seal|payout||house",
  "ann|felt|-2|-75|after the seal|sweep||house",
];

scenes.set("a dealer opens a round, and searches its bets", async (rig, open) => {
  const { tab } = await start(rig, open, "dealer", { recordDays: 1 });
  await tab.page.click("#round-1");
  await tab.shows("#record-status", "7 rows.");
  await tab.shows("#record-facts dd", MARKUP);
  await tab.shows("#record-facts", /Announced.*\d\d:\d\d:\d\d.*3 chips worth 1,030$/s);

  await search(tab, { owner: "ann" });
  await expectRows(tab, ANNS_ROWS);
  await search(tab, { key: "bet-2" });
  await tab.shows("#record-status", "Nothing was found.");
  await search(tab, { owner: "" });
  await expectRows(tab, ["bob|felt|+1|+1,000|while open|bet-2||house"]);
  await search(tab, { owner: MARKUP, key: `key ${MARKUP}` });
  await expectRows(tab, [`${MARKUP}|felt|+1|+5|while open|key ${MARKUP}||house`]);
  assert.equal(await tab.page.locator("img").count(), 1);

  await search(tab, { round: "9" });
  await tab.shows("#record-status", "Round 9 is not on record.");
  await tab.shows("#record-facts", "");
});

scenes.set("earlier rounds and further bets come on request", async (rig, open) => {
  const { dealer, bet, tab } = await start(rig, open, "dealer", { recordDays: 1 });
  await Promise.all(Array.from({ length: 450 }, (_, index) => bet("cho", 1, `many-${index}`)));
  for (let round = 3; round <= 8; round++) await dealer.openRound("t");
  await tab.shows("#rounds", /^8\s+\(open\)\s+7\s+\(void\)\s+6.*5.*4\s+\(void\)$/s);
  await tab.page.click("#more-rounds");
  await tab.page.click("#round-2");
  await tab.shows("#more-rounds", "(not shown)");
  for (const count of [200, 400]) {
    await tab.shows("#record-status", `The first ${count} rows.`);
    await tab.page.click("#more-bets");
  }
  await tab.shows("#record-status", "450 rows.");
  const keys = await tab.page.locator("#bets td:nth-child(7)").allTextContents();
  assert.equal(new Set(keys).size, 450);

  await search(tab, { round: "3" });
  await expectRows(tab, ["cho|felt|+450|+450|carried in|||"]);
  await tab.shows("#record-facts", /\(void\)/);
});

scenes.set("a player reads their own bets", async (rig, open) => {
  const { tab } = await start(rig, open, "player", { recordDays: 1 });
  await tab.page.click("#round-1");
  await expectRows(tab, ANNS_ROWS);
  await tab.shows("#record-note", "These are your own bets.");
});

for (const [role, settings, reason] of [
  ["watcher", { recordDays: 1 }, /A watcher cannot read single bets/],
  ["dealer", {}, /only on a table with record_days/],
]) {
  scenes.set(`a ${role} who cannot have the bets gets the sealed totals`, async (rig, open) => {
    const { dealer, tab } = await start(rig, open, role, settings);
    await tab.page.click("#round-1");
    await expectRows(tab, [`${MARKUP}|felt|1|5`, "ann|felt|1|25", "bob|felt|1|1,000"]);
    await tab.shows("#record-note", reason);
    await search(tab, { owner: "bob" });
    await expectRows(tab, ["bob|felt|1|1,000"]);
    await search(tab, { round: "2" });
    await tab.shows("#record-status", "This round has no totals: it was not sealed.");
    await dealer.voidRound("t", { conditions: { round: 2 } });
    await search(tab, {});
    await tab.shows("#record-facts dd", "(void)");
  });
}

playScenes("past rounds in the inspector", scenes);

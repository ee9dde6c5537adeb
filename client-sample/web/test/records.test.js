import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { Code } from "baize-client";

import { collect, manualProgram, PATIENCE, REPOSITORY, scenario, sign } from "./harness.js";

const LAYOUT = { settings: { recordDays: 1 } };

const bet = (owner, value) => ({ x: 0, y: 0, radius: 1, owner, value });
const inRound = (round) => ({ conditions: { round } });
const valuesOf = async (rows) => (await collect(rows)).map(({ value }) => value);

async function dealerAt(rig) {
  const server = await rig.server({ secret: true });
  const dealer = rig.client(server.url, { token: sign("dealer"), strict: true });
  const { epoch } = await dealer.createTable("t", LAYOUT);
  return { server, dealer, epoch };
}

scenario("a round takes one outcome, and another is refused with the first", async (rig) => {
  const { dealer } = await dealerAt(rig);
  await assert.rejects(dealer.announce("t", "龙", inRound(1)), {
    code: Code.NOT_SEALED,
    announced: undefined,
  });
  await dealer.seal("t");
  await dealer.announce("t", "龙", inRound(1));
  await dealer.announce("t", "龙", inRound(1));

  const announced = { number: 1, sealed: true, deadline: 0, result: "龙", voided: false };
  const refusal = { outcome: "refused", code: Code.ALREADY_ANNOUNCED, announced };
  await assert.rejects(dealer.announce("t", "虎", inRound(1)), refusal);
  await assert.rejects(dealer.voidRound("t", inRound(1)), refusal);
});

scenario("a mirror holds an outcome until the next round", async (rig) => {
  const { dealer } = await dealerAt(rig);
  await dealer.seal("t");
  const announced = await dealer.announce("t", "dragon", inRound(1));
  const watch = dealer.watch("t");
  const outcomeAfter = async ({ sequence }) => {
    const { result, voided } = (await watch.ready(sequence)).round;
    return [result, voided];
  };
  assert.deepEqual(await outcomeAfter(announced), ["dragon", false]);

  const opened = await dealer.openRound("t", { milliseconds: 3_600_000 });
  assert.deepEqual(await outcomeAfter(opened), [undefined, false]);
  assert.ok(opened.change.deadline > 0);
  assert.equal(opened.change.deadline, watch.mirror.round.deadline);

  assert.deepEqual(await outcomeAfter(await dealer.voidRound("t", inRound(2))), [undefined, true]);
  assert.deepEqual(await outcomeAfter(await dealer.openRound("t")), [undefined, false]);
});

scenario("a round's bets come in pages, and a player gets only their own", async (rig) => {
  const { server, dealer } = await dealerAt(rig);
  await dealer.place("t", bet("ann", 1));
  await dealer.place("t", bet("ann", 2), { key: "second" });
  await dealer.place("t", bet("bob", 2 ** 52));
  await dealer.remove("t", { ids: [3] });

  assert.deepEqual(await valuesOf(dealer.bets("t", { pageSize: 1 })), [1, 2, 2 ** 52, -(2 ** 52)]);
  assert.deepEqual(await valuesOf(dealer.bets("t", { round: 1, owner: "ann" })), [1, 2]);
  assert.deepEqual(await valuesOf(dealer.bets("t", { key: "second" })), [2]);
  await assert.rejects(collect(dealer.bets("t", 2)), { code: Code.RECORD_NOT_FOUND });
  const player = rig.client(server.url, { token: sign("player", { subject: "ann" }) });
  assert.deepEqual(await valuesOf(player.bets("t", 1)), [1, 2]);
});

scenario("an earlier table of the same name is read by its epoch", async (rig) => {
  const { dealer, epoch } = await dealerAt(rig);
  await dealer.place("t", bet("ann", 5));
  await dealer.seal("t");
  await dealer.openRound("t");
  await dealer.deleteTable("t");
  await dealer.createTable("t", LAYOUT);

  const numbers = async (query) =>
    (await collect(dealer.rounds("t", query))).map(({ number }) => number);
  assert.deepEqual(await numbers(), [1]);
  assert.deepEqual(await numbers({ epoch }), [2, 1]);
  assert.deepEqual(await numbers({ allEpochs: true, pageSize: 1 }), [1, 2, 1]);
  assert.deepEqual(await valuesOf(dealer.bets("t", 1)), []);
  assert.deepEqual(await valuesOf(dealer.bets("t", { round: 1, epoch })), [5]);
  assert.deepEqual(await valuesOf(dealer.totals("t", { round: 1, epoch })), [5]);
});

scenario("the manual's program for results and records runs", async (rig) => {
  const program = manualProgram("Results and records", await rig.server());
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd: join(REPOSITORY, "client-sample/web"),
    encoding: "utf8",
    timeout: PATIENCE,
  });
  assert.equal(printed, "dragon stands\nround 2: dragon\nann: 25\n");
});

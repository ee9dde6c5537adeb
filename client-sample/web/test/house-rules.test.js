import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { Code } from "baize-client";

import {
  collect,
  expectAgreement,
  manualProgram,
  PATIENCE,
  polygon,
  REPOSITORY,
  scenario,
  sign,
} from "./harness.js";

const ZONES = [
  { name: "dragon", shape: { rect: { width: 9, height: 9 } }, min: 10, max: 100, group: "side" },
  { name: "tiger", shape: { rect: { x: 10, width: 9, height: 9 } }, maxTotal: 150, group: "side" },
];

const bet = (owner, zone, value) => ({ owner, zone, value, radius: 1 });
const rowsOf = (totals) => totals.map(({ zone, owner, value }) => [zone, owner, value]);

async function dealerAt(rig, settings = {}) {
  const server = await rig.server({ secret: true });
  const dealer = rig.client(server.url, { token: sign("dealer"), strict: true });
  await dealer.createTable("t", { settings, zones: ZONES });
  return { server, dealer };
}

scenario("each rule's refusal gives its zone, limit and room, and a plain message", async (rig) => {
  const { dealer } = await dealerAt(rig, { max: 120 });
  await dealer.change("t", { drops: [bet("ann", "dragon", 70), bet("bob", "tiger", 110)] });
  const cases = [
    [bet("cho", "dragon", 4), { code: Code.BELOW_MIN, zone: "dragon", limit: 10, room: 6 }],
    [bet("ann", "dragon", 31), { code: Code.OVER_MAX, zone: "dragon", limit: 100, room: 30 }],
    [bet("cho", "tiger", 41), { code: Code.OVER_MAX_TOTAL, zone: "tiger", limit: 150, room: 40 }],
    [bet("ann", "tiger", 5), { code: Code.GROUP_CONFLICT, zone: "tiger", room: 0 }],
    [bet("bob", "tiger", 11), { code: Code.OVER_MAX, zone: undefined, limit: 120, room: 10 }],
  ];
  for (const [chip, expected] of cases) {
    const refused = dealer.throw("t", chip);
    await assert.rejects(refused, { outcome: "refused", ...expected });
    await assert.rejects(refused, ({ message, refusal }) => message === refusal.message);
  }
  await assert.rejects(dealer.throw("t", bet("ann", "nowhere", 5)), {
    code: Code.ZONE_NOT_FOUND,
    zone: undefined,
    room: undefined,
  });
});

scenario(
  "a change reports its stakes if asked, and totals keep to an owner or zone",
  async (rig) => {
    const { dealer } = await dealerAt(rig);
    const options = { reportStakes: true };
    const drops = [bet("ann", "dragon", 20), bet("bob", "dragon", 30), bet("", "tiger", 40)];
    assert.deepEqual((await dealer.change("t", { drops })).change.stakes, []);
    await dealer.place("t", { x: -5, y: -5, radius: 1, value: 1, owner: "ann" });

    const { change } = await dealer.throw("t", bet("ann", "dragon", 15), options);
    assert.deepEqual(rowsOf(change.stakes), [["dragon", "ann", 35]]);
    assert.deepEqual(rowsOf(change.tableStakes), [["", "ann", 36]]);
    await dealer.seal("t");
    const removal = await dealer.remove("t", { matching: { owner: "bob" } }, options);
    assert.deepEqual(rowsOf(removal.change.stakes), [["dragon", "bob", 0]]);

    const totals = async (query) => rowsOf(await collect(dealer.totals("t", query)));
    assert.deepEqual(await totals({ owner: "ann", pageSize: 1 }), [
      ["", "ann", 1],
      ["dragon", "ann", 35],
    ]);
    assert.deepEqual(await totals({ zone: "" }), [["", "ann", 1]]);
    assert.deepEqual(await totals({ owner: "" }), [["tiger", "", 40]]);
    assert.deepEqual(await totals({ zone: "dragon", owner: "bob" }), []);
    assert.deepEqual(await totals({ round: 1, owner: "bob" }), [["dragon", "bob", 30]]);
  },
);

scenario("a player bets within the allowance that a dealer grants", async (rig) => {
  const { server, dealer } = await dealerAt(rig, { allowances: true });
  const player = rig.client(server.url, { token: sign("player", { subject: "ann" }) });
  const { epoch, round } = await dealer.openRound("t", { grants: [{ owner: "ann", value: 30 }] });
  await player.throw("t", bet("ann", "dragon", 20));
  await assert.rejects(player.throw("t", bet("ann", "dragon", 20)), {
    code: Code.OVER_ALLOWANCE,
    limit: 30,
    room: 10,
  });

  const grants = [{ owner: "ann", value: 50, expected: 30 }];
  const conditions = { round };
  for (const repeatedKey of [false, true]) {
    const reply = await dealer.grantAllowances("t", grants, { conditions, key: "top-up" });
    assert.equal(reply.repeatedKey, repeatedKey);
    assert.deepEqual(reply.change.earlierAllowances, [{ owner: "ann", value: 30, stake: 20 }]);
  }
  await assert.rejects(dealer.grantAllowances("t", grants, { conditions }), {
    code: Code.WRONG_ALLOWANCE,
    limit: 50,
  });

  await player.throw("t", bet("ann", "dragon", 20));
  const allowance = { owner: "ann", value: 50, stake: 40, epoch, round };
  assert.deepEqual(await player.getAllowance("t"), allowance);
  assert.deepEqual(await dealer.getAllowance("t", "ann"), allowance);
});

scenario("a mirror takes replaced settings and zones from a snapshot", async (rig) => {
  const { dealer } = await dealerAt(rig);
  const watch = dealer.watch("t");
  const mirror = await watch.ready((await dealer.throw("t", bet("ann", "dragon", 70))).sequence);
  const seen = [];
  watch.on("snapshot", () => {
    seen.push([mirror.settings.max, ...[...mirror.zones.values()].map(({ name }) => name).sort()]);
  });

  const wedge = { name: "wedge", shape: polygon([0, 0, 30, 0, 0, 30]) };
  const layouts = [
    { settings: { ...mirror.settings, max: 50 } },
    { settings: { bounds: wedge.shape }, zones: [wedge] },
    { settings: { max: 9 }, zones: [] },
  ];
  for (const layout of layouts) {
    await watch.ready((await dealer.replaceSettings("t", layout)).sequence);
    await expectAgreement(dealer, "t", mirror);
  }
  assert.deepEqual(seen, [[50, "dragon", "tiger"], [0, "wedge"], [9]]);
});

scenario("the manual's program for house rules runs", async (rig) => {
  const program = manualProgram("House rules", await rig.server());
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
    cwd: join(REPOSITORY, "client-sample/web"),
    encoding: "utf8",
    timeout: PATIENCE,
  });
  assert.equal(printed, "ann has 60 on dragon\ndragon takes 100, so there is room for 40\n");
});

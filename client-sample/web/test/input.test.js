// What the client does with arguments that a JavaScript program, or a careless cast, can give it.

import assert from "node:assert/strict";

import { Code } from "baize-client";

import { collect, scenario, sequenceOf } from "./harness.js";

const CHIP = { x: 1, y: 1, radius: 1, value: 5 };
const ZONES = [{ name: "a", shape: { rect: { width: 9, height: 9 } } }];
const ROUND = { conditions: { round: 1 } };
const PAIRS_AS_POINTS = { polygon: { rings: [{ points: [[1, 2]] }] } };

async function clientWithChips(rig, options) {
  const client = rig.client((await rig.server()).url, options);
  await client.createTable("t", { zones: ZONES });
  await client.createTable("reserved", { settings: { allowances: true } });
  for (const owner of ["ann", "bob"]) await client.place("t", { ...CHIP, owner });
  return client;
}

function collectWarnings(rig) {
  const { warn } = console;
  const warnings = [];
  console.warn = (text) => warnings.push(text);
  rig.defer(() => (console.warn = warn));
  return warnings;
}

async function expectRefusals(client, cases) {
  const sequence = await sequenceOf(client, "t");
  for (const [field, call] of cases) {
    await assert.rejects(
      call(client),
      ({ outcome, code, refusal }) => {
        assert.deepEqual(
          [outcome, code, refusal?.field],
          ["refused", Code.INVALID_ARGUMENT, field],
        );
        return true;
      },
      `${call} was accepted`,
    );
  }
  assert.equal(await sequenceOf(client, "t"), sequence);
}

class FilterWithGetter {
  zone = "a";
  get owner() {
    return null;
  }
}

const NEVER_ALLOWED = [
  ["change.remove.matching.owner", (c) => c.remove("t", { matching: { zone: "a", owner: null } })],
  ["change.remove.matching.owner", (c) => c.remove("t", { matching: new FilterWithGetter() })],
  ["change.remove.all", (c) => c.remove("t", { all: "false" })],
  ["change.remove.ids", (c) => c.remove("t", { ids: new Set([1]) })],
  ["change.remove.ids[0]", (c) => c.remove("t", { ids: ["1"] })],
  ["change.remove.ids[1]", (c) => c.remove("t", { ids: [1, undefined] })],
  ["change.remove", (c) => c.remove("t", undefined)],
  ["change.drops[0].owner", (c) => c.place("t", { ...CHIP, owner: { id: 7 } })],
  ["change.drops[0].value", (c) => c.place("t", { ...CHIP, value: "5" })],
  ["change.drops[0].radius", (c) => c.place("t", { ...CHIP, radius: "1" })],
  ["change.drops[0].toString", (c) => c.place("t", { ...CHIP, toString: 1 })],
  ["chip", (c) => c.place("t", null)],
  ["to", (c) => c.move("t", 1, null)],
  ["to", (c) => c.move("t", 1, { x: 1 })],
  ["key.name", (c) => c.seal("t", { key: 0 })],
  ["key.name", (c) => c.seal("t", { key: null })],
  ["key.counter", (c) => c.send({ table: "t", seal: {}, key: { name: "k", counter: -1 } })],
  ["conditions", (c) => c.seal("t", { conditions: null })],
  ["conditions", (c) => c.seal("t", { conditions: Promise.resolve({ round: 7 }) })],
  ["conditions.round", (c) => c.seal("t", { conditions: { round: NaN } })],
  ["conditions.open", (c) => c.seal("t", { conditions: { open: 0 } })],
  ["note", (c) => c.seal("t", { note: [1] })],
  ["options", (c) => c.seal("t", 1041)],
  ["options", (c) => c.seal("t", null)],
  ["table", (c) => c.createTable(7)],
  ["openRound.milliseconds", (c) => c.openRound("t", { milliseconds: 2 ** 32 })],
  ["setZones.zones[0].priority", (c) => c.setZones("t", [{ ...ZONES[0], priority: 0.5 }])],
  ["setZones.zones[0].accepts", (c) => c.setZones("t", [{ ...ZONES[0], accepts: "TOUCH" }])],
  ["listChips.filter.owner", (c) => collect(c.chips("t", { filter: { owner: null } }))],
  ["query", (c) => collect(c.chips("t", null))],
  ["query", (c) => collect(c.totals("t", null))],
  ["getTotals.owner", (c) => collect(c.totals("t", { owner: null }))],
  ["getTotals.round", (c) => collect(c.totals("t", "1"))],
  ["getAllowance.owner", (c) => c.getAllowance("t", 7)],
  ["hit.probe.polygon.rings[0]", (c) => collect(c.hit("t", { polygon: { rings: [[]] } }))],
  ["hit.probe.polygon.rings[0].points[0]", (c) => collect(c.hit("t", PAIRS_AS_POINTS))],
  ["setZones.zones[0].max", (c) => c.setZones("t", [{ ...ZONES[0], max: -1 }])],
  ["setZones.zones[0].max_total", (c) => c.setZones("t", [{ ...ZONES[0], max_total: 9 }])],
  ["layout", (c) => c.replaceSettings("t", null)],
  ["replaceSettings.settings", (c) => c.replaceSettings("t", { zones: [] })],
  ["replaceSettings.zones", (c) => c.replaceSettings("t", { settings: {}, zones: null })],
  ["replaceSettings.zone", (c) => c.replaceSettings("t", { settings: {}, zone: [] })],
  ["grantAllowances.grants[0].value", (c) => c.grantAllowances("t", [{ value: 0.5 }], ROUND)],
  ["change.reportStakes", (c) => c.place("t", CHIP, { reportStakes: 1 })],
  ["reportStakes", (c) => c.seal("t", { reportStakes: true })],
];

const grant = (client, one) => client.grantAllowances("reserved", [one], ROUND);

const WIDENING = [
  [
    "change.remove.matching.owner",
    (c) => c.remove("t", { matching: { zone: "a", owner: undefined } }),
  ],
  ["change.drops[0].owner", (c) => c.place("t", { ...CHIP, owner: undefined })],
  ["key.name", (c) => c.seal("t", { key: "" })],
  ["key.name", (c) => c.seal("t", { key: undefined })],
  ["key", (c) => c.send({ table: "t", seal: {}, key: undefined })],
  ["conditions", (c) => c.seal("t", { conditions: undefined })],
  ["conditions.round", (c) => c.seal("t", { conditions: { round: undefined } })],
  ["openRound.milliseconds", (c) => c.openRound("t", { milliseconds: undefined })],
  ["createTable.settings.players", (c) => c.createTable("u", { settings: { players: undefined } })],
  ["setZones.zones[0].max", (c) => c.setZones("t", [{ ...ZONES[0], max: undefined }])],
  ["setZones.zones[0].group", (c) => c.setZones("t", [{ ...ZONES[0], group: undefined }])],
  ["replaceSettings.settings.max", (c) => c.replaceSettings("t", { settings: { max: undefined } })],
  ["grantAllowances.grants[0].owner", (c) => grant(c, { owner: undefined, value: 5 })],
  ["grantAllowances.grants[0].expected", (c) => grant(c, { owner: "ann", expected: undefined })],
];

scenario("what the types never allowed is refused by its field's name", async (rig) => {
  await expectRefusals(await clientWithChips(rig), NEVER_ALLOWED);
});

scenario("a point may be of a class of the host's, as a DOMPoint is", async (rig) => {
  const point = Object.create({ x: 3, y: 4, [Symbol.toStringTag]: "DOMPoint" });
  const client = await clientWithChips(rig);
  await client.move("t", 1, point);
  await client.change("t", { moves: [{ id: 2, to: point }] });
  const chips = await collect(client.chips("t"));
  assert.deepEqual(
    chips.map(({ x, y }) => [x, y]),
    [
      [3, 4],
      [3, 4],
    ],
  );
});

scenario("a strict client refuses an undefined that widens a command", async (rig) => {
  await expectRefusals(await clientWithChips(rig, { strict: true }), WIDENING);
});

scenario("another client sends such a command, and warns once for each field", async (rig) => {
  const warnings = collectWarnings(rig);
  const client = await clientWithChips(rig);
  for (const [, call] of WIDENING) await call(client);
  const drop = { zone: "a", radius: 1, owner: undefined };
  await client.change("t", { drops: [drop, drop] });
  assert.deepEqual(
    warnings.map((warning) => /^baize-client: (\S+) /.exec(warning)[1]),
    [...new Set(WIDENING.map(([field]) => field))],
  );
});

scenario("an undefined that widens no command is accepted in silence", async (rig) => {
  const warnings = collectWarnings(rig);
  const client = await clientWithChips(rig, { strict: true });
  await client.place("t", { ...CHIP, tag: undefined }, { note: undefined });
  await client.setZones("t", (await client.summary("t")).zones);
  await client.replaceSettings("t", { settings: (await client.summary("t")).settings });
  assert.equal((await collect(client.chips("t", { filter: { owner: undefined } }))).length, 3);
  assert.deepEqual(warnings, []);
});

import assert from "node:assert/strict";

import { Code, Contact } from "baize-client";

import { collect, expectAgreement, polygon, ringOf, scenario } from "./harness.js";

const FRAME = polygon(ringOf(0, 0, 30, 30), ringOf(10, 10, 20, 20));

scenario("a polygon serves as a zone, as bounds and as a probe", async (rig) => {
  const client = rig.client((await rig.server()).url, { strict: true });
  const bounds = polygon([-1, -1, 70, -1, -1, 70]);
  await client.createTable("t", { settings: { bounds } });
  const watch = client.watch("t");
  await watch.ready();
  await client.setZones("t", [{ name: "frame", shape: FRAME }]);
  await client.place("t", { x: 5, y: 15, radius: 1 });
  const { sequence } = await client.place("t", { x: 15, y: 15, radius: 1 });
  await assert.rejects(client.place("t", { x: 60, y: 60, radius: 1 }), {
    code: Code.OUT_OF_BOUNDS,
  });

  const mirror = await watch.ready(sequence);
  await expectAgreement(client, "t", mirror);
  const { shape, center } = mirror.zones.get(1);
  assert.deepEqual(
    [shape.polygon, mirror.settings.bounds.polygon],
    [FRAME.polygon, bounds.polygon],
  );
  const fromMiddle = Math.max(Math.abs(center.x - 15), Math.abs(center.y - 15));
  assert.ok(fromMiddle > 5 && fromMiddle < 15, "the centre is not on the frame");
  assert.deepEqual(
    mirror.chips.map(({ contacts }) => contacts),
    [[{ zone: 1, contact: Contact.INSIDE }], []],
  );
  assert.deepEqual(await collect(client.hit("t", FRAME)), [mirror.find(1)]);

  // A zone that was read from the server can be sent back, with its centre.
  await client.setZones("t", [{ ...mirror.zones.get(1), max: 5 }]);
});

scenario("the server's refusal of a bad polygon names the place", async (rig) => {
  const client = rig.client((await rig.server()).url);
  await client.createTable("t");
  const cases = [
    [polygon(ringOf(0, 0, 1, 1), [0, 0, 1, 1]), /zones\[0\]\.shape\.polygon\.rings\[1\]/],
    [polygon([0, 0, 1, NaN, 1, 1]), /rings\[0\]\.points\[1\]/],
  ];
  for (const [shape, message] of cases) {
    await assert.rejects(client.setZones("t", [{ name: "bad", shape }]), { message });
  }
});

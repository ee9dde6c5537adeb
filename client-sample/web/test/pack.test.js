// What the contract's scripts cannot say about packs: random ones, and listeners that interfere.

import assert from "node:assert/strict";
import { test } from "node:test";

import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { Code, Feature, ServerMessage } from "baize-client";

import { seeded } from "./harness.js";
import { packOf, RandomTable } from "./pack-maker.js";
import { Script } from "./script.js";

const NODE = "a.invalid:1";
const LARGEST = Number.MAX_SAFE_INTEGER;
const EDGES = [0, 1, 2, 3, 2 ** 31 - 1, 2 ** 32 - 1, LARGEST - 1, LARGEST, 2 ** 53, -1, -LARGEST];

const encode = (message) => ServerMessage.encode(message).finish();

/** A snapshot of a random table, and the updates that follow it. */
function randomRun(random, { length = 1 + random(6), includeCovered = random(2) === 0 } = {}) {
  const table = new RandomTable(random);
  for (let left = random(4); left > 0; left--) table.drop();
  const snapshot = table.snapshot(includeCovered);
  return { includeCovered, snapshot, updates: Array.from({ length }, () => table.drop()) };
}

/** Starts a watch that holds the run's snapshot. `seen` gets each update and the mirror after it. */
async function watching({ includeCovered, snapshot }) {
  const script = new Script(NODE);
  const node = await script.connect(NODE, { features: [Feature.PACKS] });
  const deliver = (bytes) => {
    node.events.received(new BinaryWriter().bytes(bytes).finish());
    return script.wait(0);
  };
  const watch = script.session.watch("t", { includeCovered });
  const seen = [];
  watch.on("update", (update) => {
    const { chips, counts, totals, cursor } = watch.mirror;
    seen.push(structuredClone({ update, chips, counts, totals, cursor }));
  });
  await script.wait(0);
  const [request] = node.take();
  assert.deepEqual(request.watch, { after: undefined, includeCovered, packs: true });
  await node.reply(request);
  await deliver(encode({ snapshot }));
  assert.ok(watch.mirror.valid);
  return { session: script.session, node, watch, seen, deliver };
}

function asksForSnapshot(node) {
  const requests = node.take();
  return requests.length === 1 && requests[0].watch?.packs && !requests[0].watch.after;
}

test("a pack shows the user just what its plain updates do", async () => {
  const random = seeded(1);
  for (let round = 0; round < 100; round++) {
    const run = randomRun(random);
    const [plain, packed] = [await watching(run), await watching(run)];
    const given = [];
    packed.watch.on("update", (update) => given.push(update));
    for (const update of run.updates) await plain.deliver(encode({ update }));
    await packed.deliver(encode({ pack: packOf(run.updates) }));
    assert.deepEqual(packed.seen, plain.seen);
    // The later updates of the pack have not edited the earlier ones.
    assert.deepEqual(given, run.updates);
  }
});

for (const [what, interfere] of Object.entries({
  "stops the watch": ({ watch }) => watch.stop(),
  "replaces the watch": ({ session }) => session.watch("t"),
  "closes the client": ({ session }) => session.close(),
})) {
  test(`a listener that ${what} drops the rest of a pack`, async () => {
    const run = randomRun(seeded(2), { length: 4 });
    const rig = await watching(run);
    rig.watch.on("update", () => rig.seen.length === 2 && interfere(rig));
    await rig.deliver(encode({ pack: packOf(run.updates) }));
    assert.deepEqual([rig.seen.length, rig.watch.mirror.sequence], [2, run.updates[1].sequence]);
  });
}

test("a connection that is lost in the middle of a pack leaves the cursor there", async () => {
  const run = randomRun(seeded(2), { length: 4 });
  const { node, watch, seen, deliver } = await watching(run);
  watch.on("update", () => seen.length === 2 && node.events.closed("the line was cut"));
  await deliver(encode({ pack: packOf(run.updates) }));
  const again = await node.script.connect(NODE);
  const { sequence, checksum } = run.updates[1];
  assert.deepEqual(
    [seen.length, again.take()[0].watch.after],
    [2, { epoch: 7, sequence, checksum }],
  );
});

test("an integer of 2^53 in a pack is not the protocol, as in any other message", async () => {
  const run = randomRun(seeded(3));
  const { session, seen, deliver } = await watching(run);
  const losses = [];
  session.on("nodeLost", (_, { code, retryable }) => losses.push({ code, retryable }));
  await deliver(encode({ pack: { ...packOf(run.updates), values: [2 ** 53] } }));
  assert.deepEqual([seen, losses], [[], [{ code: Code.MALFORMED_FRAME, retryable: true }]]);
});

test("a pack whose numbers add up to what no update can hold gives no update", async () => {
  const run = randomRun(seeded(4), { length: 3 });
  const late = { ...run, snapshot: { ...run.snapshot, sequence: LARGEST - 1 } };
  for (const [start, fields] of [
    [late, { sequence: LARGEST }],
    [run, { firstId: LARGEST - 1 }],
    [run, { firstZ: LARGEST - 1 }],
    [run, { times: [LARGEST, 1, -1] }],
    [run, { times: [5, -6, 1] }],
    [run, { values: [LARGEST] }],
  ]) {
    const { node, seen, deliver } = await watching(start);
    await deliver(encode({ pack: { ...packOf(run.updates), ...fields } }));
    assert.deepEqual([seen.length, asksForSnapshot(node)], [0, true], JSON.stringify(fields));
  }
});

/** Changes one number of the pack, or the length of one column. */
function mutateField(pack, random) {
  const fields = Object.keys(pack).filter((field) => !["table", "texts", "notes"].includes(field));
  let [holder, key] = [pack, fields[random(fields.length)]];
  while (typeof holder[key] === "object") {
    holder = holder[key];
    const keys = Object.keys(holder);
    if (Array.isArray(holder) && (keys.length === 0 || random(3) === 0)) {
      if (random(2) === 0 || holder === pack.totals) holder.pop();
      else holder.push(random(3));
      return;
    }
    key = keys[random(keys.length)];
  }
  holder[key] = random(2) === 0 ? EDGES[random(EDGES.length)] : holder[key] + random(5) - 2;
}

/** Returns the bytes of a message that is a little different from the pack. */
function mutated(pack, random) {
  if (random(4) === 0) {
    const bytes = encode({ pack });
    // The first bytes say that it is a pack, and of which table. A client skips any other message.
    const start = Buffer.from(bytes).indexOf("\x0a\x01t") + 3;
    bytes[start + random(bytes.length - start)] = random(256);
    return bytes;
  }
  for (;;) {
    const copy = structuredClone(pack);
    for (let left = 1 + random(2); left > 0; left--) mutateField(copy, random);
    try {
      return encode({ pack: copy });
    } catch {
      // The number is outside its field's type, so no server can send it.
    }
  }
}

function decodedPack(bytes) {
  try {
    return ServerMessage.decode(bytes).pack;
  } catch {
    return undefined;
  }
}

function hasOnlyExactIntegers(update) {
  const isExact = ([field, value]) => {
    if (typeof value === "object") return Object.entries(value).every(isExact);
    if (typeof value !== "number" || ["x", "y", "radius", "state", "contact"].includes(field)) {
      return true;
    }
    return Number.isSafeInteger(value) && value >= 0;
  };
  return Object.entries(update).every(isExact);
}

test("a mutated pack is applied whole, or else the client starts over", async () => {
  const random = seeded(5);
  const outcomes = { applied: 0, snapshot: 0, undecodable: 0 };
  for (let round = 0; round < 1500; round++) {
    const run = randomRun(random);
    const bytes = mutated(packOf(run.updates), random);
    const pack = decodedPack(bytes);
    const { node, watch, seen, deliver } = await watching(run);
    await deliver(bytes);

    const where = `round ${round}`;
    for (const { update } of seen) assert.ok(hasOnlyExactIntegers(update), where);
    if (!pack) {
      outcomes.undecodable++;
      assert.deepEqual([node.isOpen, seen], [false, []], where);
    } else if (pack.table !== "t") {
      // A changed byte has become a second `table` field, which names a table that is not watched.
      assert.deepEqual([watch.mirror.valid, seen, node.take()], [true, [], []], where);
    } else if (watch.mirror.valid) {
      outcomes.applied++;
      const { counts, checksum } = seen.at(-1).update;
      assert.deepEqual([counts, checksum], [pack.counts, pack.checksum], where);
      assert.deepEqual([seen.length, node.take()], [pack.times.length, []], where);
    } else {
      outcomes.snapshot++;
      assert.ok(asksForSnapshot(node), where);
      assert.ok(seen.length < Math.max(1, pack.times.length), where);
    }
  }
  for (const [outcome, count] of Object.entries(outcomes)) assert.ok(count >= 20, outcome);
});

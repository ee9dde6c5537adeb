// Runs the geometry cases of tests/cases in Chromium. BAIZE_CASES may name another folder of them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { REPOSITORY, scenario } from "../../test/harness.js";
import { openPackage } from "./rig.js";

const FOLDER = process.env.BAIZE_CASES ?? join(REPOSITORY, "tests/cases");

// Runs in the page, and gives the answers to one case.
function answer([kind, scene]) {
  const { Pile, PileError, ErrorCode, contact } = window.baize;
  const pile = new Pile();
  let lastId = 0;
  const letterOf = (id) => {
    try {
      return "-epc"[pile.state(id)];
    } catch (error) {
      if (error instanceof PileError && error.code === ErrorCode.UNKNOWN_ID) return "-";
      throw error;
    }
  };
  const states = () => Array.from({ length: lastId }, (_, index) => letterOf(index + 1)).join("");
  const circleOf = ([x, y, radius]) => ({ x, y, radius });
  const rectOf = ([x, y, width, height]) => ({ x, y, width, height });
  const contactOf = (shape, chip) =>
    ["none", "touch", "center", "inside"][contact(shape, circleOf(chip))];

  if (kind === "coverage") {
    const buriedBy = scene.chips.map(() => 0);
    for (const chip of scene.chips) {
      lastId = pile.drop(...chip);
      for (const change of pile.changes()) buriedBy[change.id - 1] = change.buriedBy;
    }
    return [states(), buriedBy];
  }
  if (kind === "edits") {
    return scene.steps.map(({ place, move, remove }) => {
      if (place) lastId = pile.drop(...place);
      else if (move) pile.move(...move);
      else pile.remove(remove);
      return states();
    });
  }
  if (kind === "contact") {
    const shape = scene.circle ? { circle: circleOf(scene.circle) } : { rect: rectOf(scene.rect) };
    return contactOf(shape, scene.chip);
  }
  const rings = scene.polygon.map((ring) => ({ points: ring.map(([x, y]) => ({ x, y })) }));
  return scene.chips.map((chip) => contactOf({ polygon: { rings } }, chip));
}

const WANTED = {
  coverage: (scene) => [scene.states, scene.buried_by],
  edits: (scene) => scene.steps.map((step) => step.states),
  contact: (scene) => scene.contact,
  polygon: (scene) => scene.contacts,
};

scenario("every case has its exact answer in a browser", async (rig) => {
  const page = await openPackage(rig);
  for (const [kind, wanted] of Object.entries(WANTED)) {
    const lines = readFileSync(join(FOLDER, `${kind}.jsonl`), "utf8")
      .trim()
      .split("\n");
    for (const [index, scene] of lines.map((line) => JSON.parse(line)).entries()) {
      const found = await page.evaluate(answer, [kind, scene]);
      assert.deepEqual(found, wanted(scene), `${kind}.jsonl:${index + 1}`);
    }
    console.log(`${kind}.jsonl: ${lines.length} cases pass`);
  }
});

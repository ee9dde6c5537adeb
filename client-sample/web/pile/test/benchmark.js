// Run by scripts/benchmarks/pile.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { median, REPOSITORY, Rig } from "../../test/harness.js";
import { openPackage } from "./rig.js";

const SIZES = [2000, 100_000, 1_000_000];
const ROUNDS = 7;
const TARGETS = { c: 1.1, wasm: 2.5 };

// Runs in the page. Like the C side, it reads every drop's changes.
function dropAll(size) {
  const { Pile, State } = window.baize;
  const { lengths } = window;
  let [milliseconds, covered] = [0, 0];
  for (let first = 0; first < lengths.length; first += 3 * size) {
    const pile = new Pile();
    const start = performance.now();
    for (let at = first; at < first + 3 * size; at += 3) {
      pile.drop(lengths[at], lengths[at + 1], lengths[at + 2]);
      for (const { state } of pile.changes()) if (state === State.COVERED) covered++;
    }
    milliseconds += performance.now() - start;
    pile.dispose();
  }
  return { milliseconds, covered };
}

await new Rig().run(async (rig) => {
  const page = await openPackage(rig);
  const version = page.context().browser().version();
  console.log(`µs for a drop, as medians of ${ROUNDS} rounds; WebAssembly in Chromium ${version}`);
  for (const size of SIZES) {
    const rounds = [];
    while (rounds.length < ROUNDS) {
      const program = join(REPOSITORY, "build/bench/pile-bench");
      const text = execFileSync(program, [String(size)], { encoding: "utf8", maxBuffer: Infinity });
      const { engine, c, covered, lengths } = JSON.parse(text);
      if (rounds.length === 0)
        await page.evaluate((json) => void (window.lengths = JSON.parse(json).lengths), text);
      const wasm = await page.evaluate(dropAll, size);
      assert.equal(wasm.covered, covered);
      rounds.push({ engine, c, wasm: wasm.milliseconds, drops: lengths.length / 3 });
    }
    const time = (side) =>
      median(rounds.map((round) => (1000 * round[side]) / round.drops)).toFixed(2);
    const sides = Object.entries(TARGETS).map(([side, target]) => {
      const ratio = median(rounds.map((round) => round[side] / round.engine));
      const verdict = ratio <= target ? "met" : "MISSED";
      return `${side} ${time(side)}, ${ratio.toFixed(2)} times (at most ${target}: ${verdict})`;
    });
    console.log(`${String(size).padStart(7)} chips: engine ${time("engine")}; ${sides.join("; ")}`);
  }
  for (const path of [
    "build-pile/web/lib/baize_pile.wasm",
    "client-sample/web/pile/dist/index.js",
  ]) {
    console.log(`${path}: ${gzipSync(readFileSync(join(REPOSITORY, path))).length} bytes gzipped`);
  }
});

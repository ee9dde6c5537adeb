import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { REPOSITORY, scenario, until } from "../../test/harness.js";
import { install, openPackage, openTab } from "./rig.js";

const TSC = join(REPOSITORY, "client-sample/web/node_modules/typescript/bin/tsc");

function block(path, language) {
  return new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(readFileSync(path, "utf8"))[1];
}

function importPackage(rig) {
  return import(pathToFileURL(join(install(rig).installed, "dist/index.js")));
}

scenario("the first programs compile strictly, and print what their pages say", async (rig) => {
  const { cwd, run, installed } = install(rig);
  const manual = join(REPOSITORY, "docs/pile.md");
  writeFileSync(join(cwd, "game.ts"), block(manual, "ts"));
  run(process.execPath, TSC, "--strict", "--module", "node16", "game.ts");
  assert.equal(run(process.execPath, "game.js"), block(manual, "text"));
  writeFileSync(join(cwd, "readme.js"), block(join(installed, "README.md"), "js"));
  assert.equal(run(process.execPath, "readme.js"), "1 true\n");
});

scenario("the module is small, and tells nothing of where it was built", async (rig) => {
  const dist = join(install(rig).installed, "dist");
  const module = readFileSync(join(REPOSITORY, "build-pile/web/lib/baize_pile.wasm"));
  const script = readFileSync(join(dist, "index.js"));
  assert.ok(script.includes(module.toString("base64")));
  for (const content of [module, script]) {
    assert.ok(gzipSync(content).length <= 100_000, `${gzipSync(content).length} bytes`);
    assert.ok(!content.includes(REPOSITORY));
  }
  assert.deepEqual(readdirSync(join(dist, "rain")), ["index.html", "rain.js"]);
});

scenario("a pile is edited and queried", async (rig) => {
  const { init, Pile, State } = await importPackage(rig);
  assert.throws(() => new Pile(), /await init\(\)/);
  await Promise.all([init(), init()]);
  const [pile, other] = [new Pile(), new Pile({ forgetCovered: true })];
  for (const each of [pile, other]) {
    for (const radius of [1, 2.00004]) each.drop(-1, 3, radius);
    each.drop(9, 9, 1);
  }
  assert.deepEqual([pile.count, pile.visibleCount, other.count], [3, 2, 2]);
  assert.deepEqual(pile.chip(2), { x: -1, y: 3, radius: 2, state: State.EXPOSED });
  assert.deepEqual(pile.hit({ circle: { x: -1, y: 3, radius: 0 } }), [2, 1]);
  assert.deepEqual(pile.hit({ rect: { x: 9, y: -9, width: 1, height: 17 } }), [3]);

  pile.move(1, 9, 9);
  assert.deepEqual(pile.visible(), [2, 1]);
  assert.deepEqual(pile.changes(), [
    { id: 3, state: State.COVERED, previousState: State.EXPOSED, buriedBy: 1 },
    { id: 1, state: State.EXPOSED, previousState: State.COVERED, buriedBy: 0 },
  ]);
  pile.remove(new Set([1, 2]));
  pile.remove([]);
  assert.deepEqual(pile.visible(), [3]);
  pile.clear();
  assert.deepEqual([pile.visible(), pile.drop(0, 0, 1), other.visible()], [[], 4, [2, 3]]);
});

scenario("bad input has its own error, and changes nothing", async (rig) => {
  const { init, Pile, ErrorCode, contact } = await importPackage(rig);
  await init();
  const pile = new Pile();
  const chip = pile.chip(pile.drop(0, 0, 1));
  const line = { points: [chip, chip] };
  const calls = [
    ...[NaN, undefined, null, "5"].map((x) => ["NOT_A_NUMBER", () => pile.drop(x, 0, 1)]),
    ...[0, -1, Infinity].map((radius) => ["OUT_OF_RANGE", () => pile.drop(0, 0, radius)]),
    ...[0, 2, 1.5, -1, "1", 2 ** 32 + 1, undefined].flatMap((id) => [
      ["UNKNOWN_ID", () => pile.move(id, 5, 5)],
      ["UNKNOWN_ID", () => pile.remove(id)],
    ]),
    ["BAD_SHAPE", () => pile.hit({ polygon: { rings: [[chip, chip, chip]] } })],
    ["REPEATED_ID", () => pile.remove([1, 1])],
    ["NOT_A_NUMBER", () => pile.hit({ circle: { x: 0, y: 0 } })],
    ["NOT_A_NUMBER", () => contact({ circle: chip }, { x: null, y: 0, radius: 1 })],
    ...[chip, { polygon: { rings: [] } }, { polygon: { rings: [line] } }, { polygon: [chip] }].map(
      (shape) => ["BAD_SHAPE", () => pile.hit(shape)],
    ),
  ];
  for (const [name, call] of calls) {
    assert.throws(
      call,
      { name: "PileError", code: ErrorCode[name], message: /^[a-z].{15,}$/ },
      `${call}`,
    );
  }
  assert.deepEqual([pile.count, pile.chip(1), pile.drop(0, 0, 1)], [1, chip, 2]);

  pile.dispose();
  pile.dispose();
  assert.throws(() => pile.drop(0, 0, 1), /disposed/);
});

scenario("a pile is freed once, even if it is disposed of through Vue's proxy", async (rig) => {
  const page = await openPackage(rig, ["--js-flags=--expose-gc"]);
  const counts = await page.evaluate(async () => {
    const { Pile } = window.baize;
    let isCollected = false;
    const registry = new FinalizationRegistry(() => (isCollected = true));
    (() => {
      const pile = new Pile();
      registry.register(pile);
      new Proxy(pile, {}).dispose();
    })();
    // This one takes the memory that has just been freed.
    const next = new Pile();
    next.drop(0, 0, 1);
    for (let turnsAfter = 0; turnsAfter < 5; turnsAfter += Number(isCollected)) {
      window.gc();
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return [new Pile().count, next.count];
  });
  assert.deepEqual(counts, [0, 1]);
});

scenario("a lack of memory is an error, after which the pile goes on", async (rig) => {
  // The browser gives a module at most this many pages of 64 KiB.
  const page = await openPackage(rig, ["--js-flags=--wasm-max-mem-pages=256"]);
  const outcome = await page.evaluate(() => {
    const { Pile, ErrorCode } = window.baize;
    const drop = (pile) => pile.drop(pile.count % 1000, Math.floor(pile.count / 1000), 1);
    const [ballast, pile] = [new Pile(), new Pile()];
    while (ballast.count < 20_000) drop(ballast);
    let lastId = 0;
    try {
      for (;;) lastId = drop(pile);
    } catch (error) {
      const isWhole = lastId > 1000 && pile.count === lastId && pile.visible().at(-1) === lastId;
      ballast.dispose();
      return [ErrorCode[error.code], isWhole, drop(pile) - lastId];
    }
  });
  assert.deepEqual(outcome, ["OUT_OF_MEMORY", true, 1]);
});

scenario("the rain needs no server, and its saved sprites do not show", async (rig) => {
  const url = pathToFileURL(join(install(rig).installed, "dist/rain/index.html")).href;
  const tab = await openTab(rig, url);
  const count = async (id) => Number((await tab.page.textContent(id)).replace(",", ""));
  const pixels = () =>
    tab.page.evaluate(() => {
      const felt = document.getElementById("felt");
      const { data } = felt.getContext("2d").getImageData(0, 0, felt.width, felt.height);
      const changed = data.filter((part, at) => Math.abs(part - window.earlier?.[at]) > 64);
      window.earlier = data;
      return changed.length / data.length;
    });
  await until(async () => (await count("#saved")) > 500, "500 saved sprites");
  await tab.page.click("#pause");
  const [dropped, drawn, saved] = await Promise.all(["#dropped", "#drawn", "#saved"].map(count));
  assert.equal(drawn + saved, dropped);

  await pixels();
  await tab.page.check("#all");
  assert.equal(await count("#drawn"), dropped);
  // A chip's soft edge lets a little of what lies beneath show through.
  assert.ok((await pixels()) < 0.001);
  await tab.page.click("#clear");
  assert.equal(await count("#dropped"), 0);
  assert.ok((await pixels()) > 0.1);
  assert.ok(tab.urls.every((each) => each.startsWith("file:")));
});

// Run by scripts/benchmarks/browser.

import { Inspector, launch } from "./browser.js";
import { median, Rig, seeded } from "./harness.js";

const SIZES = [2000, 100_000];
const ROUNDS = 9;
const FRAMES = 20;
const TARGETS = { open: 2, frame: 3 };

// Chips of radius 1 on 20 × 20.
async function pile(client, count) {
  const table = `pile-${count}`;
  const zones = [{ name: "felt", shape: { rect: { x: -1, y: -1, width: 22, height: 22 } } }];
  await client.createTable(table, { zones });
  const random = seeded(1);
  const drop = () => ({
    at: { x: random(200_001) / 10_000, y: random(200_001) / 10_000 },
    radius: 1,
    value: [1, 5, 25, 100, 500][random(5)],
    owner: `player ${random(8)}`,
  });
  for (let left = count; left > 0; left -= 2000) {
    await client.change(table, { drops: Array.from({ length: 2000 }, drop) });
  }
  const { counts } = await client.summary(table);
  return { table, visible: counts.exposed + counts.partial };
}

// Runs in the page, before its script. A canvas puts its painting off, so each frame's time runs
// until a pixel has been read back.
function timeFrames() {
  const request = window.requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      const start = performance.now();
      draw(time);
      document.getElementById("canvas").getContext("2d").getImageData(0, 0, 1, 1);
      window.onFrame?.(performance.now() - start);
    });
}

// Runs in the page.
async function measure({ table, visible, frames }) {
  const nextFrame = () => new Promise((resolve) => (window.onFrame = resolve));
  const drawn = () => Number(document.getElementById("drawn").textContent.replace(",", ""));
  const start = performance.now();
  location.hash = table;
  do await nextFrame();
  while (drawn() !== visible);
  const open = performance.now() - start;

  const times = [];
  for (let count = 0; count < frames; count++) {
    document.getElementById("canvas").dispatchEvent(new PointerEvent("pointermove"));
    times.push(await nextFrame());
  }
  return { open, times };
}

await new Rig().run(async (rig) => {
  const server = await rig.server();
  const client = rig.client(server.url);
  await client.createTable("empty");
  const piles = [];
  for (const count of SIZES) piles.push({ ...(await pile(client, count)), open: [], frame: [] });
  const browser = await launch();
  rig.defer(() => browser.close());

  const settings = { viewport: { width: 1440, height: 900 }, prepare: timeFrames };
  const tab = await Inspector.open(rig, browser, server.url, settings);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { table, visible, open, frame } of piles) {
      // A new page, so that no round runs on code that the one before has warmed.
      await tab.page.goto("about:blank");
      await tab.page.goto(`${server.url}#empty`);
      await tab.draws(0, 0);
      const result = await tab.page.evaluate(measure, { table, visible, frames: FRAMES });
      open.push(result.open);
      frame.push(...result.times);
    }
  }

  console.log(`Chromium ${browser.version()} with no GPU, 1440 × 900; medians of ${ROUNDS} rounds`);
  const [few, many] = piles;
  console.log(`visible  ${few.visible} of ${SIZES[0]} chips, and ${many.visible} of ${SIZES[1]}`);
  for (const [figure, target] of Object.entries(TARGETS)) {
    const [small, large] = piles.map((each) => median(each[figure]));
    const verdict = large / small <= target ? "met" : "MISSED";
    console.log(
      `${figure.padEnd(8)} ${small.toFixed(1)} ms and ${large.toFixed(1)} ms: ` +
        `${(large / small).toFixed(2)} times (target: at most ${target}, ${verdict})`,
    );
  }
});

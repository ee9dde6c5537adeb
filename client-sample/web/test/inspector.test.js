import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";

import { MARKUP, PHONE, playScenes } from "./browser.js";
import { collect, REPOSITORY, sign, until } from "./harness.js";

// The clay of a chip worth 5, and the X-ray's colour for covered chips.
const RED = [200, 49, 47];
const VIOLET = [50, 30, 100];

const scenes = new Map();

/** A server whose table `t` has the zone `felt` around the origin. */
async function start(rig, settings) {
  const server = await rig.server(settings);
  server.baize("create", "t");
  server.baize("zone", "set", "t", "felt", "rect", -10, -6, 20, 12);
  return server;
}

async function chipsOf(rig, server, table = "t") {
  return collect(rig.client(server.url, { token: sign("dealer") }).chips(table));
}

scenes.set(
  "a chip placed in one page appears in another and in a TCP watcher",
  async (rig, open) => {
    const server = await start(rig);
    const watcher = server.spawnBaize("watch", "t", "--format", "json");
    rig.defer(() => watcher.kill());
    let events = "";
    watcher.stdout.on("data", (text) => (events += text));
    await until(() => events.includes("caught_up"), "the watcher");

    const [one, other] = [await open(server.url), await open(`${server.url}#t`)];
    await other.draws(0, 0);
    assert.equal(await other.pixelsLike(RED), 0);
    await one.page.click("#rack [aria-label='5']");
    await one.use("place");
    await other.draws(1, 1);
    await other.shows("#zones", /felt\s+1 chip\s+5/);
    await until(() => other.pixelsLike(RED), "a red chip");
    const [line] = await until(() => /^.*"dropped".*\n/m.exec(events), "the drop");
    const { x, y, value } = JSON.parse(line);
    assert.ok(Math.hypot(x, y) < 0.1 && value === 5, line);
  },
);

scenes.set(
  "a buried chip is not drawn until its cover goes, but shows in the X-ray",
  async (rig, open) => {
    const server = await start(rig);
    server.baize("place", "t", 0, 0, 1, "--value", 5);
    const tab = await open(server.url);
    await tab.draws(1, 1);
    server.baize("place", "t", 0, 0, 2, "--value", 100);
    await tab.draws(1, 2);
    await tab.use("probe");
    await tab.shows("#probed", /chip 2\s+exposed\s+100\s+counts for felt\s+chip 1\s+covered\s+5/);

    await tab.page.click("#remove");
    await tab.page.click("#xray");
    await tab.page.mouse.move(...(await tab.spot(300, 0)));
    await until(async () => (await tab.pixelsLike(RED)) === 0, "the X-ray");
    const before = await tab.pixelsLike(VIOLET);
    await tab.page.mouse.move(...(await tab.spot()));
    await until(async () => (await tab.pixelsLike(VIOLET)) > before + 40, "the chip in the lens");
    await tab.page.click("#xray");

    await tab.use("remove");
    await tab.draws(1, 1);
    await until(() => tab.pixelsLike(RED), "the red chip");
  },
);

scenes.set("the tools, the camera, a round and the rain", async (rig, open) => {
  const server = await start(rig);
  server.baize("place", "t", 0, 0, 1);
  const tab = await open(server.url);
  await tab.page.click("#move");
  await tab.drag([0, 0], [120, 0]);
  const moved = async () => (await chipsOf(rig, server)).find(({ x }) => x > 2);
  assert.equal((await until(moved, "the move")).y, 0);

  await tab.page.mouse.move(...(await tab.spot(-200, 0)));
  await tab.page.mouse.wheel(0, -1000);
  await tab.draws(0, 1);
  await tab.page.click("#fit");
  await tab.draws(1, 1);
  await tab.drag([-300, 0], [300, 0]);
  await tab.draws(0, 1);
  await tab.page.click("#fit");

  await tab.confirm("#open");
  await tab.shows("#round", /round 2/i);
  await tab.shows("#clock", /^0:[0-3]\d$/);
  await tab.use("throw");
  await tab.draws(1, 1);
  await tab.confirm("#seal");
  await tab.shows("#clock", "Sealed");
  await tab.page.click("#pay");
  await tab.confirm("#rain");
  await tab.shows("#count", "2,001 chips");
  const { counts } = await rig.client(server.url).summary("t");
  await tab.draws(counts.exposed + counts.partial, "2,001");
});

scenes.set(
  "the page rides through a restart, and through its table's deletion",
  async (rig, open) => {
    const server = await start(rig, { store: "baize.db" });
    const tab = await open(server.url);
    await tab.use("place");
    await tab.draws(1, 1);
    await server.stop("SIGKILL");
    await tab.shows("#notice", /Disconnected.*Reconnecting/s);
    await until(() => tab.page.isDisabled("#place"), "the tools to be greyed");

    await server.start();
    server.baize("place", "t", 5, 0, 1);
    await tab.draws(2, 2);
    await tab.use("place", -150, 0);
    await tab.draws(3, 3);
    assert.equal(await tab.page.isVisible("#notice"), false);

    server.baize("delete", "t");
    await tab.shows("#notice", /No table to show/);
    await tab.page.fill("#new-name", "t");
    await tab.page.press("#new-name", "Enter");
    await tab.draws(0, 0);
  },
);

scenes.set(
  "a watcher's token can change nothing, and stays out of URLs and logs",
  async (rig, open) => {
    const server = await start(rig, { secret: true, options: ["--log-level", "debug"] });
    server.baize("place", "t", 0, 0, 1);
    const tab = await open(server.url);
    await tab.shows("#login-reason", "This server needs a token.");
    await tab.logIn("forged");
    await tab.shows("#login-reason", /^(?!This server).*token/);
    const token = sign("watcher");
    await tab.logIn(token);
    await tab.page.reload();
    await tab.shows("#status", "Watcher ann");
    await tab.draws(1, 1);

    for (const id of ["place", "throw", "move", "remove", "open", "seal", "void", "rain"]) {
      assert.ok(await tab.page.isDisabled(`#${id}`), id);
    }
    await tab.drag([0, 0], [20, 0]);
    // The server is the judge, and not the greyed button.
    await tab.page.evaluate(() =>
      document.getElementById("seal").dispatchEvent(new Event("click")),
    );
    await tab.page.click("#question-yes");
    await tab.shows("#question-problem", "Your token does not allow that.");
    const dealer = rig.client(server.url, { token: sign("dealer") });
    assert.equal((await dealer.send({ table: "t", getSummary: {} })).sequence, 3);

    assert.ok(![server.log, tab.page.url(), ...tab.urls].some((text) => text.includes(token)));
    assert.deepEqual([...new Set(tab.urls.map((url) => new URL(url).host))], [server.httpAddress]);
  },
);

scenes.set("on a phone, a player does what the table allows", async (rig, open) => {
  const server = await rig.server({ secret: true });
  server.baize("create", "t", "--layout", join(REPOSITORY, "client-sample/layouts/baccarat.json"));
  const tab = await open(server.url, PHONE);
  await tab.logIn(sign("player"));
  await tab.shows("#throw[aria-pressed=true]", "Throw");
  await tab.page.touchscreen.tap(...(await tab.spot(60, 30)));
  await tab.shows("#zones", /^banker\s+1 chip\s+25/);
  await tab.shows("#owners", /^ann/);
  assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  server.baize("seal", "t");
  await until(() => tab.page.isDisabled("#throw"), "the seal");
});

scenes.set(
  "users' text stays text, and the policy stops what is not the page's",
  async (rig, open) => {
    const server = await start(rig);
    const text = MARKUP;
    const shown = /<img src=x onerror=alert\(1\)>/;
    server.baize("zone", "set", "t", text, "circle", 0, 0, 3, "--priority", 1);
    server.baize("place", "t", 0, 0, 1, "--owner", text, "--tag", text);
    const tab = await open(server.url);
    await tab.use("probe");
    for (const selector of ["#owners", "#zones", "#probed", "#tip"])
      await tab.shows(selector, shown);
    server.baize("seal", "t", "--note", text);
    await until(async () => (await tab.page.textContent("#note")) === text, "the note");
    assert.equal(await tab.page.locator("img").count(), 1);

    await assert.rejects(
      tab.page.evaluate(() => (document.body.innerHTML = "<b>")),
      /TrustedHTML/,
    );
    assert.deepEqual(tab.faults, []);
    const other = await rig.server({ options: ["--allowed-origins", server.url] });
    assert.equal(await connects(tab.page, other), false);
    await until(() => tab.faults.length > 0, "the policy's report");
    assert.match(tab.faults.splice(0).join(), /connect-src/);
  },
);

scenes.set("with no secret, a foreign page connects only if it is allowed", async (rig, open) => {
  const site = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  rig.defer(() => site.close());
  await once(site, "listening");
  const origin = `http://127.0.0.1:${site.address().port}`;
  const { page } = await open(origin);
  const allowing = await rig.server({ options: ["--allowed-origins", origin] });
  assert.equal(await connects(page, await rig.server()), false);
  assert.equal(await connects(page, allowing), true);
});

function connects(page, { httpAddress }) {
  const attempt = (url) =>
    new Promise((resolve) => {
      const socket = new WebSocket(url);
      socket.onopen = () => resolve(true);
      socket.onerror = () => resolve(false);
    });
  return page.evaluate(attempt, `ws://${httpAddress}/ws`);
}

playScenes("the inspector", scenes);

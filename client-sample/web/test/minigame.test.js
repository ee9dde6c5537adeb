// The mini-game build against a real server, after Babel's loose transforms.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import WebSocket from "ws";

import { manualProgram, scenario, until } from "./harness.js";
import { MinigameHost } from "./minigame-host.js";

const CHIP = { x: 0, y: 0, radius: 1, value: 5 };

async function start(rig) {
  const server = await rig.server();
  server.baize("create", "lobby");
  return { server, host: new MinigameHost(rig) };
}

const allClosed = (host) => until(() => host.tasks.size === 0, "the sockets to close");

scenario("the manual's mini-game runs", async (rig) => {
  const { server, host } = await start(rig);
  host.run(manualProgram("Mini-games and Cocos", server));
  await until(() => host.printed.length > 0, "the game's output");
  await allClosed(host);
  assert.deepEqual(host.printed, ["draw chip 1 of 小明"]);
});

scenario("text, large numbers, large messages, lists and errors all work", async (rig) => {
  const { server, host } = await start(rig);
  const { play } = host.run(`
    import { BaizeError, Code, decodeText, Filter } from "./baize.js";

    export async function play(client) {
      const seen = { owners: new Set(), listed: 0 };
      const watch = client.watch("lobby", { includeCovered: true });
      watch.on("update", ({ note }) => (seen.note = decodeText(note)));
      await watch.ready();
      const drops = Array.from({ length: 3000 }, (_, x) => (
        { at: { x, y: 0 }, radius: 0.1, value: 2 ** 40, owner: "🀄 é" }
      ));
      const { sequence } = await client.change("lobby", { drops }, { note: "开 🎲" });
      seen.value = (await watch.ready(sequence)).counts.value;
      for await (const { owner } of client.chips("lobby", { pageSize: 1000 })) {
        seen.owners.add(owner);
        seen.listed++;
      }
      const error = await client.seal("missing").catch((error) => error);
      seen.refusal = error instanceof BaizeError && Code[error.code];
      seen.tag = Filter.decode(Filter.encode({ tag: "红" }).finish()).tag;
      return seen;
    }`);
  assert.deepEqual(structuredClone(await play(await host.client(server.url))), {
    owners: new Set(["🀄 é"]),
    listed: 3000,
    note: "开 🎲",
    value: 3000 * 2 ** 40,
    refusal: "TABLE_NOT_FOUND",
    tag: "红",
  });
});

scenario("polygons, house rules and allowances work", async (rig) => {
  const { server, host } = await start(rig);
  const { play } = host.run(`
    export async function play(client) {
      const points = [{ x: 0, y: 0 }, { x: 20, y: 0 }, { x: 0, y: 20 }];
      const zones = [{ name: "龙", shape: { polygon: { rings: [{ points }] } }, max: 100 }];
      await client.replaceSettings("lobby", { settings: { allowances: true }, zones });
      const conditions = { round: 1 };
      await client.grantAllowances("lobby", [{ owner: "ann", value: 500 }], { conditions });
      const chip = { zone: "龙", radius: 1, value: 60, owner: "ann" };
      const { change } = await client.throw("lobby", chip, { reportStakes: true });
      const { zone, limit, room } = await client.throw("lobby", chip).catch((error) => error);
      const { value } = await client.getAllowance("lobby", "ann");
      return [change.stakes[0].value, zone, limit, room, value];
    }`);
  const seen = await play(await host.client(server.url));
  assert.deepEqual(structuredClone(seen), [60, "龙", 100, 40, 500]);
});

scenario("results and records work, with their negative numbers", async (rig) => {
  const { server, host } = await start(rig);
  const { play } = host.run(`
    export async function play(client) {
      await client.createTable("kept", { settings: { recordDays: 1 } });
      await client.place("kept", { x: 0, y: 0, radius: 1, value: 5000000000 });
      await client.seal("kept");
      await client.announce("kept", "龙", { conditions: { round: 1 } });
      await client.remove("kept", { all: true });
      const seen = [];
      for await (const { result } of client.rounds("kept")) seen.push(result);
      for await (const { value } of client.bets("kept")) seen.push(value);
      return seen;
    }`);
  const seen = await play(await host.client(server.url));
  assert.deepEqual(structuredClone(seen), ["龙", 5e9, -5e9]);
});

scenario("two devices whose Math.random agrees still have their own keys", async (rig) => {
  const { server, host } = await start(rig);
  const ids = [];
  for (const device of [host, new MinigameHost(rig)]) {
    ids.push((await (await device.client(server.url)).place("lobby", CHIP)).change.firstId);
  }
  assert.deepEqual(ids, [1, 2]);

  const stingy = { ...host.library.wechatHost(), randomBytes: () => new Uint8Array(4) };
  await assert.rejects(host.client(server.url, {}, stingy), /randomBytes must give/);
});

scenario("serverTime keeps pace with WeChat's timer, and ignores the date", async (rig) => {
  const { server, host } = await start(rig);
  const client = await host.client(server.url);
  await client.summary("lobby");
  host.run("const { now } = Date; Date.now = () => now() + 3600000;");
  const [serverTime, trueTime] = [client.serverTime(), Date.now()];
  await sleep(200);
  const passed = client.serverTime() - serverTime;
  assert.ok(passed > 100 && Math.abs(serverTime + passed - trueTime) < 20_000, `${passed} ms`);
});

scenario("a socket that is given up while it connects is closed when it opens", async (rig) => {
  const { server, host } = await start(rig);
  let open;
  host.openings = new Promise((resolve) => (open = resolve));
  const client = await host.client(server.url, { connectTimeout: 50_000 });
  const [task] = await until(() => host.tasks.size > 0 && host.tasks, "a socket");
  client.close();
  assert.equal(task.timeout, 50_000);
  open();
  await allClosed(host);
});

scenario("sockets that fail are closed, and the client carries on with new ones", async (rig) => {
  const { server, host } = await start(rig);
  const client = await host.client(server.url, { longestPause: 50 });
  const watch = client.watch("lobby");
  await watch.ready();
  // There are more failures of each kind than the host has sockets.
  for (let count = 0; count < 6; count++) {
    [...host.tasks].at(-1).fail("the network changed");
    await client.place("lobby", CHIP);
    host.failingSends = 1;
    await client.place("lobby", CHIP);
  }
  assert.equal((await watch.ready(13)).counts.value, 60);
  await until(() => host.tasks.size === 1, "the failed sockets to close");
  client.close();
  await allClosed(host);
});

scenario("a client that finds no free socket says so, and waits for one", async (rig) => {
  const { server, host } = await start(rig);
  const others = await Promise.all(Array.from({ length: 5 }, () => host.client(server.url)));
  await Promise.all(others.map((other) => other.summary("lobby")));
  const client = await host.client(server.url);
  const reason = await new Promise((resolve) => client.on("nodeLost", (_, why) => resolve(why)));
  assert.match(reason.message, /exceed max task count/);
  others[0].close();
  assert.equal((await client.place("lobby", CHIP)).sequence, 2);
});

scenario("a WebSocket with handlers alone serves both builds", async (rig) => {
  const { server, host } = await start(rig);
  const closings = [];
  const openSocket = (url) => {
    const real = new WebSocket(url);
    const socket = {
      send(data) {
        assert.equal(Object.prototype.toString.call(data), "[object ArrayBuffer]");
        real.send(Buffer.from(data));
      },
      close: () => real.close(),
    };
    real.binaryType = "arraybuffer";
    for (const name of ["onopen", "onmessage", "onerror", "onclose"]) {
      real[name] = (event) => socket[name](event);
    }
    closings.push(once(real, "close"));
    return socket;
  };
  const cocos = { openSocket, randomBytes, steadyNow: () => performance.now() };
  const clients = [
    rig.client(server.url, { openSocket }),
    await host.client(server.url, {}, cocos),
  ];
  for (const [index, client] of clients.entries()) {
    assert.equal((await client.place("lobby", CHIP)).change.firstId, index + 1);
    client.close();
  }
  assert.equal((await Promise.all(closings)).length, 2);
});

// Usage: node hall_clients.js HOST:PORT RATE SECONDS
// The dropping client and the timed watchers of the hall. It obeys the same lines as
// ../drivers/hall_clients.cpp.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, getStateCallbacks } from "colyseus.js";

import { ANSWER, DROP } from "./messages.js";

/** @typedef {import("colyseus.js").Room} Room */

const DRAIN_MILLISECONDS = 10_000;

const client = new Client(`ws://${process.argv[2]}`);
const rate = Number(process.argv[3]);
const total = Math.ceil(rate * Number(process.argv[4]));

/** @type {Room[]} */
const watchers = [];
/** @type {number[]} */
let latencies = [];
let accepted = 0;

async function watch() {
  const room = await client.joinOrCreate("hall");
  await new Promise((resolve) => room.onStateChange.once(resolve));
  room.onMessage(ANSWER, () => ++accepted);
  getStateCallbacks(room)(room.state).chips.onAdd((/** @type {{due: number}} */ chip) => {
    latencies.push(performance.now() - chip.due / 1000);
  });
  watchers.push(room);
  return {};
}

// The first watcher drops the chips, since every client of a room is sent its state.
async function run() {
  latencies = [];
  accepted = 0;
  const start = performance.now();
  for (let sent = 0; sent < total; ++sent) {
    const due = start + (1000 * sent) / rate;
    while (performance.now() < due) await sleep(1);
    /** @type {import("./messages.js").Drop} */
    const drop = [20 * Math.random(), 20 * Math.random(), 1, 25, "player-0", Math.round(1000 * due)];
    watchers[0].send(DROP, drop);
  }
  const deadline = performance.now() + DRAIN_MILLISECONDS;
  const done = () => accepted === total && latencies.length === total * watchers.length;
  while (!done() && performance.now() < deadline) await sleep(5);

  latencies.sort((a, b) => a - b);
  const percentile = (/** @type {number} */ share) =>
    latencies[Math.ceil(share * latencies.length) - 1];
  return { accepted, updates: latencies.length, p50: percentile(0.5), p99: percentile(0.99) };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await (line === "watch" ? watch() : run())));
}
process.exit(0);

import { Client } from "baize-client";

const client = new Client("ws://127.0.0.1:7341", { strict: true });
await client.createTable("lobby", {
  zones: [{ name: "banker", shape: { rect: { x: 0, y: 0, width: 10, height: 5 } } }],
});

const watch = client.watch("lobby");
watch.on("update", (update) => {
  for (const { id, by } of update.covered) console.log(`chip ${by} buries chip ${id}`);
});

await client.place("lobby", { x: 2, y: 2, radius: 0.5, value: 5, owner: "ann" });
const bet = await client.place("lobby", { x: 2, y: 2, radius: 1, value: 50, owner: "bob" });

const mirror = await watch.ready(bet.sequence);
for (const chip of mirror.chips) console.log(`draw chip ${chip.id} at ${chip.x}, ${chip.y}`);
client.close();

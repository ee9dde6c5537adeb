// The Colyseus side of the lobby and hall benchmarks. It prints its address once it listens.

import { createServer } from "node:http";

import { Room, Server } from "@colyseus/core";
import { Encoder, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { ANSWER, DROP } from "./messages.js";

/** @typedef {import("./messages.js").Drop} Drop */

// Large enough that no patch has to be encoded twice.
Encoder.BUFFER_SIZE = 4 * 1024 * 1024;

// It has no state to synchronise: it stores the chip, and answers with the count so far.
class Lobby extends Room {
  onCreate() {
    /** @type {Drop[]} */
    const chips = [];
    this.onMessage(DROP, (client, /** @type {Drop} */ drop) => {
      client.send(ANSWER, chips.push(drop));
    });
  }
}

const Chip = schema({
  x: "float32",
  y: "float32",
  radius: "float32",
  value: "uint32",
  owner: "string",
  due: "uint32",
});
const Table = schema({ chips: [Chip] });

// Its chips reach every client in patches, at the default rate.
class Hall extends Room {
  onCreate() {
    const table = new Table();
    this.state = table;
    this.onMessage(DROP, (client, /** @type {Drop} */ [x, y, radius, value, owner, due]) => {
      client.send(ANSWER, table.chips.push(new Chip({ x, y, radius, value, owner, due })));
    });
  }
}

const http = createServer();
// No pings, which the watchers that only drain their sockets would not answer.
const transport = new WebSocketTransport({ server: http, pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("lobby", Lobby);
server.define("hall", Hall);
await server.listen(0, "127.0.0.1");
const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
console.log(`listening on 127.0.0.1:${port}`);

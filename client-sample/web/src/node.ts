// The package as Node loads it. Node 18 has neither WebSocket nor crypto among its globals.

import { randomInt } from "node:crypto";
import WebSocket from "ws";

import { Client as BrowserClient } from "./client.js";
import type { Host } from "./driver.js";

export * from "./index.js";

export class Client extends BrowserClient {
  /** @internal */
  protected static override host: Host = {
    openSocket: (url) => new WebSocket(url, { perMessageDeflate: false }),
    randomWord: () => randomInt(2 ** 32),
  };
}

// Runs baize-server and baize from the folder that BAIZE_BIN names, or else from build/bin.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Client } from "baize-client";

export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
// Milliseconds after which a test calls something hung. It is generous, as sanitizers are slow.
export const PATIENCE = 60_000;

const SECRET = "the house always wins, in the long run";
// Without the developer's own settings for Baize.
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("BAIZE_")),
);

function program(name) {
  return resolve(process.env.BAIZE_BIN ?? join(REPOSITORY, "build/bin"), name);
}

/** Returns the first true result of `condition`. */
export async function until(condition, what) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(10)) {
    const result = await condition();
    if (result) return result;
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
  }
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export function median(values) {
  return [...values].sort((one, other) => one - other)[values.length >> 1];
}

/** Returns a source of whole numbers below its argument. */
export function seeded(state) {
  return (below) => (state = (state * 48271) % 0x7fffffff) % below;
}

/** A shape whose rings are each written as x, y, x, y and so on. */
export function polygon(...rings) {
  const pointsOf = (ring) =>
    Array.from({ length: ring.length / 2 }, (_, at) => ({ x: ring[2 * at], y: ring[2 * at + 1] }));
  return { polygon: { rings: rings.map((ring) => ({ points: pointsOf(ring) })) } };
}

/** The ring of a rect, for `polygon`. */
export function ringOf(left, top, right, bottom) {
  return [left, top, right, top, right, bottom, left, bottom];
}

export function sign(role, { subject = "ann", tables = ["*"], seconds = 3600 } = {}) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const claims = { sub: subject, role, tables, exp: Math.ceil(Date.now() / 1000 + seconds) };
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode(claims)}`;
  return `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}`;
}

/** A baize-server process. It takes free ports at first, and keeps them through restarts. */
class Server {
  address = "127.0.0.1:0";
  httpAddress = "127.0.0.1:0";
  log = "";

  constructor(folder, options) {
    this.folder = folder;
    this.options = options;
  }

  get url() {
    return `http://${this.httpAddress}/`;
  }

  async start() {
    const words = ["--listen", this.address, "--http", this.httpAddress, ...this.options];
    this.process = spawn(program("baize-server"), words, { cwd: this.folder, env: ENVIRONMENT });
    this.closed = once(this.process, "close");
    this.log = "";
    this.process.stderr.on("data", (text) => (this.log += text));
    [, this.address] = await until(() => {
      assert.equal(this.process.exitCode, null, this.log);
      return /listening on (\S+:\d+)\D/.exec(this.log);
    }, "the server to listen");
    [, this.httpAddress] = /http on (\S+:\d+)/.exec(this.log);
  }

  /** Fails if the server has crashed, or stops badly. */
  async stop(signal = "SIGTERM") {
    if (!this.process) return;
    this.process.kill(signal);
    this.process.kill("SIGCONT");
    this.process = undefined;
    const [status, cause] = await this.closed;
    assert.equal(cause ?? status, signal === "SIGTERM" ? 0 : signal, this.log);
  }

  /** Runs the baize command, as the dealer, and returns its output. */
  baize(...words) {
    return execFileSync(program("baize"), words.map(String), this.#settings());
  }

  spawnBaize(...words) {
    return spawn(program("baize"), words, this.#settings());
  }

  #settings() {
    const env = { ...ENVIRONMENT, BAIZE_SERVER: this.address, BAIZE_TOKEN: sign("dealer") };
    return { cwd: this.folder, env, encoding: "utf8", maxBuffer: Infinity };
  }
}

/** Makes what a test needs, and takes it all away afterwards. */
export class Rig {
  #cleanups = [];

  defer(cleanup) {
    this.#cleanups.unshift(cleanup);
  }

  folder() {
    const folder = mkdtempSync(join(tmpdir(), "baize-web-"));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  async server({ store = "memory", secret = false, options = [] } = {}) {
    const folder = this.folder();
    writeFileSync(join(folder, "secret"), SECRET, { mode: 0o600 });
    const access = secret ? ["--secret-file", "secret"] : [];
    const server = new Server(folder, ["--store", store, ...access, ...options.map(String)]);
    this.defer(() => server.stop());
    await server.start();
    return server;
  }

  client(urls, options) {
    const client = new Client(urls, { requestTimeout: PATIENCE, ...options });
    this.defer(() => client.close());
    return client;
  }

  async run(body) {
    const errors = [];
    const note = (error) => errors.push(error);
    await body(this).catch(note);
    for (const cleanup of this.#cleanups) await Promise.resolve().then(cleanup).catch(note);
    if (errors.length > 0) throw errors[0];
  }
}

export function scenario(name, body) {
  test(name, { timeout: 3 * PATIENCE }, () => new Rig().run(body));
}

/** The first program under this heading of the manual, pointed at the server. */
export function manualProgram(heading, server) {
  const manual = readFileSync(join(REPOSITORY, "docs/web.md"), "utf8");
  const [, program] = new RegExp(`## ${heading}\n.*?\`\`\`js\n(.*?)\`\`\``, "s").exec(manual);
  return program.replace("127.0.0.1:7341", server.httpAddress);
}

export async function sequenceOf(client, table) {
  return (await client.send({ table, getSummary: {} })).sequence;
}

/** The mirror holds just what the server's queries give. */
export async function expectAgreement(client, table, mirror, states = []) {
  const { counts, zones, totals, round, settings, checksum } = await client.summary(table);
  assert.deepEqual(mirror.chips, await collect(client.chips(table, { states })));
  assert.deepEqual(mirror.zones, new Map(zones.map((zone) => [zone.number, zone])));
  assert.deepEqual(mirror.totals, new Map(totals.map((total) => [total.zone, total])));
  assert.deepEqual(
    [mirror.counts, mirror.round, mirror.settings, mirror.cursor.checksum, mirror.mismatches],
    [counts, round, settings, checksum, 0],
  );
}

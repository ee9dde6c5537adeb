// Plays the scripts of tests/cases/client against a Session. The README there defines them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inspect } from "node:util";

import { Code, Contact, Feature, Settles, State } from "baize-client";

import { REPOSITORY } from "./harness.js";
import { Script } from "./script.js";

const FOLDER = join(REPOSITORY, "tests/cases/client");
const ENUMS = { CODE: Code, CONTACT: Contact, FEATURE: Feature, SETTLES: Settles, STATE: State };
const FEATURES = [Feature.TIMED_KEYS, Feature.POLYGONS, Feature.HOUSE_RULES, Feature.RECORDS];
const LIMITS = {
  requestBytes: 1000,
  frameBytes: 100_000,
  requestsInFlight: 100,
  keyMilliseconds: 900_000,
};

/** Reads the enums of protobuf's JSON, and the base64 of a pack's notes. */
function fromJson(field, value) {
  if (field === "notes") return Buffer.from(value, "base64");
  const [, type, name] = /^(CODE|CONTACT|FEATURE|SETTLES|STATE)_(\w+)$/.exec(value) ?? [];
  return type && typeof value === "string" ? ENUMS[type][name] : value;
}

/** A copy that, like protobuf's JSON, has bytes in base64 and leaves out empty lists and texts. */
function toJson(message) {
  const text = JSON.stringify(message, (field, value) => {
    // A round's result is optional, so an empty one differs from none.
    if (value?.length === 0 && field !== "result") return undefined;
    return value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value;
  });
  return JSON.parse(text);
}

function show(found) {
  return `found ${inspect(found, { depth: 5 }).replace(/ *\w+: undefined,?\n/g, "")}`;
}

/** Matches messages against patterns, and keeps the values of their variables. */
class Matcher {
  variables = new Map();

  matches(value, pattern) {
    if (pattern === null) return value === undefined;
    if (typeof pattern === "object") {
      if (value === undefined || value.length !== pattern.length) return false;
      return Object.keys(pattern).every((name) => this.matches(value[name], pattern[name]));
    }
    if (!String(pattern).startsWith("$")) return value === pattern;
    if (this.variables.has(pattern)) return this.variables.get(pattern) === value;
    const isFresh = value && ![...this.variables.values()].includes(value);
    this.variables.set(pattern, value);
    return isFresh;
  }
}

class Runner {
  matcher = new Matcher();
  calls = new Map();
  requests = new Map();
  watches = new Map();
  outcomes = {};
  errors = new Map();
  reports = [];
  reportedUpdates = [];

  constructor({ seeds = ["a"], options = {} }) {
    // Script's default, which is never to ping, gives way to the library's.
    const given = { pingInterval: undefined };
    for (const [name, value] of Object.entries(options)) given[name] = value ?? Infinity;
    this.token = options.freshToken;
    if (this.token) given.freshToken = () => this.token;
    const addresses = seeds.map((node) => `${node}:1`);
    this.script = new Script(addresses, given);
    this.session = this.script.session;
  }

  /** A line's first field names the method that plays it. */
  async play(line) {
    await this.script.wait(0);
    this.line = line;
    const [[kind, value]] = Object.entries(line);
    await this[kind](value);
    await this.script.wait(0);
  }

  get connection() {
    const url = `ws://${this.line.node ?? "a"}:1/ws`;
    const found = this.script.connections.find((one) => one.isOpen && one.url === url);
    assert.ok(found, `there is no connection to ${url}`);
    return found;
  }

  call(label, request = this.line.with) {
    this.calls.set(label, request);
    this.session.send(request).then(
      () => (this.outcomes[label] = "accepted"),
      (error) => {
        const { outcome, code } = error;
        this.errors.set(label, error);
        this.outcomes[label] = outcome === "unknown" ? outcome : `${outcome} CODE_${Code[code]}`;
      },
    );
  }

  bet(tag) {
    this.call(tag, { table: "t", change: { drops: [{ tag }] }, ...this.line.with });
  }

  watch(table) {
    const watch = this.session.watch(table);
    this.watches.set(table, watch);
    for (const event of ["snapshot", "update", "caughtUp"]) {
      watch.on(event, () => this.reports.push(`${event} ${watch.mirror.sequence}`));
    }
    watch.on("update", (update) => this.reportedUpdates.push(toJson(update)));
    watch.on("ended", ({ code }) => {
      if (code !== Code.UNSPECIFIED) this.reports.push(`ended CODE_${Code[code]}`);
    });
  }

  unwatch = (table) => this.watches.get(table).stop();
  setToken = (token) => this.session.setToken(token);
  freshToken = (token) => (this.token = token);
  close = () => this.session.close();
  wait = (milliseconds) => this.script.wait(milliseconds);

  async open(hello) {
    this.connection.events.opened();
    await this.script.wait(0);
    this.sent([{ label: "hello", hello }]);
  }

  welcome({ limits, ...fields }) {
    const usual = { version: 1, time: 5e6 + this.script.time, features: FEATURES };
    const welcome = { ...usual, ...fields, limits: { ...LIMITS, ...limits } };
    return this.reply("hello", { welcome });
  }

  async connect(fields) {
    await this.open({});
    await this.welcome(fields);
  }

  reply(label, fields = this.line.with) {
    return this.connection.reply(this.requests.get(label), fields);
  }

  redirect(label) {
    const address = `${this.line.to}:1`;
    const owner = { address, httpAddress: address };
    return this.reply(label, { refusal: { code: Code.MOVED, retryable: true, owner } });
  }

  refuse = (label) => this.reply(label, { refusal: this.line.with });
  say = (message) => this.connection.say(message);
  sayBytes = (bytes) => this.connection.events.received(Uint8Array.from(bytes));
  cut = () => this.connection.cut();

  sent(entries) {
    const found = this.connection.take().sort((one, other) => one.table.localeCompare(other.table));
    const shown = show(found);
    assert.equal(found.length, entries.length, shown);
    for (const [index, entry] of entries.entries()) {
      const { label, ...pattern } = typeof entry === "string" ? { label: entry } : entry;
      for (const wanted of [pattern, this.calls.get(label) ?? {}]) {
        assert.ok(this.matcher.matches(found[index], wanted), shown);
      }
      this.requests.set(label, found[index]);
    }
  }

  ended(outcomes) {
    assert.deepEqual(this.outcomes, outcomes);
    this.outcomes = {};
  }

  refusal(label) {
    this.expectMatch(this.errors.get(label).refusal);
  }

  mirror(table) {
    const { settings, round, zones, totals, chips } = this.watches.get(table).mirror;
    const byNumber = (map) => [...map.keys()].sort((a, b) => a - b).map((key) => map.get(key));
    this.expectMatch({ settings, round, zones: byNumber(zones), totals: byNumber(totals), chips });
  }

  updates(patterns) {
    this.expectMatch(this.reportedUpdates.splice(0), patterns);
  }

  expectMatch(found, pattern = this.line.with) {
    assert.ok(this.matcher.matches(found, pattern), show(found));
  }

  events = (events) => assert.deepEqual(this.reports.splice(0), events);
  state = (state) => assert.equal(this.session.state, state);

  connections(nodes) {
    const open = this.script.connections.filter(({ isOpen }) => isOpen);
    assert.deepEqual(open.map(({ url }) => new URL(url).hostname).sort(), nodes);
  }
}

const scripts = readdirSync(FOLDER)
  .filter((file) => file.endsWith(".jsonl"))
  .flatMap((file) => readFileSync(join(FOLDER, file), "utf8").trim().split("\n\n"))
  .map((text) => text.split("\n"));

for (const [first, ...lines] of scripts) {
  const settings = JSON.parse(first);
  test(`${settings.rule}: ${settings.script}`, async () => {
    const runner = new Runner(settings);
    for (const [index, line] of lines.entries()) {
      await runner.play(JSON.parse(line, fromJson)).catch((error) => {
        assert.fail(`step ${index + 1}: ${line}\n${error.message}`);
      });
    }
  });
}

test("the scripts check the rules of the manual, and all of them", () => {
  const page = readFileSync(join(REPOSITORY, "docs/protocol.md"), "utf8");
  const rules = Array.from(page.matchAll(/^\| ([A-Z]\d+) \|/gm), ([, rule]) => rule);
  assert.ok(rules.length > 0);
  assert.deepEqual(new Set(scripts.map(([first]) => JSON.parse(first).rule)), new Set(rules));
});

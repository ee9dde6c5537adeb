// Uses the npm package's classes, options and events, and prints what comes of it. Each release
// keeps a copy, which must compile and print the same with every later package.

import {
  type AllowanceGrant,
  type AnnounceOptions,
  BaizeError,
  type BetsQuery,
  type ChangeOptions,
  type ChangeReply,
  Client,
  type ClientOptions,
  Code,
  type CommandOptions,
  type ConnectionState,
  Contact,
  decodeText,
  describe,
  Feature,
  type GrantOptions,
  Mirror,
  type NewChip,
  type NewLayout,
  type Outcome,
  type Platform,
  type Polygon,
  Refusal,
  Request,
  Role,
  type RoundAllowance,
  type RoundsQuery,
  Session,
  Settles,
  SnapshotPart,
  type Socket,
  State,
  type TotalsQuery,
  Update,
  type Watch,
} from "baize-client";
import { createClient, wechatHost } from "baize-client/minigame";

const print = (...values: unknown[]) => console.log(values.join(" "));

function printMirror(mirror: Mirror) {
  const { valid, includesCovered, mismatches, sequence, counts, round, settings } = mirror;
  print("mirror", valid, includesCovered, mismatches, sequence, counts.value, round.number);
  print(mirror.cursor.epoch === mirror.epoch, mirror.zones.size, mirror.totals.get(1)?.value);
  print(settings.players?.mayPlace, mirror.find(1)?.owner);
  for (const { id, x, y, radius, value, tag, state } of mirror.chips) {
    print("chip", id, x, y, radius, value, tag, State[state]);
  }
}

function useMessages() {
  const bytes: Uint8Array = Request.encode(Request.fromPartial({ table: "t", seal: {} })).finish();
  print("request", bytes.length, Request.decode(bytes).table);
  print("text", decodeText(new Uint8Array([0xc3, 0xa9])));
  print("refusal", describe(Refusal.create({ message: "is wrong", field: "table" })));

  const mirror = new Mirror(true);
  const part = SnapshotPart.create({ epoch: 1, sequence: 1, summary: {} });
  print(mirror.applySnapshot(part));
  mirror.discardParts();
  print(mirror.applySnapshot({ ...part, last: true }));
  print(mirror.applyCaughtUp({ table: "t", epoch: 1, sequence: 1 }));
  print(mirror.applyUpdate(Update.create({ sequence: 3 })));
}

// Nothing here touches the network: the program plays the part of the platform.
function useSession() {
  let opened = () => {};
  const platform: Platform = {
    now: () => 0,
    random: () => 0.5,
    wake: () => {},
    dial(url, events) {
      print("dial", url);
      opened = () => events.opened();
      return { send: (bytes) => print("sent", bytes.length > 0), close: () => print("hung up") };
    },
  };
  const session = new Session(["ws://node.invalid:7341"], { token: "unused" }, platform);
  session.advance();
  opened();
  const next: number = session.advance();
  print("session", session.state, next > 0);
  session.close();
}

async function useCommands(client: Client) {
  const chip: NewChip = { radius: 1, value: 5, owner: "ann", tag: "red" };
  const options: CommandOptions = { key: "bet", conditions: { round: 1, open: true }, note: "hi" };
  for (let attempt = 0; attempt < 2; attempt++) {
    const bet: ChangeReply = await client.place("tour", { x: 2, y: 2, ...chip }, options);
    print("place", bet.change.firstId, bet.sequence, bet.repeatedKey);
  }
  await client.throw("tour", { zone: "pot", ...chip }, { note: new Uint8Array([1]) });
  await client.change("tour", {
    drops: [
      { at: { x: 2, y: 2 }, radius: 2 },
      { zone: "pot", ...chip },
    ],
  });
  await client.move("tour", 2, { x: 4, y: 2 });
  print("remove", (await client.remove("tour", { ids: [4] })).change.removedValue);
  await client.setZones("tour", [{ name: "side", shape: { circle: { x: 9, y: 9, radius: 1 } } }]);
  await client.removeZones("tour", ["pot"]);
  print("seal", (await client.seal("tour")).round);
  try {
    const firstSent = Math.floor(client.serverTime()) - 100;
    const late: CommandOptions = { key: "late", firstSent, conditions: { round: 1, open: true } };
    await client.place("tour", { x: 0, y: 0, radius: 1 }, late);
  } catch (error) {
    if (!(error instanceof BaizeError)) throw error;
    const outcome: Outcome = error.outcome;
    print(error.name, outcome, Code[error.code], error.refusal.field);
    print(Settles[error.refusal.settles]);
  }
  return client.openRound("tour", { clear: false, milliseconds: 3_600_000 });
}

async function useQueries(client: Client) {
  const summary = await client.summary("tour");
  print("summary", summary.counts?.covered, summary.sequence, summary.epoch > 0);
  for await (const { name, sequence } of client.tables()) {
    if (name === "tour") print("table", sequence);
  }
  const query = { filter: { owner: "ann" }, states: [State.COVERED, State.EXPOSED], pageSize: 1 };
  for await (const { id } of client.chips("tour", query)) print("listed", id);
  for await (const { id } of client.hit("tour", { circle: { x: 2, y: 2 } })) print("hit", id);
  for await (const { zone, owner, value } of client.totals("tour", 1)) print(zone, owner, value);
  print("pong", (await client.send({ ping: {} })).pong !== undefined, client.serverTime() > 0);
}

async function useHouseRules(client: Client) {
  const points = [
    { x: 0, y: 0 },
    { x: 20, y: 0 },
    { x: 0, y: 20 },
  ];
  const polygon: Polygon = { rings: [{ points }] };
  const layout: NewLayout = {
    settings: { bounds: { polygon }, max: 500, maxTotal: 900, allowances: true },
    zones: [{ name: "wedge", shape: { polygon }, min: 5, max: 50, maxTotal: 90, group: "side" }],
  };
  await client.createTable("rules");
  const watch = client.watch("rules");
  await watch.ready();
  const mirror = await watch.ready((await client.replaceSettings("rules", layout)).sequence);
  print("replaced", mirror.settings.max, mirror.zones.get(1)?.center !== undefined);
  watch.stop();

  const { round } = await client.openRound("rules", { grants: [{ owner: "ann", value: 40 }] });
  const grant: AllowanceGrant = { owner: "ann", value: 100, expected: 40 };
  const inRound: GrantOptions = { conditions: { round } };
  const { change } = await client.grantAllowances("rules", [grant], inRound);
  print("granted", change.earlierAllowances[0]?.value);

  const chip = { zone: "wedge", radius: 1, value: 30, owner: "ann" };
  const options: ChangeOptions = { reportStakes: true };
  const { stakes, tableStakes } = (await client.throw("rules", chip, options)).change;
  print("stakes", stakes[0]?.zone, stakes[0]?.value, tableStakes[0]?.value);
  await client.throw("rules", chip).catch((error: unknown) => {
    if (!(error instanceof BaizeError)) throw error;
    print(Code[error.code], error.zone, error.limit, error.room);
  });

  const allowance: RoundAllowance = await client.getAllowance("rules", "ann");
  print("allowance", allowance.value, allowance.stake, allowance.round);
  const query: TotalsQuery = { zone: "wedge", owner: "ann" };
  for await (const { value } of client.totals("rules", query)) print("total", value);
  for await (const { id } of client.hit("rules", { polygon })) print("hit", id);
  await client.deleteTable("rules");
}

async function useRecords(client: Client) {
  const { epoch } = await client.createTable("kept", { settings: { recordDays: 30 } });
  await client.place("kept", { x: 0, y: 0, radius: 1, value: 5, owner: "ann" }, { key: "kept" });
  await client.seal("kept");
  const inRound: AnnounceOptions = { conditions: { round: 1 } };
  await client.announce("kept", "dragon", inRound);
  await client.voidRound("kept", inRound).catch((error: unknown) => {
    if (!(error instanceof BaizeError)) throw error;
    print(Code[error.code], error.announced?.result);
  });
  const { change } = await client.openRound("kept", { milliseconds: 3_600_000 });
  print("deadline", change.deadline > 0);
  await client.deleteTable("kept");

  const rounds: RoundsQuery = { allEpochs: true };
  for await (const { number, result, voided } of client.rounds("kept", rounds)) {
    print("round", number, result, voided);
  }
  const bets: BetsQuery = { round: 1, epoch, owner: "ann", key: "kept" };
  for await (const { sequence, value } of client.bets("kept", bets)) print("bet", sequence, value);
  for await (const { value } of client.totals("kept", { round: 1, epoch })) print("total", value);
}

async function useClient() {
  const options: ClientOptions = {
    token: "unused",
    freshToken: () => Promise.resolve("ignored"),
    retryFirstConnection: false,
    requestTimeout: Infinity,
    connectTimeout: 60_000,
    pingInterval: 60_000,
    pingTimeout: 60_000,
    failoverTimeout: 60_000,
    strict: true,
    shortestPause: 10,
    longestPause: 1_000,
  };
  const client = new Client(["ws://127.0.0.1:7341"], options);
  const stopListening = client.on("connection", (state: ConnectionState) => {
    if (state === "connected") print(state);
  });
  client.on("nodeLost", (url, reason) => print("lost", url, reason.message));
  await client.createTable("tour", {
    zones: [
      { name: "banker", shape: { rect: { x: 0, y: 0, width: 10, height: 5 } }, budget: 9 },
      { name: "pot", shape: { circle: { x: 20, radius: 3 } }, accepts: Contact.TOUCH, stack: true },
    ],
    settings: { players: { mayPlace: true } },
  });
  client.setToken("ignored");
  print("role", Role[client.welcome?.role ?? Role.UNSPECIFIED]);
  print("timed keys", client.welcome?.features.includes(Feature.TIMED_KEYS));

  const watch: Watch = client.watch("tour", { includeCovered: true });
  const events: string[] = [];
  watch.on("snapshot", () => events.push("snapshot"));
  watch.on("caughtUp", () => events.push("caughtUp"));
  watch.on("update", (update) => events.push(`update ${update.sequence}`));
  watch.on("interrupted", (reason) => events.push(reason.message));
  const ended = new Promise<Refusal>((resolve) => watch.on("ended", resolve));
  await watch.ready();
  printMirror(await watch.ready((await useCommands(client)).sequence));
  print("watch", watch.table, watch.live, watch.mirror.sequence);
  await useQueries(client);
  await useHouseRules(client);
  await useRecords(client);
  await client.deleteTable("tour");
  print(Code[(await ended).code], watch.ended?.retryable, events);
  watch.stop();
  stopListening();
  client.close();
  print(client.state);
}

// A browser's own WebSocket must remain a socket that the client accepts.
export const inBrowser: ClientOptions = { openSocket: (url): Socket => new WebSocket(url) };
export const inWeChat = () => createClient("wss://game.invalid", wechatHost(), { strict: true });

useMessages();
useSession();
await useClient();

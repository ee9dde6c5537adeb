import { type Client, Code, type Refusal, Role } from "baize-client";

import type { Dock } from "./dock.js";
import { byId, setText } from "./dom.js";
import { Heartbeat } from "./heartbeat.js";
import { complain, sentenceOf } from "./problems.js";
import { TableList } from "./table-list.js";
import { TableView } from "./table-view.js";
import { throttled } from "./throttle.js";

const LIST_MILLISECONDS = 2000;
const ROLES = new Map([
  [Role.WATCHER, "Watcher"],
  [Role.PLAYER, "Player"],
  [Role.DEALER, "Dealer"],
]);

/** The page for the life of one client: its connection, the tables, and the one that is open. */
export class App {
  private readonly closing = new AbortController();
  private readonly list = new TableList();
  private readonly askForList: () => void;
  private readonly heartbeat: Heartbeat;
  private view: TableView | undefined;
  private trouble: Refusal | undefined;
  // Why the open table's node may be out of reach, while another is connected.
  private nodeTrouble = "";

  constructor(
    private readonly client: Client,
    private readonly dock: Dock,
  ) {
    const { signal } = this.closing;
    this.askForList = throttled(100, signal, () => this.refreshList());
    const ticker = setInterval(() => {
      if (!document.hidden) this.askForList();
    }, LIST_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(ticker));

    this.heartbeat = new Heartbeat(
      () => this.askForSignOfLife(),
      () => this.show(),
      signal,
    );

    client.on("connection", (state, reason) => {
      this.trouble = state === "connected" ? undefined : (reason ?? this.trouble);
      this.askForList();
      this.show();
    });
    client.on("nodeLost", (_, reason) => {
      this.nodeTrouble = sentenceOf(reason);
      this.show();
    });
    const more = () => {
      this.list.showMore();
      this.askForList();
    };
    window.addEventListener("hashchange", () => this.open(), { signal });
    byId("more-tables").addEventListener("click", more, { signal });
    byId("create").addEventListener("submit", () => void this.create().catch(complain), { signal });
    byId("tables").replaceChildren();
    this.open();
  }

  close(): void {
    this.closing.abort();
    this.view?.close();
    this.client.close();
  }

  private async create(): Promise<void> {
    const input = byId("new-name", HTMLInputElement);
    const name = input.value;
    await this.client.createTable(name);
    input.value = "";
    location.hash = name;
    this.askForList();
  }

  // A table's name needs no escaping in a URL.
  private open(): void {
    const table = location.hash.slice(1);
    this.view?.close();
    this.view = table ? new TableView(this.client, table, this.dock) : undefined;
    for (const event of ["caughtUp", "interrupted", "ended"] as const) {
      this.view?.watch.on(event, () => this.show());
    }
    this.view?.watch.on("update", () => this.heartbeat.heard());
    document.title = table ? `${table} · Baize` : "Baize";
    this.show();
  }

  // A query about the table reaches the node that serves it, and shows that the table is not stuck.
  private async askForSignOfLife(): Promise<void> {
    const watch = this.view?.watch;
    if (document.hidden || this.client.state !== "connected") return;
    const query = { table: watch?.table, getTotals: { pageSize: 1 } };
    await this.client.send(watch?.live ? query : { ping: {} });
  }

  private async refreshList(): Promise<void> {
    if (this.client.state !== "connected") return;
    await this.list.refresh(this.client);
    const { names = [] } = this.list;
    const watch = this.view?.watch;
    if (!watch && names[0] !== undefined) location.replace(`#${names[0]}`);
    if (watch?.ended?.code === Code.TABLE_NOT_FOUND && names.includes(watch.table)) this.open();
    this.show();
  }

  private show(): void {
    if (this.closing.signal.aborted) return;
    const { state, welcome } = this.client;
    const watch = this.view?.watch;
    if (watch?.live) this.nodeTrouble = "";
    const isConnected = state === "connected";
    const role = (welcome && ROLES.get(welcome.role)) ?? "Connected";
    const who = welcome?.subject ? `${role} ${welcome.subject}` : role;
    setText("status", isConnected ? who : this.trouble ? "Disconnected" : "Connecting");
    byId("status").classList.toggle("connected", isConnected && !this.heartbeat.isSilent);
    byId("create").hidden = !isConnected || welcome?.role !== Role.DEALER;
    this.list.mark(watch?.table ?? "");

    const hasTable = watch !== undefined && !watch.ended && watch.mirror.epoch !== 0;
    for (const id of ["figures", "zoom", "dock", "panels"]) byId(id).hidden = !hasTable;
    const isLive = watch?.live === true && !this.heartbeat.isSilent;
    this.view?.setLive(isLive);
    document.body.classList.toggle("stale", !isLive);
    const [title, text] = this.notice() ?? ["", ""];
    byId("notice").hidden = !title;
    setText("notice-title", title);
    setText("notice-text", text);
  }

  private notice(): [title: string, text: string] | undefined {
    const { state } = this.client;
    const watch = this.view?.watch;
    if (this.trouble) {
      const next = state === "closed" ? "" : " Reconnecting…";
      return ["Disconnected", sentenceOf(this.trouble) + next];
    }
    if (state !== "connected") return ["Connecting", ""];
    if (watch?.ended) return ["No table to show", sentenceOf(watch.ended)];
    if (this.heartbeat.isSilent && watch?.live !== false) {
      return ["The server is not answering", "What you see may be out of date."];
    }
    if (watch?.live) return undefined;
    if (watch)
      return [watch.mirror.epoch === 0 ? "Opening the table" : "Reconnecting", this.nodeTrouble];
    if (this.list.names?.length !== 0) return ["Listing the tables", ""];
    return ["No tables yet", "Make one with: baize create baccarat --layout baccarat.json"];
  }
}

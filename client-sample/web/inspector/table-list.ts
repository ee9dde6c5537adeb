import { type Client, Counts, type TableEntry } from "baize-client";

import { byId, make } from "./dom.js";
import { chips, countOf } from "./words.js";

const TABLES_A_STEP = 100;

/** The links to the tables. Each keeps its element, so that a refresh moves no focus. */
export class TableList {
  /** Not set until the first answer. */
  names: string[] | undefined;
  private links = new Map<string, HTMLAnchorElement>();
  private wanted = TABLES_A_STEP;

  showMore(): void {
    this.wanted += TABLES_A_STEP;
  }

  async refresh(client: Client): Promise<void> {
    const entries: TableEntry[] = [];
    let page: Uint8Array | undefined;
    do {
      const listTables = { page, pageSize: this.wanted - entries.length };
      const { tables } = await client.send({ listTables });
      entries.push(...(tables?.tables ?? []));
      page = tables?.nextPage;
    } while (page?.length && entries.length < this.wanted);
    byId("more-tables").hidden = !page?.length;
    this.show(entries);
  }

  private show(entries: TableEntry[]): void {
    const names = entries.map(({ name }) => name);
    const links = new Map<string, HTMLAnchorElement>();
    for (const { name, counts = Counts.create() } of entries) {
      const link = this.links.get(name) ?? make("a");
      if (!link.href) {
        link.href = `#${name}`;
        link.append(make("span", name), make("small"));
      }
      link.lastElementChild?.replaceChildren(chips(countOf(counts)));
      links.set(name, link);
    }
    if (names.join() !== this.names?.join()) byId("tables").replaceChildren(...links.values());
    this.names = names;
    this.links = links;
  }

  mark(current: string): void {
    for (const [name, link] of this.links) {
      link.setAttribute("aria-current", String(name === current));
    }
  }
}

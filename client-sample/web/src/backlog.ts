/** Items in the order of their adding, which end in any order. Each step takes constant time. */
export class Backlog<Item extends { ended: boolean }> {
  private items: Item[] = [];
  private head = 0;
  private cursor = 0;

  add(item: Item): void {
    this.items.push(item);
  }

  /** The oldest that has not ended. */
  first(): Item | undefined {
    while (this.items[this.head]?.ended) this.head++;
    if (this.head * 2 > this.items.length) {
      this.items = this.items.slice(this.head);
      this.cursor = Math.max(0, this.cursor - this.head);
      this.head = 0;
    }
    return this.items[this.head];
  }

  /** The oldest that passes the test, of those that have not failed it since `rewind`. */
  find(test: (item: Item) => boolean): Item | undefined {
    for (let item; (item = this.items[this.cursor]); this.cursor++) {
      if (!item.ended && test(item)) return item;
    }
    return undefined;
  }

  rewind(): void {
    this.cursor = this.head;
  }
}

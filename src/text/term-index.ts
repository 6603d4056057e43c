/** A term that more items hold than this tells them apart no longer. */
const MOST_HOLDERS = 100;

/**
 * Finds the items that are worth comparing with a text, at a cost that doesn't grow with their number.
 * An item is found by any term of its own, unless a hundred later items hold that term too.
 */
export class TermIndex<Item> {
  private readonly holders = new Map<string, Item[]>();
  private readonly places = new Map<Item, number>();
  private added = 0;

  add(item: Item, terms: Iterable<string>): void {
    this.places.set(item, this.added++);
    for (const term of terms) if (!this.holders.get(term)?.push(item)) this.holders.set(term, [item]);
  }

  delete(item: Item): void {
    this.places.delete(item);
  }

  /** The items that hold any of `terms`, in the order in which they were added. */
  holding(terms: Iterable<string>): Item[] {
    const found = new Set<Item>();
    for (const term of terms) for (const item of this.latestHolders(term)) found.add(item);
    return [...found].sort((a, b) => (this.places.get(a) ?? 0) - (this.places.get(b) ?? 0));
  }

  /** Deleted items are dropped as they are met, so that each is passed over only once. */
  private latestHolders(term: string): Item[] {
    const holders = this.holders.get(term) ?? [];
    const latest: Item[] = [];
    while (holders.length > 0 && latest.length < MOST_HOLDERS) {
      const item = holders.pop() as Item;
      if (this.places.has(item)) latest.push(item);
    }
    holders.push(...latest.reverse());
    return latest;
  }
}

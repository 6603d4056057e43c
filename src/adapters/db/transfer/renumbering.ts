import type { DumpRow } from "../../../core/ports/transfer.ts";

/** The memories' sequence numbers in a dump, and the ones that they have here. */
export class Renumbering {
  private readonly dumped: number[] = [];
  private readonly loaded: number[] = [];

  /** Memories must come in the order of their dumped numbers. */
  add(dumped: number, loaded: number): void {
    this.dumped.push(dumped);
    this.loaded.push(loaded);
  }

  /** The new number of that memory, or if it was erased, of the last one before it. */
  upTo(dumped: unknown): number {
    let [low, high] = [0, this.dumped.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.dumped[middle] as number) <= Number(dumped)) low = middle + 1;
      else high = middle;
    }
    return this.loaded[low - 1] ?? 0;
  }

  /** `row` with every number that points at a memory, or says how far the memories were read, put right. */
  apply(table: string, row: DumpRow): DumpRow {
    if (table === "memory_vectors") return this.within(row, "sequence");
    if (table === "open_items") return this.within(row, "checked_through");
    if (table === "summaries") {
      const content = JSON.parse(String(row.content));
      const bookmark = this.within(content.bookmark, "sequence");
      return { ...row, content: JSON.stringify({ ...content, bookmark }) };
    }
    if (table !== "state") return row;
    const value = JSON.parse(String(row.value));
    if (String(row.name).startsWith("facts_read:"))
      return { ...row, value: JSON.stringify(this.upTo(value)) };
    if (!String(row.name).startsWith("corrections.")) return row;
    return { ...row, value: JSON.stringify(this.within(value, "sequence")) };
  }

  private within(record: DumpRow, field: string): DumpRow {
    return { ...record, [field]: this.upTo(record[field]) };
  }
}

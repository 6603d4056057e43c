import type { Awaited } from "../../core/records/summary.ts";
import { TermIndex } from "../../text/index.ts";
import type { Evidence } from "./evidence.ts";
import { filesIn, stemOf, topicOfEvidence, topicOfItem } from "./settles.ts";

/** Open items by what they are about, so that a long session needn't hold each turn against all of them. */
export class WaitingItems<Item extends Awaited> {
  private readonly index = new TermIndex<Item>();
  private readonly checks = new Set<Item>();

  add(item: Item): void {
    this.index.add(item, [...topicOfItem(item), ...filesIn(item.subject).map(fileTerm)]);
    if (item.need === "check") this.checks.add(item);
  }

  delete(item: Item): void {
    this.index.delete(item);
    this.checks.delete(item);
  }

  about(topic: readonly string[]): Item[] {
    return this.index.holding(topic);
  }

  /** The items that `evidence` may settle. All but a check of everything must share a word or a file with one. */
  concernedBy(evidence: Evidence): Item[] {
    const topic = topicOfEvidence(evidence);
    if (evidence.kind === "check" && topic.length === 0) return [...this.checks];
    const file = evidence.kind === "edit" ? [fileTerm(stemOf(evidence.file))] : [];
    return this.about([...topic, ...file]);
  }
}

function fileTerm(stem: string): string {
  return `file ${stem}`;
}

import { count } from "../../core/wording.ts";

const MOST_NAMED = 20;

/** What was wrong in one file. However much that is, it stays short enough to read. */
export class Problems {
  private readonly named: string[] = [];
  private total = 0;

  add(problem: string): void {
    if (++this.total <= MOST_NAMED) this.named.push(problem);
  }

  get reasons(): string[] {
    const unnamed = this.total - this.named.length;
    return unnamed > 0 ? [...this.named, `${count(unnamed, "more line")} could not be read`] : this.named;
  }
}

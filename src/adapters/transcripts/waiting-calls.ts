import type { StepEvent } from "../../core/records/run.ts";

/** A run's calls that have no result yet. No lookup grows with their number, since many are never answered. */
export class WaitingCalls {
  private readonly places = new Map<StepEvent, { id: string | undefined; index: number }>();
  private readonly byId = new Map<string | undefined, StepEvent[]>();
  private readonly inTurn = new Set<StepEvent>();

  /** `index` is the call's place among the run's events. */
  add(step: StepEvent, id: string | undefined, index: number): void {
    this.places.set(step, { id, index });
    this.inTurn.add(step);
    if (id !== undefined && !this.byId.get(id)?.push(step)) this.byId.set(id, [step]);
  }

  /** The newest of that id. With no id, it is the oldest of this turn. */
  find(id: string | undefined): StepEvent | undefined {
    return id === undefined ? this.inTurn.values().next().value : this.byId.get(id)?.at(-1);
  }

  /** Returns the index that the call was added with. */
  remove(step: StepEvent): number | undefined {
    const { id, index } = this.places.get(step) ?? {};
    const namesakes = this.byId.get(id) ?? [];
    if (namesakes.length > 1) namesakes.splice(namesakes.lastIndexOf(step), 1);
    else this.byId.delete(id);
    this.places.delete(step);
    this.inTurn.delete(step);
    return index;
  }

  endTurn(): void {
    this.inTurn.clear();
  }
}

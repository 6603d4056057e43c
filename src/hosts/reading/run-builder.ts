import { isAbsolutePath } from "../../conditions/index.ts";
import { digest } from "../../core/digest.ts";
import { isDeeperThan } from "../../core/fields.ts";
import { normaliseCall, type Run, type RunEvent, type Step, type StepEvent } from "../../core/records/run.ts";
import { ownWords, withoutBoilerplate } from "./own-words.ts";
import { environmentOfFolder, environmentShownBy } from "./shown-environment.ts";

/** A run's calls that have no result yet. No lookup grows with their number, since many are never answered. */
class WaitingCalls {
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

export type Result = Omit<Step, "tool" | "input">;

export interface Occasion {
  /** The host's id for the message or call. */
  id?: string | undefined;
  at?: string | undefined;
  /** A value that the host made at random for this event, and repeats when it replays it in another session. */
  nonce?: string | undefined;
}

const LEADING_THOUGHT = /^\s*<(think|thinking)>[\s\S]*?<\/\1>/;

/** A call's input that is nested more deeply is kept as its JSON text. */
const DEEPEST_INPUT = 32;

type Facts = Omit<Run, "events"> & { subagent?: boolean };

/** Gathers one run's events in order, pairs calls with their results, and hands the run over in parts. */
export class RunBuilder {
  readonly facts: Facts;
  /** The first session of its line of forks. With it, events that have no nonce are known again in every fork. */
  ancestor: string | undefined;
  private events: RunEvent[] = [];
  private readonly waiting = new WaitingCalls();
  private readonly seen = new Map<string, number>();
  private chain = "";

  constructor(facts: Pick<Facts, "session_id" | "source"> & Partial<Facts>) {
    this.facts = { task: "", outcome: "unknown", environment: {}, project: {}, ...facts };
  }

  /** A run belongs to the folder that it started in. */
  worksIn(folder: string | undefined): void {
    // A relative path would be taken to lie in the folder of whoever imports the run.
    if (folder === undefined || !isAbsolutePath(folder) || this.facts.project.path !== undefined) return;
    this.facts.project.path = folder;
    this.facts.environment = { ...environmentOfFolder(folder), ...this.facts.environment };
  }

  /** The first thing that the user says is the task. In a subagent's run the "user" is a model, and sets only that. */
  say(role: "user" | "assistant", written: string, occasion: Occasion = {}): void {
    const text = role === "user" ? this.requestIn(written) : written.replace(LEADING_THOUGHT, "").trim();
    if (text === "") return;
    if (role === "user") this.facts.task ||= text;
    if (role === "user" && this.facts.subagent) return;
    const content = shortDigest([role, text, occasion.id]);
    if (occasion.id !== undefined && this.isReplay(content)) return;
    this.waiting.endTurn();
    this.add({ type: "message", role, text, key: this.keyFor(content, content) }, content, occasion);
  }

  call(tool: string, input: unknown, occasion: Occasion = {}): void {
    const { id } = occasion;
    const call = normaliseCall(tool, isDeeperThan(DEEPEST_INPUT, input) ? JSON.stringify(input) : input);
    const content = shortDigest([call, id]);
    if (id !== undefined && this.isReplay(content)) return;
    const unanswered = { output: "", ok: false, aborted: true, pending: true };
    const step: StepEvent = {
      type: "step",
      ...call,
      ...unanswered,
      key: this.keyFor(id ?? content, content),
    };
    this.waiting.add(step, id, this.events.length);
    this.add(step, content, occasion);
  }

  /** The call that waits for the result `id`: the newest of that id. With no id, it is the oldest of the last turn. */
  awaiting(id: string | undefined): StepEvent | undefined {
    return this.waiting.find(id);
  }

  /** Gives a waiting call its result. One that was handed over without it comes again in the next part. */
  answer(step: StepEvent, result: Result): void {
    const index = this.waiting.remove(step);
    const { aborted, pending, ...call } = step;
    const answered = { ...call, ...result };
    this.events[index !== undefined && this.events[index] === step ? index : this.events.length] = answered;
    Object.assign(this.facts.environment, environmentShownBy(answered, this.facts.environment));
  }

  /** Whether a call of the newest turn still waits, so that this is a poor place to end a part. */
  get midCall(): boolean {
    return this.awaiting(undefined) !== undefined;
  }

  /** The events since the last part, if there are any. */
  takePart(): Run[] {
    const { events } = this;
    this.events = [];
    this.waiting.endTurn();
    const { subagent, ...facts } = structuredClone(this.facts);
    return events.length === 0 ? [] : [{ ...facts, events }];
  }

  private requestIn(message: string): string {
    const words = ownWords(message);
    return this.facts.named_by ? withoutBoilerplate(words) : words;
  }

  private add(event: RunEvent, content: string, { at, nonce }: Occasion): void {
    this.facts.started_at ??= at;
    if (at !== undefined) event.at = at;
    if (nonce !== undefined) event.fingerprint = shortDigest([nonce, content]);
    else if (this.ancestor !== undefined)
      event.fingerprint = shortDigest([this.ancestor, event.key, content]);
    this.events.push(event);
  }

  /** Hosts write some events twice. A run that is known by its content may reuse ids, and has no replays. */
  private isReplay(content: string): boolean {
    return !this.facts.named_by && this.occurrence(`content ${content}`) > 1;
  }

  private keyFor(name: string, content: string): string {
    if (this.facts.named_by) {
      this.chain = shortDigest([this.chain, content]);
      return this.chain;
    }
    const occurrence = this.occurrence(name);
    return occurrence === 1 ? name : `${name}#${occurrence}`;
  }

  private occurrence(name: string): number {
    const count = (this.seen.get(name) ?? 0) + 1;
    this.seen.set(name, count);
    return count;
  }
}

export function shortDigest(value: unknown): string {
  return digest(value).slice(0, 24);
}

import { isAbsolutePath } from "../../conditions/index.ts";
import { digest } from "../../core/digest.ts";
import { isDeeperThan } from "../../core/fields.ts";
import { DENIAL_HEADING } from "../../core/records/delivery.ts";
import { normaliseCall, type Run, type RunEvent, type Step, type StepEvent } from "../../core/records/run.ts";
import { callInFolder } from "./call-in-folder.ts";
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
  /** A message's key, where its id is unique and hooks are told it too. */
  key?: string | undefined;
  at?: string | undefined;
  /** A value that the host made at random for this event, and repeats when it replays it in another session. */
  nonce?: string | undefined;
}

const LEADING_THOUGHT = /^\s*<(think|thinking)>[\s\S]*?<\/\1>/;

/** A call's input that is nested more deeply is kept as its JSON text. */
const DEEPEST_INPUT = 32;

/** A run or a part of one, with a name for each item in it that the reader did not understand. */
export type ReadRun = Run & { unread?: string[] };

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
  /** Where the session works now. */
  private folder: string | undefined;
  private voidKeys: string[] = [];
  private unread: string[] = [];

  constructor(facts: Pick<Facts, "session_id" | "source"> & Partial<Facts>) {
    this.facts = { task: "", outcome: "unknown", environment: {}, project: {}, ...facts };
  }

  /** A run belongs to the folder that it started in. */
  worksIn(folder: string | undefined): void {
    // A relative path would be taken to lie in the folder of whoever imports the run.
    if (folder === undefined || !isAbsolutePath(folder)) return;
    this.folder = folder;
    if (this.facts.project.path !== undefined) return;
    this.facts.project.path = folder;
    this.facts.environment = { ...environmentOfFolder(folder), ...this.facts.environment };
  }

  /** The first thing that the user says is the task. In a subagent's run the "user" is a model, and sets only that. */
  say(role: "user" | "assistant", written: string, occasion: Occasion = {}): void {
    const text = role === "user" ? this.requestIn(written) : written.replace(LEADING_THOUGHT, "").trim();
    if (role === "user" && text !== written.trim() && !this.facts.named_by) {
      const whole = shortDigest([role, written.trim(), occasion.id]);
      this.passOver(this.keyFor(whole, whole));
    }
    if (text === "") return;
    if (role === "user") this.facts.task ||= text;
    if (role === "user" && this.facts.subagent) return;
    const content = shortDigest([role, text, occasion.id]);
    if (occasion.id !== undefined && this.isReplay(content)) return;
    this.waiting.endTurn();
    this.add(
      { type: "message", role, text, key: occasion.key ?? this.keyFor(content, content) },
      content,
      occasion,
    );
  }

  call(tool: string, input: unknown, occasion: Occasion = {}): void {
    const { id } = occasion;
    const given = isDeeperThan(DEEPEST_INPUT, input) ? JSON.stringify(input) : input;
    const call = callInFolder(tool, given, this.folder);
    // The folder is no part of a call's identity: it is spelled from the session's, which a fork may change.
    const content = shortDigest([normaliseCall(tool, given), id]);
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

  /** Takes a call that comes together with its result. */
  finished(tool: string, input: unknown, result: Result, occasion: Occasion): void {
    this.call(tool, input, occasion);
    const step = this.awaiting(occasion.id);
    if (step) this.answer(step, result);
  }

  /** Notes that what has this key is no event, in case it was once stored as one. */
  passOver(key: string | undefined): void {
    if (key !== undefined) this.voidKeys.push(key);
  }

  /** Counts an item whose type the reader doesn't know. */
  unknownItem(type: unknown): void {
    this.unread.push(`of the unknown type ${nameOf(type)}`);
  }

  /** Ends a call whose result is in a form that the reader doesn't know. It is neither a success nor a failure. */
  unknownResult(step: StepEvent, output: string): void {
    this.unread.push(`with a result of ${nameOf(step.tool)} in an unknown form`);
    this.answer(step, { output, ok: false, aborted: true });
  }

  /** The call that waits for the result `id`: the newest of that id. With no id, it is the oldest of the last turn. */
  awaiting(id: string | undefined): StepEvent | undefined {
    return this.waiting.find(id);
  }

  /** Gives a waiting call its result. One that was handed over without it comes again in the next part. */
  answer(step: StepEvent, result: Result): void {
    const index = this.waiting.remove(step);
    const { aborted, pending, ...call } = step;
    const answered = { ...call, ...result, ...(isOwnDenial(result) && { ok: false, aborted: true }) };
    this.events[index !== undefined && this.events[index] === step ? index : this.events.length] = answered;
    Object.assign(this.facts.environment, environmentShownBy(answered, this.facts.environment));
  }

  /** Whether a call of the newest turn still waits, so that this is a poor place to end a part. */
  get midCall(): boolean {
    return this.awaiting(undefined) !== undefined;
  }

  /** The events since the last part, if there are any. */
  takePart(): ReadRun[] {
    const { events, voidKeys: void_keys, unread } = this;
    this.waiting.endTurn();
    if (events.length === 0) return [];
    [this.events, this.voidKeys, this.unread] = [[], [], []];
    const { subagent, ...facts } = structuredClone(this.facts);
    return [
      { ...facts, events, ...(void_keys.length > 0 && { void_keys }), ...(unread.length > 0 && { unread }) },
    ];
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

/** Hosts put a few words of their own before a hook's reason. */
export function isOwnDenial({ output, exit_code }: Result): boolean {
  return exit_code === undefined && output.slice(0, 400).includes(DENIAL_HEADING);
}

/** Reports never quote a file's content, so only what looks like an identifier is named. */
function nameOf(value: unknown): string {
  return typeof value === "string" && /^[\w.:-]{1,60}$/.test(value) ? value : "(unnamed)";
}

export function shortDigest(value: unknown): string {
  return digest(value).slice(0, 24);
}

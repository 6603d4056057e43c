import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../../../adapters/files/paths.ts";
import { sessionLogFiles, sessionLogFolder, WORDS_SUFFIX } from "../../../adapters/files/session-logs.ts";
import type { Listener } from "../../../advice/index.ts";
import { cleanText } from "../../../core/clean-text.ts";
import { DAY } from "../../../core/clock.ts";
import { digest } from "../../../core/digest.ts";
import { messageOf } from "../../../core/errors.ts";
import { decoded, isFields } from "../../../core/fields.ts";
import type { Occasion } from "../../../core/records/delivery.ts";
import { NOTE_LIFETIME_DAYS, type SessionNote } from "../../../core/records/session-note.ts";
import { excerpt } from "../../../core/wording.ts";
import { maskSecrets } from "../../../screening/index.ts";
import type { Destination } from "../../../sdk/destination.ts";
import type { Whereabouts } from "./lean-knowledge.ts";

/** The session that a hook was called in. */
export interface Session extends Whereabouts {
  host: string;
  thread: string | undefined;
  transcript: string | undefined;
  message_key?: string | undefined;
  destination: Destination;
  log: SessionLog;
  /** When the hook was called. All that it records carries this time. */
  at: string;
}

const KEPT_FOR = NOTE_LIFETIME_DAYS * DAY;

type Note =
  | { type: "shown"; occasion: Occasion; ids: string[] }
  | { type: "noted"; note: SessionNote }
  /** The context was lost, or has been given its briefing. */
  | { type: "compaction" | "briefed" }
  /** Its briefing could not wait for all that earlier sessions taught. */
  | { type: "briefed_early" }
  | { type: "transcript_read"; size: number }
  /** The user was warned, a server did not answer, or a capture could not be kept. */
  | { type: "warning" | "silence" | "loss" };

type Entry = Note & { at: number; thread?: string | undefined };

/**
 * What one session's hooks remember between their processes, which may append at once. It holds ids and digests. The
 * person's words on commands lie in a file beside it, which any erasure deletes.
 */
export class SessionLog {
  private readonly path: string;
  private readonly thread: string | undefined;
  private read: Entry[] | undefined;

  constructor(name: string, thread?: string) {
    this.path = join(sessionLogFolder(), digest(name).slice(0, 32));
    this.thread = thread;
  }

  /** Whether it was kept. A log that can't be written costs a repeated note, and loses nothing. */
  add(note: Note): boolean {
    const entry = { ...note, at: Date.now(), thread: this.thread };
    this.entries.push(entry);
    try {
      mkdirSync(sessionLogFolder(), { recursive: true, mode: 0o700 });
      const hasWords = note.type === "noted" && note.note.type === "said";
      appendFileSync(hasWords ? this.path + WORDS_SUFFIX : this.path, `\n${JSON.stringify(entry)}`, {
        mode: 0o600,
      });
      return true;
    } catch {
      return false;
    }
  }

  /** How often it happened, in any thread. */
  count(type: Note["type"]): number {
    return this.entries.filter((entry) => entry.type === type).length;
  }

  happenedWithin(type: Note["type"], milliseconds: number): boolean {
    return this.entries.some((entry) => entry.type === type && Date.now() - entry.at < milliseconds);
  }

  /** What this thread's present context holds. */
  told(): Listener["told"] {
    const own = this.entries.filter(({ thread }) => thread === this.thread);
    return own
      .slice(own.findLastIndex(({ type }) => type === "compaction" || type === "briefed") + 1)
      .flatMap((entry) => (entry.type === "shown" ? { occasion: entry.occasion, ids: entry.ids } : []));
  }

  /** The ids that the session was shown for something that it did, in any context. */
  relevant(): string[] {
    const ids = this.entries.flatMap((entry) =>
      entry.type === "shown" && entry.occasion !== "briefing" ? entry.ids : [],
    );
    return [...new Set(ids)];
  }

  /** The session so far. What worked in any thread has been done, but a thread's failures are its own. */
  notes(): SessionNote[] {
    return this.entries.flatMap((entry) => {
      if (entry.type !== "noted") return [];
      const { note, thread } = entry;
      return note.type === "call" && note.error !== null && thread !== this.thread ? [] : note;
    });
  }

  awaitsBriefing(): boolean {
    const own = this.entries.filter(({ thread }) => thread === this.thread);
    return own.findLast(({ type }) => type === "compaction" || type === "briefed")?.type === "compaction";
  }

  /** How many bytes the host's transcript had when a hook last looked. */
  transcriptRead(): number | undefined {
    return this.entries.findLast((entry) => entry.type === "transcript_read")?.size;
  }

  wasBriefedEarly(): boolean {
    const own = this.entries.filter(({ thread }) => thread === this.thread);
    return (
      own.findLast(({ type }) => type === "briefed_early" || type === "briefed")?.type === "briefed_early"
    );
  }

  clear(): void {
    rmSync(this.path, { force: true });
    this.read = [];
  }

  private get entries(): Entry[] {
    this.read ??= [this.path, this.path + WORDS_SUFFIX]
      .filter(existsSync)
      .flatMap((path) => readFileSync(path, "utf8").split("\n"))
      .map(decoded)
      .filter(isFields) as Entry[];
    return this.read;
  }
}

export function removeOldLogs(): void {
  for (const path of sessionLogFiles()) {
    if (Date.now() - Number(statOf(path)?.mtimeMs) > KEPT_FOR) rmSync(path, { force: true });
  }
}

const LONGEST_CAUSE = 600;

/** What went wrong in one hook. None of it may stop the agent, and none of it may go unmentioned. */
export class Faults {
  private readonly causes = new Set<string>();
  private hasLost = false;

  add(...causes: string[]): void {
    for (const cause of causes) this.causes.add(cause);
  }

  /** What `work` returns, or undefined once its failure is noted. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (process.env.HARDWON_DEBUG) console.error(error);
      this.add(messageOf(error));
      return undefined;
    }
  }

  /** This hook's events could be kept nowhere. */
  noteLoss(): void {
    this.hasLost = true;
  }

  /**
   * The session's one warning, unless it has had it, and one more at its first loss. Where that can't be remembered,
   * as on a full disk, only its start and its losses warn.
   */
  warning(log: SessionLog, isStart: boolean): string | undefined {
    const isFirstLoss = this.hasLost && log.count("loss") === 0;
    if (this.causes.size === 0 || (log.count("warning") > 0 && !isFirstLoss)) return undefined;
    if (isFirstLoss) log.add({ type: "loss" });
    if (!log.add({ type: "warning" }) && !isStart && !isFirstLoss) return undefined;
    const outlook = isFirstLoss ? "but it is not being remembered" : "and what can be kept waits for later";
    const causes = excerpt(maskSecrets(cleanText([...this.causes].join(" "))), LONGEST_CAUSE);
    return `Hardwon warning: ${causes} Your work is not held up, ${outlook}. \`hardwon doctor\` says more.`;
  }
}

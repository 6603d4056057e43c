import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { LockFile } from "../../adapters/files/lock-file.ts";
import { sessionLogFolder, WORDS_SUFFIX } from "../../adapters/files/session-logs.ts";
import type { Spool } from "../../adapters/spool.ts";
import { SECOND } from "../../core/clock.ts";
import { codeOf } from "../../core/errors.ts";
import { decoded, isFields } from "../../core/fields.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { excerpt } from "../../core/wording.ts";
import type { Destination } from "../../sdk/destination.ts";

/** A worker renews its lock every second, so one that has not for this long is stopped or starved. */
const WORKER_LAPSE = 8 * SECOND;

export type News = Pick<Lesson, "id" | "kind" | "status" | "title">;

/**
 * What a store's hooks and its worker leave for each other, all of it in files. A chore stays queued until it is
 * done, so a worker may die at any point. There are two: `store` what is captured, and `learn` from one session.
 */
export class Backlog {
  readonly captures: Spool;
  readonly chores: Spool;
  /** Held by whoever is doing the chores: the worker, or `flush`. */
  readonly lock: LockFile;

  constructor(destination: Destination) {
    this.captures = destination.spool();
    this.chores = this.captures.chores();
    this.lock = new LockFile(join(this.chores.folder, "worker"), WORKER_LAPSE);
  }

  isEmpty(): boolean {
    return this.captures.count() + this.chores.count() === 0;
  }

  countRefused(): number {
    return this.captures.countRefused() + this.chores.countRefused();
  }

  /** Why the last worker gave up, unless the work has been done since. */
  failure(): string | undefined {
    return this.isEmpty() ? undefined : unlessGone(() => readFileSync(this.failureFile, "utf8"));
  }

  hasFailure(): boolean {
    return existsSync(this.failureFile);
  }

  setFailure(cause: string | undefined): void {
    if (cause === undefined) rmSync(this.failureFile, { force: true });
    else writeFileSync(this.failureFile, cause, { mode: 0o600 });
  }

  addNews(lessons: readonly News[]): void {
    if (lessons.length === 0) return;
    const lines = lessons.map(
      ({ id, kind, status, title }) => `\n${JSON.stringify({ id, kind, status, title })}`,
    );
    mkdirSync(sessionLogFolder(), { recursive: true, mode: 0o700 });
    appendFileSync(this.newsFile, lines.join(""), { mode: 0o600 });
  }

  /** The lessons that nobody has been told of. Only one caller gets each. */
  takeNews(): News[] {
    if (!existsSync(this.newsFile)) return [];
    const taken = `${this.newsFile}.${process.pid}${WORDS_SUFFIX}`;
    const text = unlessGone(() => {
      renameSync(this.newsFile, taken);
      return readFileSync(taken, "utf8");
    });
    rmSync(taken, { force: true });
    return (text ?? "").split("\n").map(decoded).filter(isFields) as News[];
  }

  private get failureFile(): string {
    return join(this.chores.folder, "failure");
  }

  /** A title may quote a person, so it lies where any erasure deletes it. */
  private get newsFile(): string {
    return join(sessionLogFolder(), `news-${basename(this.captures.folder)}${WORDS_SUFFIX}`);
  }
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

const MOST_NEWS = 3;

/** A line for each new lesson that the user should hear of, with the one command that confirms a proposed rule. */
export function newsOf(created: readonly News[]): string[] {
  const lines = created.flatMap(({ id, kind, status, title }) => {
    const quoted = `"${excerpt(title, 160)}"`;
    if (status === "canary") return `Hardwon learned ${quoted} (${id}), and is trying it out.`;
    return status === "candidate" && kind === "rule"
      ? `Hardwon proposes the rule ${quoted}. To confirm it: hardwon approve ${id}`
      : [];
  });
  const more = lines.length - MOST_NEWS;
  return more > 0 ? [...lines.slice(0, MOST_NEWS), `And ${more} more: hardwon lesson list`] : lines;
}

import type { Origin } from "./memory.ts";

/** What a project's commands are for, in the order in which a briefing lists them. */
export const JOBS = ["build", "test", "lint", "type check", "format", "generate", "other"] as const;
export type Job = (typeof JOBS)[number];

/** One run of a command that builds, checks or generates. */
export interface CommandRun {
  job: Job;
  /** Relative to the project's top, and empty for the top itself. */
  folder: string;
  /** The words that name the job, such as `go test`. */
  head: string;
  /** The variables before the head and the words after it, with one task's files and test names taken out. */
  before: string[];
  after: string[];
  /** A pipe hides the status of one that `ran`. One that is `broken` could not start, whatever the code is like. */
  result: "passed" | "ran" | "failed" | "broken";
  harmless: boolean;
}

export type ExcerptContent = {
  /** Screened. Empty where the screening withheld it. */
  text: string;
  /** What a `request` or a `note` is about. */
  terms?: string[];
} & (
  | { kind: "command"; details: CommandRun }
  /** The session's latest call that built or checked. It has no text where the record doesn't show how it ended. */
  | { kind: "check"; details: { passed: boolean } }
  /** A session's latest event: the agent's `reply`, a `request` that it never took up, or a `call` in mid-work. */
  | { kind: "ending"; details: { by: "reply" | "request" | "call" } }
  /** A model's account of the session's goal, and of where it stopped. */
  | { kind: "gist"; details?: undefined }
  /** A decision or a thing to remember. One that was said `in_passing` doesn't call itself either. */
  | { kind: "note"; details?: { in_passing: true } | undefined }
  /** An `opening` is the agent's first message and a `report` its latest. */
  | { kind: "request" | "opening" | "report" | "edit" | "commit"; details?: undefined }
);

/**
 * A few words from one memory, kept where a briefing finds them without reading whole sessions. It is shown only
 * while that memory is visible, and is erased with it.
 */
export type NewExcerpt = ExcerptContent & {
  /** A later excerpt of the same session, kind and slot takes its place. An `opening` alone stays. */
  slot: string;
  memory_id: string;
  project_id: string | null;
  user_id: string | null;
  session_id: string | null;
  observation_date: string;
};

export type Excerpt<Kind = ExcerptContent["kind"]> = ExcerptContent & {
  kind: Kind;
  terms: string[];
  memory_id: string;
  /** Empty for a memory of no session. */
  session_id: string;
  observation_date: string;
  origin: Origin;
};

/** The excerpts that one asker may see: those of the project, and of that user or of none. */
export interface History {
  /** Newest first. The commands of a run that was judged wrong are left out. */
  latest<Kind extends Excerpt["kind"]>(kind: Kind, limit: number): Promise<Excerpt<Kind>[]>;
  /** In order, those of the asker's own session that ended last, apart from `session_id`. */
  sessionBefore(session_id: string): Promise<Excerpt[]>;
  /** The notes that have most of `terms`, and among equals the newest. */
  notesWith(terms: readonly string[], limit: number): Promise<Excerpt<"note">[]>;
  /** The ids of the know-how that a maintainer has withdrawn. */
  withdrawn(): Promise<string[]>;
}

/** The name under which a project's state lists its withdrawn know-how. */
export function withdrawalsOf(project_id: string): string {
  return `know_how_withdrawn:${project_id}`;
}

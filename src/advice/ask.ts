import type { Diagnostic } from "../calls/index.ts";
import type { DeliveredItem, LessonMark } from "../core/records/delivery.ts";
import type { Environment } from "../core/records/environment.ts";
import type { History } from "../core/records/excerpt.ts";
import type { CodeChange, UserStatement } from "../core/records/memory.ts";
import type { PrecedentCue, StoredPrecedent } from "../core/records/precedent.ts";
import type { ToolCall } from "../core/records/run.ts";
import type { CallNote, NoteOf, SessionNote } from "../core/records/session-note.ts";
import type { LiveLesson } from "../core/records/stored-lesson.ts";
import type { Probe } from "./match/probes.ts";
import type { Audience } from "./select/reach.ts";
import type { Obstacle } from "./select/select-lessons.ts";

// What `advise` is given, and what each of its sources gives back.

/** A matter that there may be advice on. */
export type Ask = Matter & {
  /** Ids that the agent has in view, which are not repeated. */
  in_view?: readonly string[] | undefined;
  /** Answers to conditions written in prose. */
  confirm?: Record<string, boolean> | undefined;
  /** The most that the text may take. Only a denial is given whatever its length. */
  max_tokens?: number | undefined;
};

type Matter =
  /** What to work with. Given a task, only what is pinned or about it. `earlier` ids were in a context now lost. */
  | { about: "context"; query?: string | undefined; earlier?: readonly string[] | undefined }
  | { about: "call"; call: ToolCall; can_deny: boolean; can_advise: boolean }
  /** A failing test is no `problem` that a lesson could answer, so it goes on record only when one does. */
  | { about: "failure"; error: string; problem: boolean; failed?: FailedCall }
  /** Whether the call that has just failed keeps failing. */
  | { about: "repeat"; failed: CallNote }
  | { about: "edit"; files: readonly string[] }
  /** A task or an error that someone looks up. With `explain`, the facts that candidates test are found too. */
  | { about: "query"; query: string; limit: number; explain?: boolean }
  /** The agent loop's strategies, which only their conditions tie to a task. */
  | { about: "strategies" };

interface FailedCall {
  call: ToolCall;
  diagnostics: Diagnostic[];
  /** The ids that the agent was given for earlier failures, and still has in view. */
  seen: readonly string[];
}

/** All that advising one session in one place reads. The store provides it, and so does the hooks' lean reader. */
export interface Knowledge {
  audience: Audience;
  /** The released versions, and any candidates to name as pending. It may leave out what the probe's cues rule out. */
  lessons(probe?: Probe): Promise<LiveLesson[]>;
  /** With an embedder, how close in meaning each text is to the query, from 0 to 1. */
  closeness?: (query: string, texts: readonly string[]) => Promise<number[]>;
  marks(): Promise<LessonMark[]>;
  /** How often each lesson, by id, has deviated in the session. */
  deviations(): Promise<ReadonlyMap<string, number>>;
  /** The session so far, oldest first: what the person said of commands, or the calls that ran. */
  session<Type extends SessionNote["type"]>(type: Type): Promise<NoteOf<Type>[]>;
  environment(keys: string[]): Promise<Environment>;
  /** What the session's user has said that still holds, newest first. Absent where there is no user. */
  userStatements?(wanted: {
    task: string | undefined;
    max_tokens: number;
    except: readonly string[] | undefined;
  }): Promise<UserStatement[]>;
  history: History;
  /** The project's work that is surely unfinished, newest first. */
  openItems(limit: number): Promise<{ id: string; text: string; observation_date: string }[]>;
  /** The recorded changes that are indexed under these handles, newest first. */
  changes(handles: string[]): Promise<CodeChange[]>;
  /** A maintainer's choice for this project, if there is one. */
  offersPrecedents(): Promise<boolean | undefined>;
  precedents(cues: readonly PrecedentCue[]): Promise<StoredPrecedent[]>;
}

/** One thing that could be said, whole or not at all. */
export interface Entry extends DeliveredItem {
  title: string;
  pinned: boolean;
  /** Framed as attributed data. */
  text: string;
  /** Said instead when `text` doesn't fit, for what must not pass unmentioned. */
  pointer?: string;
  /** Its source has given enough already, so it is only counted among those that did not fit. */
  surplus?: boolean;
  /** The conditions that no longer hold, for which it is withheld. */
  obstacles?: Obstacle[];
  /** A trial keeps it from this session. */
  held_out?: boolean;
}

/** What one kind of record has to say on a matter, best first. It reads nothing for a matter that isn't its own. */
export type Source = (knowledge: Knowledge, ask: Ask) => Promise<Entry[]>;

import type { z } from "zod";
import type { Context } from "../core/context.ts";
import type { Warning } from "../core/errors.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { ModelRequest } from "../core/ports/model.ts";
import type { StoreReader } from "../core/ports/store.ts";
import type { Verdict } from "../core/records/case.ts";
import type { Environment } from "../core/records/environment.ts";
import type { Finding as Objection } from "../core/records/lesson.ts";
import type { LearnerId, LessonContent, LessonDraft, Source } from "../core/records/lesson-content.ts";
import type { Origin } from "../core/records/memory.ts";
import type { OwnerFilter } from "../core/records/owner.ts";

/** One way of drawing lessons from what happened. Raise `version` when it would draft other lessons than before. */
export interface Learner<Occasion = News> extends LearnerId {
  /** Whose words its drafts are. No draft of a `model` learner can claim another origin. */
  origin: "rule" | "model";
  /**
   * Each finding takes effect before the learner resumes, so its later reads see it. After a crash the same news
   * comes again, and must lead to the same keys and sources.
   */
  learn(evidence: Evidence, news: Occasion): AsyncIterable<Finding>;
  /**
   * The part of a lesson that is worth a new version when it changes. While that stays the same, the standing
   * words stay too and a draft only adds its evidence. By default every word counts.
   */
  substanceOf?(content: LessonContent): unknown;
}

/** All that a learner can reach. */
export interface Evidence extends Pick<Context, "settings" | "progress" | "now"> {
  store: StoreReader;
  /** The words in which a draft would be proposed: the standing ones, if they have the same substance. */
  wordingOf(draft: Draft): Promise<LessonContent>;
  /** What the gate would fail the draft for. It stores nothing. */
  objectionsTo(draft: Draft): Promise<Objection[]>;
  /** Undefined with no model, and in a dry run. It throws a `ModelError` unless the reply fits the schema. */
  askModel?: <Reply extends z.ZodType>(request: ModelRequest, reply: Reply) => Promise<z.output<Reply>>;
}

/** What was recorded since a learner last ran to its end. The cases of these runs are in the store. */
export interface News {
  filter: OwnerFilter;
  /** Every project within the filter, whether or not it has news. `null` stands for what belongs to none. */
  projects: (string | null)[];
  /** The runs that are new, or have grown. */
  runs: NewRun[];
  /** A project's new episodes, or those of one origin, oldest first. Those that the learner doesn't take stay new. */
  messages(project_id: string | null, origin?: Origin): AsyncIterable<StoredMemory>;
}

export interface NewRun {
  id: string;
  project_id: string | null;
  user_id: string | null;
  revision: number;
  /** The programs that it called. */
  programs: string[];
  verdicts: Verdict[];
}

/** A lesson under its key, or a revision of one version, which is dropped if a later version exists by then. */
export type Draft = Pick<LessonDraft, "content" | "project_id" | "sources" | "narrows" | "doubt"> & {
  /** Whose words it carries. Left out, it is a model's if it cites anything that a model wrote. */
  origin?: Origin;
} & ({ key: string } | { id: string; based_on: number });

/** What a learner can ask the runner to do. */
export type Finding =
  | { type: "draft"; draft: Draft }
  /** What a lesson speaks against has worked. */
  | { type: "contradiction"; lesson_id: string; source: Source }
  /** What a lesson rests on no longer holds. `reason` is in Hardwon's own words. */
  | { type: "discredited"; lesson_id: string; version: number; reason: string }
  /** The task that a lesson pauses has worked. */
  | { type: "pause_over"; lesson_id: string; version: number }
  /** A maintainer should take this version out of use. `reason` is in Hardwon's own words. */
  | { type: "retirement"; lesson_id: string; version: number; reason: string }
  | { type: "project_facts"; project_id: string; facts: Environment; at: string }
  /** These facts say what the lesson under `key` does, so recall can show them as one. */
  | { type: "same_facts"; key: string; memory_ids: string[] }
  | { type: "warning"; warning: Warning };

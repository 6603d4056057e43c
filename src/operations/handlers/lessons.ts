import type { z } from "zod";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { LessonFilter } from "../../core/ports/lesson-records.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import {
  diffAgainst,
  expireDue,
  findLesson,
  type LessonReference,
  presentToReader,
  submit,
  writeBack,
} from "../../gate/index.ts";
import { maskDeep } from "../../screening/index.ts";
import type { Handler } from "../catalogue.ts";
import type { input } from "../contracts/lessons.ts";
import { locate } from "../locate.ts";
import { isVerified, outcomeOf, type Standing, standingAfter } from "./advice.ts";

const CONTENT = ["title", "symptom", "steps", "preconditions"] as const;

type Input = z.output<typeof input>;

export const playbookSave: Handler<"playbook_save"> = (context, given) =>
  given.outcome === undefined ? save(context, given) : report(context, given, given.outcome);

async function save(context: Context, given: Input): Promise<Lesson> {
  const { id, title, symptom, root_cause, steps, preconditions, evidence, project } = given;
  const missing = CONTENT.filter((field) => given[field] === undefined);
  if (id === undefined ? missing.length > 0 : missing.length === CONTENT.length && !evidence && !root_cause) {
    refuse(missing.map((field) => `${field}: required`).join("; "));
  }
  return submit(context, {
    content: { kind: "playbook", title, symptom, root_cause, steps, preconditions },
    evidence,
    edits: id === undefined ? undefined : await referenceTo(context, { id, project }),
    projectId: projectOf(context, given),
  });
}

async function report(
  context: Context,
  given: Input,
  outcome: NonNullable<Input["outcome"]>,
): Promise<Standing> {
  const { id, project, session_id, environment, note, followed = true } = maskDeep(given);
  const stray = [...CONTENT, "root_cause", "evidence"].filter(
    (field) => given[field as keyof Input] !== undefined,
  );
  if (id === undefined) refuse("id: required with outcome");
  if (stray.length > 0) refuse(`${stray.join(", ")}: not allowed with outcome`);
  const reported = {
    session_id,
    environment,
    note,
    followed,
    outcome: outcomeOf(outcome),
    verified: isVerified(context),
  };
  return standingAfter(
    context,
    await writeBack(context, await referenceTo(context, { id, project }), reported),
  );
}

function refuse(problem: string): never {
  throw new HardwonError(
    "invalid_input",
    `Invalid input for playbook_save: ${problem}.`,
    "To save, pass title, symptom, steps and preconditions { must, must_not, typical_env }. To report, pass id and outcome.",
  );
}

export const lessonEdit: Handler<"lesson_edit"> = async (
  context,
  { id, version, content_hash, project, evidence, lifetime_days, ...changes },
) => {
  const reference = await referenceTo(context, { id, version, content_hash, project });
  const base = await findLesson(context, reference, ["candidate", "canary", "active"]);
  return submit(context, {
    content: { ...changes, lifetime_ms: lifetimeOf(lifetime_days) },
    evidence,
    edits: { id: base.id, version: base.version },
    projectId: async () => base.project_id,
  });
};

export const lessonGet: Handler<"lesson_get"> = async (context, input) => {
  await expireDue(context);
  const lesson = await findLesson(context, await referenceTo(context, input));
  const inUse = await inUseInstead(context, lesson);
  return {
    ...presentToReader(context, lesson),
    ...(inUse && { in_use: presentToReader(context, inUse) }),
    ...(inUse && context.actor.role === "maintainer" && { diff: await diffAgainst(inUse, lesson) }),
  };
};

async function inUseInstead(
  { store }: Context,
  lesson: Lesson | StoredLesson,
): Promise<StoredLesson | undefined> {
  return isReleased(lesson) ? undefined : (await store.lessons.versions(lesson.id)).find(isReleased);
}

const MOST_WORDS_SENT = 8;

export const lessonList: Handler<"lesson_list"> = async (
  context,
  { status, kind, query, limit = Infinity, offset = 0, newest_first, ...whereabouts },
) => {
  await expireDue(context);
  const project_id = (await locate(context, whereabouts, "read")).project?.id;
  const filter = { project_id, status, kind };
  const shelf = query?.trim() ? await searched(context, filter, query) : await stored(context, filter);
  const { total } = shelf;
  const size = Math.max(0, Math.min(limit, total - offset));
  const page = size === 0 ? [] : await shelf.read(newest_first ? total - offset - size : offset, size);
  const lessons = [];
  for (const lesson of newest_first ? page.toReversed() : page) {
    // Unless a status is asked for, a first version is listed only when it is all that its lesson has to offer.
    const inUse = lesson.version > 1 || status ? await inUseInstead(context, lesson) : undefined;
    lessons.push(inUse ? { ...lesson, in_use: presentToReader(context, inUse) } : lesson);
  }
  return {
    lessons,
    total,
    waiting: await context.store.lessons.count({ project_id, status: "candidate" }),
  };
};

/** Lessons in a row, oldest first. */
interface Shelf {
  total: number;
  read(offset: number, limit: number): Promise<Lesson[]>;
}

async function stored(context: Context, filter: LessonFilter): Promise<Shelf> {
  const { lessons } = context.store;
  return {
    total: await lessons.count(filter),
    read: async (offset, limit) =>
      (await lessons.list({ ...filter, offset, limit })).map((lesson) => presentToReader(context, lesson)),
  };
}

/** It searches what this caller may read, so that a search can't spell out what a lesson withholds. */
async function searched(context: Context, filter: LessonFilter, query: string): Promise<Shelf> {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (lesson: Lesson | StoredLesson): boolean => {
    const text = `${lesson.id}\n${lessonView(lesson).content}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  // The store leaves out most lessons by the query's plain words, which JSON holds as they are.
  const containing = query
    .toLowerCase()
    .match(/[a-z][a-z0-9]+/g)
    ?.slice(0, MOST_WORDS_SENT);
  // Presenting costs more than matching, so only the lessons that match in full are presented.
  const found = (await context.store.lessons.list({ ...filter, containing }))
    .filter(matches)
    .map((lesson) => presentToReader(context, lesson))
    .filter(matches);
  return { total: found.length, read: async (offset, limit) => found.slice(offset, offset + limit) };
}

export const lessonPropose: Handler<"lesson_propose"> = async (context, input) => {
  const { id, kind, title, body, preconditions, symptom, steps, evidence, project } = input;
  return submit(context, {
    content: {
      kind,
      title,
      body,
      preconditions,
      symptom,
      steps,
      lifetime_ms: lifetimeOf(input.lifetime_days),
    },
    evidence,
    edits: id === undefined ? undefined : await referenceTo(context, { id, project }),
    projectId: projectOf(context, input),
  });
};

function lifetimeOf(days: number | undefined): number | undefined {
  return days === undefined ? undefined : Math.ceil(days * DAY);
}

/** An id names one lesson wherever the caller stands, so only a project that is named narrows it. */
export async function referenceTo(
  context: Context,
  input: Omit<LessonReference, "project_id"> & { project?: string | undefined },
): Promise<LessonReference> {
  const { id, version, content_hash, project } = maskDeep(input);
  return { id, version, content_hash, project_id: (await locate(context, { project }, "read")).project?.id };
}

/** Finds or creates the project of a new lesson, when asked to. */
function projectOf(
  context: Context,
  { project, cwd }: { project?: string | undefined; cwd?: string | undefined },
): () => Promise<string | null> {
  return async () => (await locate(context, { project: maskDeep(project), cwd }, "write")).owner.project_id;
}

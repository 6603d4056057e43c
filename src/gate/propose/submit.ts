import type { PreconditionsInput } from "../../conditions/index.ts";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { contentOf, type LessonContent, type Source } from "../../core/records/lesson-content.ts";
import { headingOfEcho } from "../../core/records/lesson-view.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { excerpt } from "../../core/wording.ts";
import { findLesson, findVersions, type LessonReference } from "../lessons/find-lesson.ts";
import { withoutSourceQuotes } from "../lessons/present-lesson.ts";
import { acceptConditions, validateBody } from "./accept-content.ts";
import { baseVersion } from "./add-version.ts";
import { propose } from "./propose.ts";

const PASSING_CAUSE =
  /\b(?:rate[- ]limit(?:ed|s)?|too many requests|timed out|ETIMEDOUT|ECONNREFUSED|ECONNRESET|EAI_AGAIN|network (?:is )?(?:down|unreachable)|service unavailable|command not found|(?:is not|isn't) installed)\b/i;
const PASSING_DAYS = 14;
const LONGEST_ECHO = 200;
const FACT_WAITS = {
  code: "fact_waits",
  message:
    "A proposed fact waits for a maintainer. To make an observation usable at once, store it with retain.",
};

/** What a person or an agent wrote, not yet masked. An edit keeps whatever it leaves out. */
export interface Submission {
  content: Partial<Omit<LessonContent, "preconditions">> & { preconditions?: PreconditionsInput | undefined };
  evidence?: readonly (string | Source)[] | undefined;
  /** The lesson that it is a new version of. */
  edits?: LessonReference | undefined;
  /** The project of a new lesson. It is asked for last, so that bad input creates none. */
  projectId(): Promise<string | null>;
}

/** Hands a written lesson to the gate. Its origin is the caller's role, whatever the caller claims. */
export async function submit(
  context: Context,
  { content, evidence, edits, projectId }: Submission,
): Promise<Lesson> {
  const base = edits && (await editedVersion(context, edits));
  // What a user's agent makes of everyone's lesson is in that user's words, so it becomes a lesson of their own.
  const forks = base?.user_id === null && typeof context.store.viewer === "string";
  const complete = completed(context, content, base);
  await validateBody(complete);
  const { lesson, created } = await propose(context, {
    content: complete,
    origin: context.actor.role === "maintainer" ? "person" : "model",
    sources:
      evidence?.map((each) => (typeof each === "string" ? { session_id: each } : each)) ??
      base?.sources ??
      [],
    project_id: base ? base.project_id : await projectId(),
    ...(base && !forks && { id: base.id, based_on: base.version }),
  });
  if (!created) {
    context.warn({
      code: "already_proposed",
      message: `${lesson.id} version ${lesson.version} already says this.`,
    });
  }
  if (lesson.kind === "fact" && lesson.status === "candidate") context.warn(FACT_WAITS);
  const unread = base && !isReleased(base) && context.actor.role !== "maintainer";
  return unread ? ownPartOf(lesson, content) : lesson;
}

/** An agent can't read what a pending version advises, and editing its title must not be a way to. */
function ownPartOf(
  { steps, body, strategy, root_cause, trigger, ...rest }: Lesson,
  given: Submission["content"],
): Lesson {
  return {
    ...withoutSourceQuotes(rest),
    ...(given.steps && { steps }),
    ...(given.body && { body }),
    ...(given.root_cause && { root_cause }),
  };
}

async function editedVersion(context: Context, reference: LessonReference): Promise<StoredLesson> {
  if (reference.version !== undefined || reference.content_hash !== undefined)
    return findLesson(context, reference);
  const versions = await findVersions(context, reference);
  return baseVersion(versions) ?? versions[0];
}

function completed(context: Context, changes: Submission["content"], base?: StoredLesson): LessonContent {
  if (
    base &&
    changes.kind !== undefined &&
    changes.kind !== base.kind &&
    `${changes.kind} ${base.kind}` !== "fact rule"
  ) {
    throw new HardwonError(
      "invalid_input",
      `kind: ${base.id} is a ${base.kind}.`,
      "Propose a new lesson, with no id.",
    );
  }
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const content = {
    ...(base && contentOf(base)),
    ...given,
    ...(base && { kind: base.kind }),
  } as LessonContent;
  if (base) content.title = titleAfter(base, content);
  const optional = content.kind === "fact" || content.kind === "rule";
  if (changes.preconditions || (!optional && !content.preconditions)) {
    content.preconditions = acceptConditions(context, changes.preconditions);
  }
  return base ? content : withLifetime(context, content);
}

/** A title that only repeated the old text follows the new one, unless the edit gives it a title of its own. */
function titleAfter(base: StoredLesson, edited: LessonContent): string {
  const heading = headingOfEcho(base);
  if (heading === undefined || edited.title !== base.title || headingOfEcho(edited) !== undefined)
    return edited.title;
  return heading + excerpt(edited.body?.trim().split("\n", 1)[0] ?? "", LONGEST_ECHO);
}

function withLifetime({ warn }: Context, content: LessonContent): LessonContent {
  const { kind, lifetime_ms, title, symptom, root_cause, body } = content;
  const passing = kind === "taboo" && PASSING_CAUSE.test([title, symptom, root_cause, body].join("\n"));
  if (!passing || lifetime_ms !== undefined) return content;
  const message = `Its cause looks like one that passes, so it lapses ${PASSING_DAYS} days after its release. Set lifetime_days to choose.`;
  warn({ code: "passing_cause", message });
  return { ...content, lifetime_ms: PASSING_DAYS * DAY };
}

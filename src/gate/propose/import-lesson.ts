import { checkPreconditions, conditionFor, type PreconditionsInput } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { type Arrival, type Check, LESSON_STATUSES } from "../../core/records/lesson.ts";
import { contentOf, type LessonContent } from "../../core/records/lesson-content.ts";
import type { Project } from "../../core/records/project.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { maskDeep } from "../../screening/index.ts";
import { securityCheck } from "../checks/security-check.ts";
import { acceptConditions, validateBody, withTrueKind } from "./accept-content.ts";
import { propose } from "./propose.ts";

const IMPORTED = "imported:";

/** A lesson from outside, not yet masked. */
export interface Offer extends Omit<LessonContent, "preconditions"> {
  id?: string | undefined;
  preconditions?: PreconditionsInput | undefined;
  /** Who wrote it, where that is known. Only a maintainer is believed when it says a person did. */
  origin?: "person" | "model" | undefined;
}

/** The id under which a lesson travels: the one that it came with, else its own. */
export function portableId({ id, key }: StoredLesson): string {
  return key.startsWith(IMPORTED) ? key.slice(IMPORTED.length) : id;
}

/**
 * Returns a function that hands one offer to the gate as a candidate of `project`, and throws `invalid_input`
 * for a broken one. What any version has ever said is left alone, so an import can't undo a review.
 */
export async function lessonImporter(
  context: Context,
  project: Project,
  { dry_run }: { dry_run: boolean },
): Promise<(offer: Offer) => Promise<Arrival>> {
  const versions = await context.store.lessons.list({ project_id: project.id, status: LESSON_STATUSES });
  const own = versions.filter(({ project_id }) => project_id === project.id);
  const known = new Map<string, Arrival>([
    ...own.map(
      (lesson) => [digest(contentOf({ ...lesson, preconditions: undefined })), held(lesson)] as const,
    ),
    ...versions.map((lesson) => [lesson.content_hash, held(lesson)] as const),
  ]);

  async function admit({ id, origin }: Offer, content: LessonContent): Promise<Arrival> {
    if (dry_run) return judged(await securityCheck(context, content, []), { outcome: "added" });
    const edited = own.find((lesson) => lesson.id === id);
    const { lesson, created } = await propose(context, {
      content,
      project_id: project.id,
      origin: origin === "person" && context.actor.role === "maintainer" ? origin : "model",
      sources: [],
      ...(id !== undefined && (edited ? { id } : { key: IMPORTED + maskDeep(id) })),
    });
    return judged(lesson.checks.security, { outcome: created ? "added" : "known", id: lesson.id });
  }

  return async (offer) => {
    const content = await accepted(context, offer);
    const hash = digest(maskDeep(content));
    const earlier = known.get(hash);
    if (earlier) return earlier;
    warnIfForAnother(context, project, content);
    const arrival = await admit(offer, withConditions(project, content));
    known.set(hash, arrival.outcome === "added" ? { ...arrival, outcome: "known" } : arrival);
    return arrival;
  };
}

function held({ id, checks }: StoredLesson): Arrival {
  return judged(checks.security, { outcome: "known", id });
}

function judged({ verdict, findings }: Check, arrival: Arrival): Arrival {
  if (verdict !== "failed") return arrival;
  const reason = [...new Set(findings.map(({ message }) => message))].join(" ");
  return { ...arrival, outcome: "rejected", reason };
}

async function accepted(context: Context, { preconditions, ...offer }: Offer): Promise<LessonContent> {
  await validateBody(offer);
  const conditions = preconditions && acceptConditions(context, preconditions);
  return withTrueKind(context, contentOf({ ...offer, preconditions: conditions }));
}

/** Other tools store no conditions, so all that is known of where their lessons apply is the project. */
function withConditions({ name }: Project, content: LessonContent): LessonContent {
  if (content.preconditions || content.kind === "rule" || content.kind === "fact") return content;
  const preconditions = {
    must: [conditionFor("project", name)],
    must_not: [],
    typical_env: { project: name },
  };
  return { ...content, preconditions };
}

function warnIfForAnother({ warn }: Context, { name, aliases }: Project, content: LessonContent): void {
  const { blocking } = checkPreconditions(maskDeep(content.preconditions), { project: [name, ...aliases] });
  for (const { condition } of blocking.filter(({ reason }) => reason !== "unknown")) {
    warn({
      code: "other_project",
      message: `Lessons with the condition "${condition}" won't be offered in ${name} until it is edited.`,
    });
  }
}

import type { Context } from "../../core/context.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import {
  approve,
  confirm,
  decideOn,
  evaluate,
  expireDue,
  findLesson,
  type MaintainerStep,
  presentLesson,
  promote,
  RELEASED,
  rankCandidates,
  reject,
  restore,
  revert,
  reviewCards,
  type StepRequest,
  share,
} from "../../gate/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";
import { referenceTo } from "./lessons.ts";

export const lessonEvaluate: Handler<"lesson_evaluate"> = async (context, input) =>
  evaluate(context, { ...input, ...(await referenceTo(context, input)) });

export const lessonShare: Handler<"lesson_share"> = async (context, { preconditions, ...input }) =>
  share(context, await referenceTo(context, input), preconditions);

type StepInput = StepRequest & { project?: string | undefined };

export const lessonApprove: Handler<"lesson_approve"> = taking(approve);

export const lessonPromote: Handler<"lesson_promote"> = taking(promote);

export const lessonReject: Handler<"lesson_reject"> = taking(reject);

export const lessonRestore: Handler<"lesson_restore"> = taking(restore);

export const lessonConfirm: Handler<"lesson_confirm"> = taking(confirm);

export const lessonRollback: Handler<"lesson_rollback"> = async (context, input) => {
  const lesson = await taking(revert)(context, input);
  const shown = await context.store.exposures.list({ lesson_id: lesson.id, arm: "shown" });
  const sessions = shown
    .filter(({ version }) => version === lesson.version)
    .map(({ session_id }) => session_id);
  return { ...lesson, exposed_sessions: [...new Set(sessions)] };
};

function taking(step: MaintainerStep): (context: Context, input: StepInput) => Promise<Lesson> {
  return async (context, input) => {
    const request = { ...input, ...(await referenceTo(context, input)) };
    const targets = [{ subject: "lesson" as const, id: request.id }];
    return presentLesson(
      context,
      (await decideOn(context, { targets }, (inner) => step(inner, request))).result,
    );
  };
}

export const reviewQueue: Handler<"review_queue"> = async (context, { limit, offset, ...whereabouts }) => {
  await expireDue(context);
  const { lessons } = context.store;
  const project_id = (await locate(context, whereabouts, "read")).project?.id;
  const candidates = (await lessons.list({ project_id, status: "candidate" })).filter(
    // A shared candidate's card quotes other projects' runs, and a limited token can't decide on it anyway.
    (candidate) => candidate.project_id !== null || !context.actor.projects,
  );
  const ranked = rankCandidates(candidates);
  const groups = await reviewCards(context, ranked.slice(offset, offset + limit), project_id);
  const flagged = await lessons.list({ project_id, status: RELEASED, flagged: true });
  return {
    groups,
    total_groups: ranked.length,
    pending: candidates.length,
    flagged: flagged.map((lesson) => presentLesson(context, lesson)),
  };
};

export const reviewCard: Handler<"review_card"> = async (context, input) => {
  await expireDue(context);
  const reference = await referenceTo(context, input);
  const lesson = await findLesson(context, reference, ["candidate"]);
  const [card] = await reviewCards(context, rankCandidates([lesson]), reference.project_id);
  if (!card) throw new Error("Ranking one lesson must give one group.");
  return card;
};

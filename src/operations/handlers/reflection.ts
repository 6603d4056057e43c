import { type Context, seenBy } from "../../core/context.ts";
import { describeError, HardwonError } from "../../core/errors.ts";
import { LESSON_STATUSES } from "../../core/records/lesson.ts";
import { learnerRecords, rollBackExtractor, withdrawWorkOf } from "../../gate/index.ts";
import {
  askForDrafts,
  prepareReflection,
  REFLECTION,
  reflectAnew,
  reflectInTurn,
  submitReflection,
} from "../../learn/index.ts";
import { requireModel } from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const reflectionPrepare: Handler<"reflection_prepare"> = async (context, { max_tokens, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  return prepareReflection(filter.user_id ? seenBy(context, filter.user_id) : context, filter, max_tokens);
};

export const reflectionSubmit: Handler<"reflection_submit"> = submitReflection;

export const reflectionRun: Handler<"reflection_run"> = async (context, { limit, ...asked }) => {
  const model = requireModel(context).name;
  const { failure, ...reflected } = await reflectInTurn(
    {
      prepare: () => reflectionPrepare(context, asked),
      ask: (request) => askForDrafts(context, request),
      submit: (id, reply) => submitReflection(context, { id, reply, model }),
      progress: context.progress,
    },
    limit,
  );
  if (failure !== undefined) {
    const { message, hint } = describeError(failure);
    context.warn({ code: "reflection_stopped", message: `${message} ${hint} What is left stays due.` });
  }
  return reflected;
};

export const learnerRollback: Handler<"learner_rollback"> = async (context, { version, reason }) => {
  const extractors = await context.store.extractions.extractors();
  if (extractors.some((extractor) => extractor.version === version)) {
    const { withdrawn } = await rollBackExtractor(context, { version, reason });
    return { version, rolled_back: 0, dropped: 0, facts: withdrawn };
  }
  const noted = (await context.store.extractions.learnersFacts()).filter((each) => each.version === version);
  const { lessons, facts } = await withdrawWorkOf(context, version, reason);
  if (lessons.length + facts === 0) await requireKnown(context, version);
  const reflected = lessons.filter(({ learner }) => learner?.name === REFLECTION);
  for (const project_id of new Set([...reflected, ...noted].map((each) => each.project_id)))
    await reflectAnew(context, project_id);
  const dropped = lessons.filter(({ status }) => status === "expired").length;
  return { version, rolled_back: lessons.length - dropped, dropped, facts };
};

async function requireKnown(context: Context, version: string): Promise<void> {
  const lessons = await context.store.lessons.list({ status: LESSON_STATUSES });
  const facts = await context.store.extractions.learnersFacts();
  const versions = learnerRecords(lessons, facts).map((record) => record.version);
  if (versions.includes(version)) return;
  throw new HardwonError(
    "not_found",
    `No learner ${version} has drafted anything.`,
    versions.length > 0
      ? `The versions are: ${versions.join(", ")}.`
      : "No learner has drafted a lesson yet.",
  );
}

import type { z } from "zod";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import {
  degradation,
  expireDue,
  findVersions,
  presentToReader,
  RELEASED,
  reportHealth,
} from "../../gate/index.ts";
import { occurrenceFinder } from "../../learn/index.ts";
import { spendingDay } from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import type { effectSchema } from "../contracts/health.ts";
import { locate } from "../locate.ts";
import { referenceTo } from "./lessons.ts";

export const healthReport: Handler<"health_report"> = async (context, input) =>
  reportHealth(context, (await locate(context, input, "read")).project?.id);

export const lessonEffects: Handler<"lesson_effects"> = async (context, { limit, ...whereabouts }) => {
  await expireDue(context);
  const project_id = (await locate(context, whereabouts, "read")).project?.id;
  const learned = (await context.store.lessons.list({ project_id, status: RELEASED }))
    .filter(({ trigger }) => trigger?.signatures.length)
    .sort((a, b) => b.sources.length - a.sources.length);
  const inPrecedents = occurrenceFinder(context);
  const lessons = [];
  for (const lesson of learned.slice(0, limit)) {
    // A lint rule or a refusal by a host's tool is no case, and is on record only as precedents.
    const cases = await casesOf(context, lesson, project_id);
    lessons.push(effectOf(lesson, cases.length > 0 ? cases : await inPrecedents(lesson)));
  }
  return { lessons, total: learned.length };
};

interface Occurrence {
  at: string;
  session_id: string;
}

async function casesOf(
  { store }: Context,
  lesson: StoredLesson,
  asked: string | undefined,
): Promise<Occurrence[]> {
  const cited = await store.cases.failuresAt(lesson.sources.flatMap(({ memory_id }) => memory_id ?? []));
  const topics = cited
    .filter(({ error }) => lesson.trigger?.signatures.includes(error.signature))
    .map(({ topic }) => topic);
  return store.cases.failures({ project_id: lesson.project_id ?? asked }, [...new Set(topics)]);
}

function effectOf(lesson: StoredLesson, failures: readonly Occurrence[]): z.infer<typeof effectSchema> {
  const { id, title, project } = lesson;
  const released_at = lesson.released_at ?? lesson.proposed_at;
  const sessions = (since: boolean): number =>
    new Set(failures.filter(({ at }) => at > released_at === since).map(({ session_id }) => session_id)).size;
  return {
    id,
    title,
    project,
    released_at,
    failures_before: sessions(false),
    failures_since: sessions(true),
  };
}

export const lessonHistory: Handler<"lesson_history"> = async (context, { id, project, limit }) => {
  const reference = await referenceTo(context, { id, project });
  const versions = await findVersions(context, reference);
  const degrading = [];
  for (const version of versions.filter(isReleased)) degrading.push(...(await degradation(context, version)));
  return {
    degrading,
    versions: versions.map((version) => presentToReader(context, version)),
    exposures: await context.store.exposures.list({
      lesson_id: id,
      project_id: reference.project_id,
      limit,
    }),
  };
};

export const modelSpend: Handler<"model_spend"> = async (context, input) => {
  const { store, model, now } = context;
  const today = now().getTime();
  const days = [];
  for (let ago = input.days - 1; ago >= 0; ago--) {
    const day = spendingDay({ ...context, now: () => new Date(today - ago * DAY) });
    days.push({ day, ...(await store.extractions.spend(day)) });
  }
  return { model: model?.name ?? null, cap: model?.daily_token_cap ?? null, days };
};

export const requestList: Handler<"request_list"> = async (context, { limit, ...whereabouts }) => {
  const project_id = (await locate(context, whereabouts, "read")).project?.id;
  return { requests: (await context.store.exposures.problems({ project_id, limit })).toReversed() };
};

export const whoami: Handler<"whoami"> = async ({ actor: { name, role, projects }, policy, machine }) => ({
  name,
  role,
  policy,
  projects: projects ? [...projects] : null,
  local: machine !== undefined,
});

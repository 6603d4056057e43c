import { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { count } from "../../core/wording.ts";
import { recordedDataset } from "../evaluation/datasets.ts";
import { isReplayJudge, replayJudge } from "../evaluation/replay-judge.ts";
import { reportOn } from "../evaluation/report.ts";
import { expireDue } from "../expire-due.ts";
import { doubtsAbout, FRESH_DAYS } from "../flags.ts";
import { presentLesson } from "../present-lesson.ts";
import { rankCandidates } from "../queue/rank-candidates.ts";
import { isReleased, RELEASED } from "../rules/release-policy.ts";
import { type Decay, decaySchema, findDecay } from "./decay.ts";
import { dogmaSchema, findDogma } from "./dogma.ts";
import { usesOf } from "./uses-of.ts";
import { workedProblems } from "./worked-problems.ts";

const aboutLesson = z.object({
  id: z.string(),
  version: z.number(),
  title: z.string(),
  next_step: z.string(),
});

export const healthSchema = z.object({
  dogma: dogmaSchema,
  over_abstraction: z.array(aboutLesson.extend({ covered: z.number(), total: z.number() })),
  degrading: z.array(aboutLesson.extend(decaySchema.shape)),
  stale: z.array(aboutLesson.extend({ reason: z.string() })),
  queue: z.object({ pending: z.number(), groups: z.number(), oldest: z.string().nullable() }),
});

export type HealthReport = z.infer<typeof healthSchema>;

/** Looks for the ways in which a library of lessons goes bad. Without a project, it covers them all. */
export async function reportHealth(context: Context, project_id: string | undefined): Promise<HealthReport> {
  await expireDue(context);
  const lessons = await context.store.lessons.list({
    project_id,
    status: [...RELEASED, "candidate", "demoted"],
  });
  const candidates = lessons.filter(({ status }) => status === "candidate");
  const { problems, baseline } = await workedProblems(context, project_id);
  const report: HealthReport = {
    dogma: findDogma(problems, baseline),
    over_abstraction: [],
    degrading: [],
    stale: lessons.filter(isReleased).flatMap((lesson) => staleness(context, lesson)),
    queue: {
      pending: candidates.length,
      groups: rankCandidates(candidates).length,
      oldest: candidates.map(({ proposed_at }) => proposed_at).sort()[0] ?? null,
    },
  };
  for (const lesson of lessons) {
    report.over_abstraction.push(...(await overAbstraction(context, lesson)));
    report.degrading.push(...(await degradation(context, lesson)));
  }
  return report;
}

async function overAbstraction(
  context: Context,
  lesson: StoredLesson,
): Promise<HealthReport["over_abstraction"]> {
  if (lesson.sources.length === 0 || lesson.status === "demoted" || isKnownToCover(lesson)) return [];
  const dataset = await recordedDataset(context, lesson);
  const { covered, total } = reportOn(dataset, replayJudge(lesson, dataset));
  if (covered === total) return [];
  const next_step = `It misses ${count(total - covered, "case")} that it came from. \`hardwon evaluate ${lesson.id}\` names them: edit it to fit, or split it.`;
  return [{ ...named(lesson), covered, total, next_step }];
}

/** The gate's own replay stands if today's judge made it, with a case for all that the lesson cites now. */
function isKnownToCover({ sources, evaluations: { recorded } }: StoredLesson): boolean {
  const sessions = new Set(sources.map(({ session_id }) => session_id)).size;
  const failures = sources.filter(({ shows }) => shows === "failure").length;
  const { judge, covered, total } = recorded;
  return isReplayJudge(judge) && covered === total && total >= Math.max(sessions, failures);
}

async function degradation(context: Context, lesson: StoredLesson): Promise<HealthReport["degrading"]> {
  const decay = lesson.tally.health.deviations === 0 ? undefined : findDecay(await usesOf(context, lesson));
  return decay ? [{ ...named(lesson), ...decay, next_step: againstDecay(lesson, decay) }] : [];
}

function againstDecay({ id, status }: StoredLesson, { changed: [fact] }: Decay): string {
  const cause = fact
    ? `${fact.key} went from ${fact.was} to ${fact.now}: edit its conditions to rule that out`
    : "No recorded fact changed: check its steps and edit them";
  return status === "demoted"
    ? `${cause}. It is demoted meanwhile.`
    : `${cause}, or run \`hardwon rollback ${id}\`.`;
}

function staleness(context: Context, lesson: StoredLesson): HealthReport["stale"] {
  const { age_days } = presentLesson(context, lesson);
  const reasons = doubtsAbout(lesson).map(({ message }) => message);
  if (age_days > FRESH_DAYS) reasons.push(`Nothing has confirmed it for ${count(age_days, "day")}.`);
  const next_step = `If it still holds, run \`hardwon confirm ${lesson.id}\`. If not, edit it or roll it back.`;
  return reasons.length === 0 ? [] : [{ ...named(lesson), reason: reasons.join(" "), next_step }];
}

function named({ id, version, title }: StoredLesson): Pick<StoredLesson, "id" | "version" | "title"> {
  return { id, version, title };
}

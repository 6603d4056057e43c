import type { Context } from "../core/context.ts";
import { canonicalJson } from "../core/digest.ts";
import { contentOf, type LessonContent } from "../core/records/lesson-content.ts";
import type { Origin } from "../core/records/memory.ts";
import { atGate, endPause, type Proposal, propose, reportContradiction } from "../gate/index.ts";
import { askModel, rememberFacts } from "../memory/index.ts";
import { standingVersion } from "./drafting/standing.ts";
import type { Draft, Evidence, Finding, Learner } from "./learner.ts";

type Author = Omit<Learner, "learn">;

/**
 * Runs one learner and acts on what it finds. Each finding is a short transaction of its own, so none is open while
 * the learner drafts or waits for a model. Acting on a finding twice changes nothing.
 */
export async function runLearner<Occasion>(
  context: Context,
  learner: Learner<Occasion>,
  news: Occasion,
): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for await (const finding of learner.learn(evidenceFor(context, learner), news)) {
    if (finding.type === "draft") proposals.push(...(await proposeDraft(context, learner, finding.draft)));
    else await record(context, finding);
  }
  return proposals;
}

function evidenceFor(context: Context, learner: Author): Evidence {
  const { store, settings, progress, model } = context;
  return {
    ...{ store, settings, progress },
    wordingOf: (draft) => wordingOf(context, learner, draft),
    ...(model && { askModel: (request, reply) => askModel(context, request, reply) }),
  };
}

/** What stands is looked up under the gate's lock, so two runs that draft the same lesson store it once. */
function proposeDraft(outer: Context, learner: Author, draft: Draft): Promise<Proposal[]> {
  return atGate(outer, async (context) => {
    if ("id" in draft && (await context.store.lessons.get(draft.id))?.version !== draft.based_on) return [];
    const proposal = await propose(context, {
      ...draft,
      content: await wordingOf(context, learner, draft),
      origin: originOf(learner, draft),
      learner: { name: learner.name, version: learner.version },
    });
    return [proposal];
  });
}

async function wordingOf({ store }: Context, learner: Author, draft: Draft): Promise<LessonContent> {
  const { substanceOf } = learner;
  if (!substanceOf || !("key" in draft)) return draft.content;
  const standing = await standingVersion(store, draft.project_id, draft.key, originOf(learner, draft));
  const isSame =
    standing && canonicalJson(substanceOf(standing)) === canonicalJson(substanceOf(draft.content));
  return isSame ? contentOf(standing) : draft.content;
}

function originOf(learner: Author, draft: Draft): Origin {
  return learner.origin === "model" ? "model" : (draft.origin ?? "rule");
}

function record(context: Context, finding: Exclude<Finding, { type: "draft" }>): Promise<void> {
  switch (finding.type) {
    case "contradiction":
      return reportContradiction(context, finding.lesson_id, finding.source);
    case "pause_over":
      return endPause(context, finding.lesson_id, finding.version);
    case "project_facts":
      return rememberFacts(context, { id: finding.project_id }, finding.facts, finding.at);
    case "same_facts":
      return context.store.facts.setGroup(finding.memory_ids, finding.key);
    case "warning":
      return Promise.resolve(context.warn(finding.warning));
  }
}

import { type Context, seenBy } from "../core/context.ts";
import { canonicalJson } from "../core/digest.ts";
import type { Finding as Objection } from "../core/records/lesson.ts";
import { contentOf, type LessonContent } from "../core/records/lesson-content.ts";
import type { Origin } from "../core/records/memory.ts";
import {
  atGate,
  discredit,
  endPause,
  objectionsTo,
  type Proposal,
  propose,
  proposeRetirement,
  reportContradiction,
} from "../gate/index.ts";
import { askModel, rememberFacts } from "../memory/index.ts";
import { standingVersion } from "./drafting/standing.ts";
import type { Draft, Evidence, Finding, Learner } from "./learner.ts";
import { ownerOfDraft } from "./owner-of-draft.ts";

type Author = Omit<Learner, "learn">;

/**
 * Runs one learner and acts on what it finds. Each finding is a short transaction of its own, so none is open while
 * the learner drafts or waits for a model. Acting on a finding twice changes nothing.
 *
 * A learner knows nothing of users. A draft that mixes several users' words is dropped, and the learner is run again
 * on what each of them may see. `isConcerned` spares the users whom the news is not about.
 */
export async function runLearner<Occasion>(
  context: Context,
  learner: Learner<Occasion>,
  news: Occasion,
  isConcerned: (user_id: string) => boolean = () => true,
): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  const mixed = new Set<string | null>();
  for await (const finding of learner.learn(evidenceFor(context, learner), news)) {
    if (finding.type !== "draft") await record(context, finding);
    else {
      const outcome = await proposeToOwner(context, learner, finding.draft);
      if ("mixes" in outcome) for (const user_id of outcome.mixes) mixed.add(user_id);
      else proposals.push(...outcome);
    }
  }
  for (const user_id of mixed) {
    if (user_id === null || isConcerned(user_id))
      proposals.push(...(await runLearner(seenBy(context, user_id), learner, news)));
  }
  return proposals;
}

/** The gate sees what the lesson's owner may see, so that its checks quote nobody else. */
async function proposeToOwner(
  context: Context,
  learner: Author,
  draft: Draft,
): Promise<Proposal[] | { mixes: (string | null)[] }> {
  const owner = await ownerOfDraft(context.store, draft);
  // A new version keeps its lesson's owner, so it can't be made again for each user.
  if ("id" in draft) return "mixes" in owner ? [] : proposeDraft(context, learner, draft);
  if ("viewer" in owner) return proposeDraft(seenBy(context, owner.viewer), learner, draft);
  // Within one user's sight, the only other words are those of no user.
  return context.store.viewer === undefined ? owner : proposeDraft(context, learner, draft);
}

function evidenceFor(context: Context, learner: Author): Evidence {
  const { store, settings, progress, now, model } = context;
  return {
    ...{ store, settings, progress, now },
    wordingOf: (draft) => wordingOf(context, learner, draft),
    objectionsTo: (draft) => objectionsToDraft(context, learner, draft),
    ...(model && { askModel: (request, reply) => askModel(context, request, reply) }),
  };
}

async function objectionsToDraft(context: Context, learner: Author, draft: Draft): Promise<Objection[]> {
  const owner = await ownerOfDraft(context.store, draft);
  const revised = "id" in draft ? await context.store.lessons.get(draft.id) : undefined;
  const isMisplaced = revised && "viewer" in owner && ![null, revised.user_id].includes(owner.viewer ?? null);
  if ("mixes" in owner || isMisplaced)
    return [{ code: "personal", message: "It would tell others what one user's records hold." }];
  return objectionsTo(context, { ...draft, origin: await originOf(context, learner, draft) });
}

/** What stands is looked up under the gate's lock, so two runs that draft the same lesson store it once. */
function proposeDraft(outer: Context, learner: Author, draft: Draft): Promise<Proposal[]> {
  return atGate(outer, async (context) => {
    if ("id" in draft && (await context.store.lessons.get(draft.id))?.version !== draft.based_on) return [];
    const proposal = await propose(context, {
      ...draft,
      content: await wordingOf(context, learner, draft),
      origin: await originOf(context, learner, draft),
      learner: { name: learner.name, version: learner.version },
    });
    return [proposal];
  });
}

async function wordingOf(context: Context, learner: Author, draft: Draft): Promise<LessonContent> {
  const { substanceOf } = learner;
  if (!substanceOf || !("key" in draft)) return draft.content;
  const standing = await standingVersion(
    context.store,
    draft.project_id,
    draft.key,
    await originOf(context, learner, draft),
  );
  const isSame =
    standing && canonicalJson(substanceOf(standing)) === canonicalJson(substanceOf(draft.content));
  return isSame ? contentOf(standing) : draft.content;
}

/** The rules only rearrange their evidence, so what they draw from a model's words is still the model's. */
async function originOf({ store }: Context, learner: Author, draft: Draft): Promise<Origin> {
  if (learner.origin === "model") return "model";
  if (draft.origin) return draft.origin;
  const cited = await store.memories.get(draft.sources.flatMap(({ memory_id }) => memory_id ?? []));
  return cited.some(({ origin }) => origin === "model") ? "model" : "rule";
}

function record(context: Context, finding: Exclude<Finding, { type: "draft" }>): Promise<void> {
  switch (finding.type) {
    case "contradiction":
      return reportContradiction(context, finding.lesson_id, finding.source);
    case "discredited":
      return discredit(context, finding.lesson_id, finding.version, finding.reason);
    case "pause_over":
      return endPause(context, finding.lesson_id, finding.version);
    case "retirement":
      return proposeRetirement(context, finding.lesson_id, finding.version, finding.reason);
    case "project_facts":
      return rememberFacts(context, { id: finding.project_id }, finding.facts, finding.at);
    case "same_facts":
      return context.store.facts.setGroup(finding.memory_ids, finding.key);
    case "warning":
      return Promise.resolve(context.warn(finding.warning));
  }
}

import type { z } from "zod";
import { digest } from "../../../core/digest.ts";
import { contentOf, type LessonContent } from "../../../core/records/lesson-content.ts";
import { isReleased, type StoredLesson } from "../../../core/records/stored-lesson.ts";
import { excerpt } from "../../../core/wording.ts";
import { maskSecrets } from "../../../screening/index.ts";
import { distinctTermsOf, plainName } from "../../../text/index.ts";
import type { Draft, Evidence, Finding, Learner } from "../../learner.ts";
import { likeness } from "./due.ts";
import { citationsOf, type Grounds, groundDraft, Refusal } from "./ground-draft.ts";
import { type Background, draftSchema, PROMPT_VERSION, type Reply, retirementSchema } from "./prompt.ts";

export const REFLECTION = "reflection";

/** A model's reply to one digest, with all that it is held against. */
export interface Answer extends Omit<Grounds, "store">, Background {
  project_id: string | null;
  reply: Reply;
  /** Told of each item that goes no further. Only a `mendable` one is worth the model's second try. */
  refuse(refusal: { item: unknown; title: string; reason: string; mendable: boolean }): void;
}

/** A draft that says what a known lesson says. Asking again would change nothing. */
class Repeat extends Refusal {}

const LONGEST_TITLE = 200;
/** Titles that share this much of their terms say the same. */
const SAME_ADVICE = 0.7;

/** Turns one model's replies into drafts. Each prompt and model is a version of its own. */
export function reflection(model: string): Learner<Answer> {
  return {
    name: REFLECTION,
    version: `${PROMPT_VERSION}/${model}`,
    origin: "model",

    async *learn(evidence, answer) {
      for (const item of answer.reply.lessons)
        yield* unlessRefused(item, answer, () => draftFrom(item, evidence, answer));
      for (const item of answer.reply.retire ?? [])
        yield* unlessRefused(item, answer, async () => retirementFrom(item, answer));
    },
  };
}

async function* unlessRefused(
  item: unknown,
  { refuse }: Answer,
  read: () => Promise<Finding>,
): AsyncIterable<Finding> {
  try {
    yield await read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { title, id } = Object(item);
    refuse({
      item,
      title: excerpt(maskSecrets(String(title ?? id ?? "(no title)")), LONGEST_TITLE),
      reason: maskSecrets(error.message),
      mendable: !(error instanceof Repeat),
    });
  }
}

async function draftFrom(item: unknown, evidence: Evidence, answer: Answer): Promise<Finding> {
  const given = parsed(draftSchema, item);
  const { content, sources } = await groundDraft(given, { ...answer, store: evidence.store });
  const revised = given.revises ? knownLesson(given.revises, answer) : undefined;
  const others = answer.lessons.filter(({ id }) => id !== revised?.id);
  const restated = others.find((lesson) => saysTheSame(lesson, content));
  if (restated?.status === "rejected") throw new Repeat(`It repeats ${restated.id}, which was rejected.`);
  if (restated && isReleased(restated)) throw new Repeat(`${restated.id} already says this.`);

  const base = restated ?? revised;
  const draft: Draft = {
    content,
    sources,
    project_id: answer.project_id,
    // A lesson keeps its kind through all of its versions.
    ...(base?.kind === content.kind
      ? { id: base.id, based_on: base.version }
      : { key: `reflection:${digest(plainName(content.title)).slice(0, 16)}` }),
  };
  const [objection] = await evidence.objectionsTo(draft);
  if (objection) throw new Refusal(`${objection.message}${objection.quote ? ` "${objection.quote}"` : ""}`);
  // A restatement of a lesson that waits is more evidence for that lesson, in the words that it has.
  return { type: "draft", draft: restated ? { ...draft, content: contentOf(restated) } : draft };
}

function saysTheSame(known: StoredLesson, { kind, title }: LessonContent): boolean {
  const [own, other] = [new Set(distinctTermsOf(title)), new Set(distinctTermsOf(known.title))];
  return known.kind === kind && likeness(own, other) >= SAME_ADVICE;
}

/** A model's reasons are unreviewed words, so a maintainer is given only a person's words or the other lesson's id. */
function retirementFrom(item: unknown, answer: Answer): Finding {
  const { id, merged_into, evidence } = parsed(retirementSchema, item);
  const { version } = knownLesson(id, answer);
  const cited = citationsOf(evidence ?? [], answer.records);
  if (merged_into && merged_into !== id) {
    const reason = `It may be merged into ${knownLesson(merged_into, answer).id}.`;
    return { type: "retirement", lesson_id: id, version, reason };
  }
  if (cited.length === 0) throw new Refusal("Retiring a lesson takes evidence, or another that says it now.");
  const said = cited.find(({ record }) => record.type === "message");
  const source = said?.record.type === "message" ? said.record.messages[0] : undefined;
  const reason = source
    ? `What a person said on ${source.observation_date.slice(0, 10)} speaks against it: see ${source.id}.`
    : "Later failures speak against it.";
  return { type: "retirement", lesson_id: id, version, reason };
}

function knownLesson(id: string, { lessons }: Background): StoredLesson {
  const lesson = lessons.findLast((each) => each.id === id);
  if (!lesson) throw new Refusal(`${excerpt(id, 40)} is not among the known lessons.`);
  if (lesson.status === "rejected") throw new Repeat(`${id} was rejected.`);
  return lesson;
}

function parsed<Schema extends z.ZodType>(schema: Schema, item: unknown): z.output<Schema> {
  const result = schema.safeParse(item);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".") || "item"}: ${message}`);
  throw new Refusal(`It is not in the form asked for. ${problems.join("; ")}.`);
}

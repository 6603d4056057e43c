import type { z } from "zod";
import { firesOn, matchQuery } from "../../advice/index.ts";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import type { FixPart } from "../../core/records/case.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import type { Moment, momentsSchema, ReviewCard } from "../../core/records/reports.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { isAdvised } from "../checks/harm-check.ts";
import { describeCase } from "../evaluation/report.ts";
import { presentLesson } from "../lessons/present-lesson.ts";
import { failedChecks, reasonToWait } from "../rules/release-policy.ts";
import type { CandidateGroup } from "./rank-candidates.ts";

const LONGEST_MOMENT = 1200;
const LINES_COMPARED = 200;
type Place = Partial<Source>;

/** One failure that a lesson rests on, and what cured it in the same session. */
async function momentsOf(
  context: Context,
  lesson: StoredLesson,
  cases: readonly EvaluationCase[],
): Promise<z.infer<typeof momentsSchema>> {
  const citedFix = lesson.sources.find(({ shows }) => shows === "fix");
  const failures = lesson.sources.filter(({ shows }) => shows === "failure");
  const failure: Place | undefined =
    failures.find(({ session_id }) => session_id === citedFix?.session_id) ??
    failures[0] ??
    cases.find(({ expect, memory_id }) => expect === "fire" && memory_id !== undefined);
  const fix = citedFix ?? (await stepAsAdvised(context, lesson, failure));
  const parts = (await partsOf(context, failure, fix)).filter((part) => isAdvised(lesson, part));
  const done = parts.filter(({ kind }) => kind !== "drop").map(({ text }) => text);
  const changes = naming(done.length > 0 ? done : commandsIn(lesson));

  const preparations: Moment[] = [];
  for (const memory_id of new Set(parts.flatMap((part) => part.memory_id ?? []))) {
    if (memory_id === fix?.memory_id) continue;
    const step = await momentAt(context, { session_id: fix?.session_id, memory_id }, changes);
    if (step) preparations.push(step);
  }
  return {
    failure: await momentAt(context, failure, (text) => errorIn(text, lesson, failure)),
    preparations,
    fix: await momentAt(context, fix, changes),
  };
}

/** What the learner saw being done differently. */
async function partsOf({ store }: Context, failure?: Place, fix?: Place): Promise<FixPart[]> {
  if (failure?.memory_id === undefined || !fix) return [];
  const recorded = await store.cases.failuresAt([failure.memory_id]);
  return recorded.find((each) => each.fix?.memory_id === fix.memory_id)?.fix?.parts ?? [];
}

/** A written lesson cites whole sessions. Its fix is the first step after the failure that ran what it advises, and worked. */
async function stepAsAdvised(
  { store }: Context,
  lesson: StoredLesson,
  failure: Place | undefined,
): Promise<Place | undefined> {
  const commands = commandsIn(lesson);
  if (failure?.session_id === undefined || commands.length === 0) return undefined;
  for (const run of await store.runs.bySession(failure.session_id)) {
    const steps = await store.runs.steps(run.id);
    const failed = steps.findIndex(({ memory_id }) => memory_id === failure.memory_id);
    if (failed < 0) continue;
    const cure = steps.slice(failed + 1).find(({ ok, input }) => {
      const { command } = Object(input) as { command?: unknown };
      return ok && typeof command === "string" && commands.some((each) => command.includes(each));
    });
    return cure && { session_id: failure.session_id, memory_id: cure.memory_id };
  }
  return undefined;
}

function commandsIn({ steps = [] }: StoredLesson): string[] {
  return steps.flatMap((step) => step.match(/`[^`\n]+`/g) ?? []).map((code) => code.slice(1, -1));
}

/** Picks those of `words` that a step holds, or else the call that it opens with. */
function naming(words: readonly string[]): (text: string) => string[] {
  return (text) => {
    const held = words.filter((word) => word !== "" && text.includes(word));
    return held.length > 0 ? held : text.replace(/^\$ /, "").split("\n", 1);
  };
}

/** The words that the lesson quotes from this memory, or else the line that fits its symptom best. */
function errorIn(text: string, lesson: StoredLesson, failure: Place | undefined): string[] {
  const cited = lesson.sources.filter(({ memory_id }) => memory_id === failure?.memory_id);
  const quoted = cited.flatMap(({ quote }) => quote ?? []);
  if (quoted.length > 0) return quoted;
  const [best] = text
    .split("\n")
    .slice(-LINES_COMPARED)
    .map((line) =>
      line
        .trim()
        .slice(0, LONGEST_MOMENT / 3)
        .toWellFormed(),
    )
    .map((line) => ({ line, fit: matchQuery(lesson, line) }))
    .sort((a, b) => b.fit - a.fit);
  return best && best.fit > 0 ? [best.line] : [];
}

async function momentAt(
  { store }: Context,
  place: Place | undefined,
  quotesIn: (text: string) => string[],
): Promise<Moment | null> {
  const [memory] = place?.memory_id === undefined ? [] : await store.memories.get([place.memory_id]);
  const whole = memory?.state === "visible" ? memory.text : place?.quote;
  if (whole === undefined) return null;
  const quotes = [...new Set(quotesIn(whole))];
  const text = shortened(whole, quotes[0] ?? "");
  return {
    session_id: place?.session_id ?? null,
    text,
    quotes: quotes.filter((each) => text.includes(each)),
  };
}

/** A step's text opens with its command and mostly ends with its result. Of the middle, only the quote is kept. */
function shortened(text: string, quote: string): string {
  if (text.length <= LONGEST_MOMENT) return text;
  const ends = [text.slice(0, LONGEST_MOMENT / 3), text.slice((-2 * LONGEST_MOMENT) / 3)];
  const isLost = text.includes(quote) && !ends.some((end) => end.includes(quote));
  const kept = isLost ? ends.toSpliced(1, 0, quote.slice(0, LONGEST_MOMENT)) : ends;
  return kept.join("\n…\n").toWellFormed();
}

const MOST_EXAMPLES = 5;
const REQUESTS_REPLAYED = 200;

/** A card for each group. A shared lesson is replayed on the requests of `project_id`, or without one on everyone's. */
export async function reviewCards(
  context: Context,
  groups: readonly CandidateGroup[],
  project_id: string | undefined,
): Promise<ReviewCard[]> {
  const requestsIn = new Map<string | undefined, EvaluationCase[]>();
  const cards: ReviewCard[] = [];
  for (const group of groups) {
    const project = group.lead.project_id ?? project_id;
    const requests = requestsIn.get(project) ?? (await latestRequests(context, project));
    requestsIn.set(project, requests);
    cards.push(await cardOf(context, group, requests));
  }
  return cards;
}

async function latestRequests({ store }: Context, project_id: string | undefined): Promise<EvaluationCase[]> {
  return (await store.exposures.problems({ project_id, limit: REQUESTS_REPLAYED }))
    .toReversed()
    .map(({ query, environment, session_id }) => ({ expect: "fire", query, environment, session_id }));
}

async function cardOf(
  context: Context,
  { lead, similar, recurrence, risk }: CandidateGroup,
  requests: readonly EvaluationCase[],
): Promise<ReviewCard> {
  const cases = (await context.store.datasets.get(lead.evaluations.recorded.dataset_hash))?.cases ?? [];
  const versions = await context.store.lessons.versions(lead.id);
  const others = versions.filter(({ version }) => version !== lead.version);
  const before = others.find(isReleased) ?? others.find(({ version }) => version === lead.based_on);
  return {
    lesson: presentLesson(context, lead),
    waits_because: reasonToWait(lead, versions, context.policy) ?? "It was proposed under the team policy.",
    approvable: failedChecks(lead).length === 0,
    recurrence,
    risk,
    similar: similar.map((other) => ({ ...other, text: cutShort(lessonView(other).content) })),
    diff: before ? await diffAgainst(before, lead) : null,
    diff_from: before?.version ?? null,
    quotes: lead.origin === "model" ? await quotesInContext(context, lead) : [],
    ...(await momentsOf(context, lead, cases)),
    would_fire: wouldFire(lead, [...cases, ...requests]),
  };
}

function cutShort(text: string): string {
  return text.length <= LONGEST_MOMENT ? text : `${text.slice(0, LONGEST_MOMENT).toWellFormed()}…`;
}

const MOST_QUOTES = 8;
const AROUND_QUOTE = 300;

/** A quote can mean the opposite without its neighbours, as "use npm" does after "never". */
async function quotesInContext({ store }: Context, { sources }: StoredLesson): Promise<ReviewCard["quotes"]> {
  const cited = sources.filter(({ quote, memory_id }) => quote && memory_id).slice(0, MOST_QUOTES);
  const memories = await store.memories.get(cited.flatMap(({ memory_id }) => memory_id ?? []));
  return cited.flatMap(({ session_id, memory_id, quote = "" }) => {
    const memory = memories.find(({ id, state }) => id === memory_id && state === "visible");
    const at = memory?.text.indexOf(quote) ?? -1;
    if (!memory || at < 0) return [];
    const [from, to] = [Math.max(0, at - AROUND_QUOTE), at + quote.length + AROUND_QUOTE];
    const text = `${from > 0 ? "…" : ""}${memory.text.slice(from, to)}${to < memory.text.length ? "…" : ""}`;
    const speaker = memory.speaker ?? memory.role ?? memory.origin;
    return { session_id, memory_id: memory.id, speaker, text: text.toWellFormed(), quotes: [quote] };
  });
}

/** Its examples are as varied as they can be: a wording comes again only once the others have had their turn. */
function wouldFire(lesson: StoredLesson, cases: readonly EvaluationCase[]): ReviewCard["would_fire"] {
  const fired = cases
    .filter((each) => firesOn(lesson, each))
    .map((each) => ({ session_id: each.session_id ?? null, text: describeCase(each) }));
  const seen = new Set<string>();
  const firsts = fired.filter(({ text }) => !seen.has(text) && seen.add(text));
  const examples = [...new Set([...firsts, ...fired])].slice(0, MOST_EXAMPLES);
  return { count: fired.length, of: cases.length, examples };
}

const DIFF_TIME_LIMIT = 1000;

/** A version's lines against those of another, each after `+`, `-` or a space. */
export async function diffAgainst(before: StoredLesson, lesson: StoredLesson): Promise<string> {
  const { diffLines } = await import("diff");
  const [removed, added] = [inFull(before), inFull(lesson)];
  const changes = diffLines(removed, added, { timeout: DIFF_TIME_LIMIT }) ?? [
    { value: removed, removed: true, added: false },
    { value: added, removed: false, added: true },
  ];
  const lines = changes.flatMap((change) =>
    change.value
      .slice(0, -1)
      .split("\n")
      .map((line) => `${change.added ? "+" : change.removed ? "-" : " "} ${line}`),
  );
  return lines.join("\n");
}

/** With the parts that agents aren't shown, so that no change escapes the reviewer. */
function inFull(lesson: StoredLesson): string {
  const { preconditions, lifetime_ms, trigger } = lesson;
  const lines = [
    lessonView(lesson).content,
    preconditions && `Typically: ${JSON.stringify(preconditions.typical_env)}`,
    lifetime_ms && `Lapses after days: ${lifetime_ms / DAY}`,
    trigger && `Matches: ${JSON.stringify(trigger)}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

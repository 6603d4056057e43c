import { cleanText } from "../../../core/clean-text.ts";
import { HardwonError } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import { lessonView } from "../../../core/records/lesson-view.ts";
import { count, excerpt } from "../../../core/wording.ts";
import type { Reflected } from "../../../learn/index.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { inCommands } from "../in-commands.ts";
import { labelled, paint } from "../paint.ts";

const MOST_QUOTES = 2;
const LONGEST_QUOTE = 200;

/** The best attested first. A draft that a later digest revised stands once, in its last words. */
export function rankDrafts(created: readonly Lesson[]): Lesson[] {
  const latest = new Map(created.map((lesson) => [lesson.id, lesson]));
  return [...latest.values()]
    .filter(({ status }) => status === "candidate")
    .sort((a, b) => b.evidence.length - a.evidence.length);
}

/** One numbered list with the evidence beside each draft, and then what the checks refused. */
export function showDrafts(drafts: readonly Lesson[], reflected: Reflected): string {
  const { refused, digests, remaining, facts, summaries, version } = reflected;
  const reasons = refused.map(({ title, reason }) => `  ${title}\n    ${paint("dim", cleanText(reason))}`);
  return [
    `\nThe model read ${count(digests, "digest")}. ${count(drafts.length, "draft", "drafts")} passed the checks${drafts.length > 1 ? ", the best attested first" : ""}.`,
    ...drafts.map(showDraft),
    facts + summaries > 0 &&
      `It also noted ${count(facts, "fact")} and ${count(summaries, "session summary", "session summaries")}, which recall finds now.\nTo undo all of this model's work: hardwon learner rollback ${version}`,
    refused.length > 0 && [paint("bold", `Refused by the checks: ${refused.length}`), ...reasons].join("\n"),
    remaining > 0 &&
      `${count(remaining, "digest is", "digests are")} still due. The same command goes on from here.`,
    drafts.length > 0 &&
      "No agent is told of a draft until you approve it. To edit or reject: hardwon review",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The lesson's own words are never shortened, since they are what is approved. */
function showDraft(lesson: Lesson, index: number): string {
  const { id, version, kind, project, evidence, sources, flags } = lesson;
  const { title, symptom, cause, instead, steps, body, only_if, not_if } = lessonView(lesson);
  const quotes = (shows: string): string[] =>
    [...new Set(sources.flatMap((source) => (source.shows === shows && source.quote) || []))]
      .slice(0, MOST_QUOTES)
      .map((quote) => `"${excerpt(cleanText(quote), LONGEST_QUOTE)}"`);
  const name = version > 1 ? `${id}, reworded as v${version}` : id;
  return [
    paint("bold", `${index + 1}. ${title}`),
    `  ${paint("dim", `${kind} in ${project ?? "every project"}, from ${count(evidence.length, "session")}, ${name}`)}`,
    ...labelled("Symptom", [symptom]),
    ...labelled("Cause", [cause]),
    ...labelled(instead ? "Instead" : "Do", steps),
    ...labelled("Says", [body]),
    ...labelled("Only if", only_if),
    ...labelled("Not if", not_if),
    ...labelled("Said", quotes("statement")),
    ...labelled("Failed", quotes("failure")),
    ...labelled(
      "Mind",
      flags.map(({ message }) => paint("yellow", message)),
    ),
  ].join("\n");
}

/** Asks once which drafts to approve. Each approval is tied to the words that were shown. */
export async function approveSeveral(memory: Operations, drafts: readonly Lesson[]): Promise<void> {
  if (drafts.length === 0) return;
  const { isCancel, log, text } = await import("@clack/prompts");
  const answer = await text({
    message: "Which do you approve?",
    placeholder: 'numbers, such as "1 3-5", or "all". Enter leaves them waiting',
    validate: (given = "") =>
      chosenOf(drafts, given) ? undefined : `Give numbers from 1 to ${drafts.length}.`,
  });
  const chosen = isCancel(answer) ? [] : (chosenOf(drafts, answer ?? "") ?? []);
  const actions = chosen.map(({ id, version, content_hash }) => ({
    action: "approve" as const,
    id,
    version,
    content_hash,
  }));
  try {
    if (actions.length > 0) await memory.decisionTake({ actions });
  } catch (error) {
    if (!(error instanceof HardwonError)) throw error;
    return log.error(`None was approved. ${error.message} ${inCommands(error.hint)}`);
  }
  const undo = chosen.length > 0 ? " `hardwon undo` takes it back." : "";
  log.success(`${chosen.length} approved, and ${drafts.length - chosen.length} left waiting.${undo}`);
}

/** The items that "1 3-5" or "all" names. Undefined if it names one that isn't there. */
export function chosenOf<Item>(items: readonly Item[], answer: string): Item[] | undefined {
  const chosen = new Set<Item>();
  for (const word of answer.replace(/\ball\b/i, `1-${items.length}`).match(/[^\s,]+/g) ?? []) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from >= 1 && from <= to && to <= items.length)) return undefined;
    for (const item of items.slice(from - 1, to)) chosen.add(item);
  }
  return [...chosen];
}

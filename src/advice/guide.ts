import type { Guidance, Occasion } from "../core/records/delivery.ts";
import type { CodeChange } from "../core/records/memory.ts";
import { SHELL_TOOL, type ToolCall } from "../core/records/run.ts";
import type { LiveLesson } from "../core/records/stored-lesson.ts";
import { excerpt } from "../core/wording.ts";
import { handles, normalisePath, samePath } from "../memory/index.ts";
import { frame } from "../screening/index.ts";
import { estimateTokens } from "../text/index.ts";
import { type BriefingRequest, composeBriefing } from "./compose-briefing.ts";
import type { Knowledge } from "./knowledge.ts";
import { matchCall } from "./match/match-call.ts";
import { matchQuery } from "./match/match-query.ts";
import { pack } from "./render/pack.ts";
import { pointToLesson, wordLesson } from "./render/word-lesson.ts";
import { type Chosen, choose, LONGEST_QUERY, offerOf } from "./select/choose.ts";
import { DEFAULT_LIMIT } from "./select/select-lessons.ts";

/** Hosts cut what a hook says at about 2,500 tokens, and one answer may hold several of these. */
const NOTE_TOKENS = 900;

const HEADINGS = {
  caution: "Hardwon has a lesson that speaks against this call:",
  denial: "This call was not run. A maintainer chose to enforce this lesson:",
  failure: "Hardwon has a lesson for this error:",
  edit: "Earlier changes to this file left these notes:",
};

/** Something that happens in a session, about which there may be something to say. `in_view` ids are not repeated. */
export type Question =
  | ({ about: "context" } & BriefingRequest)
  | { about: "call"; call: ToolCall; can_deny: boolean; can_advise: boolean }
  | { about: "failure"; error: string; in_view: readonly string[] }
  | { about: "edit"; files: readonly string[]; in_view: readonly string[] };

/** What to tell an agent, for each question that there is something to say or to record about. It writes nothing. */
export async function guide(knowledge: Knowledge, questions: readonly Question[]): Promise<Guidance[]> {
  const answers: Guidance[] = [];
  for (const question of questions) {
    const said = answers.flatMap(({ items }) => items.map(({ id }) => id));
    const guidance = await answer(knowledge, question, said);
    if (guidance?.occasion === "denial") return [guidance];
    if (guidance && (guidance.text !== "" || guidance.offers.length > 0 || guidance.occasion === "failure")) {
      answers.push({ ...guidance, query: excerpt(guidance.query, LONGEST_QUERY) });
    }
  }
  return answers;
}

async function answer(
  knowledge: Knowledge,
  question: Question,
  said: string[],
): Promise<Guidance | undefined> {
  switch (question.about) {
    case "context": {
      const in_view = [...(question.in_view ?? []), ...said];
      const { entries, left_out, ...briefing } = await composeBriefing(knowledge, { ...question, in_view });
      return briefing;
    }
    case "call":
      return aboutCall(knowledge, question);
    case "failure":
      return aboutFailure(knowledge, question, said);
    case "edit":
      return aboutEdit(knowledge, question);
  }
}

async function aboutCall(
  knowledge: Knowledge,
  { call, can_deny, can_advise }: Question & { about: "call" },
): Promise<Guidance | undefined> {
  const lessons = await knowledge.lessons(call);
  if (lessons.length === 0) return undefined;
  const marks = can_deny ? await knowledge.marks() : [];
  const isEnforced = ({ id, version }: LiveLesson): boolean =>
    marks.some((each) => each.mark === "enforced" && each.lesson_id === id && each.version === version);
  const against = (lesson: LiveLesson): number => Number(matchCall(lesson, call));
  const query =
    call.tool === SHELL_TOOL ? `${Object(call.input).command}` : `${call.tool} ${JSON.stringify(call.input)}`;

  const enforced = await choose(
    knowledge,
    lessons,
    (lesson) => (isEnforced(lesson) ? against(lesson) : 0),
    DEFAULT_LIMIT,
  );
  if (enforced.applicable.some(({ arm }) => arm === "shown"))
    return aboutLessons("denial", excerpt(query, LONGEST_QUERY), enforced);
  if (can_advise)
    return aboutLessons("caution", query, await choose(knowledge, lessons, against, DEFAULT_LIMIT));
  return undefined;
}

/** The one lesson that fits best. Where that has just been given as a caution, the runner-up doesn't take its place. */
async function aboutFailure(
  knowledge: Knowledge,
  { error, in_view }: Question & { about: "failure" },
  said: string[],
): Promise<Guidance | undefined> {
  const score = (lesson: LiveLesson): number =>
    lesson.kind === "fact" || in_view.includes(lesson.id) ? 0 : matchQuery(lesson, error);
  const guidance = aboutLessons(
    "failure",
    error,
    await choose(knowledge, await knowledge.lessons(), score, 1),
  );
  return guidance.items.some(({ id }) => said.includes(id)) ? undefined : guidance;
}

function aboutLessons(occasion: Occasion & keyof typeof HEADINGS, query: string, chosen: Chosen): Guidance {
  const shown = chosen.applicable.filter(({ arm }) => arm === "shown").map(({ lesson }) => lesson);
  const { taken } = pack(shown, wordLesson, NOTE_TOKENS);
  const texts = shown.map((lesson) => (taken.includes(lesson) ? wordLesson(lesson) : pointToLesson(lesson)));
  return {
    ...{ occasion, query, omitted: 0, environment: chosen.environment },
    text: shown.length === 0 ? "" : [HEADINGS[occasion], ...texts].join("\n"),
    items: shown.map(({ id, version }) => ({ kind: "lesson", id, version })),
    offers: chosen.applicable.map(offerOf),
    blocked: chosen.blocked.map(({ lesson }) => lesson.id),
  };
}

async function aboutEdit(
  knowledge: Knowledge,
  { files, in_view }: Question & { about: "edit" },
): Promise<Guidance | undefined> {
  const notes = (await fileNotes(knowledge, files)).filter(({ change }) => !in_view.includes(change.id));
  if (notes.length === 0) return undefined;
  const { taken, left } = pack(notes, wordNote, NOTE_TOKENS - estimateTokens(HEADINGS.edit));
  const closing =
    left.length > 0 ? [`${left.length} more did not fit. The code_archaeology tool gives them all.`] : [];
  return {
    ...{ occasion: "edit", query: "", offers: [], blocked: [], environment: {}, omitted: left.length },
    text: [HEADINGS.edit, ...taken.map(wordNote), ...closing].join("\n"),
    items: taken.map(({ change }) => ({ kind: "change", id: change.id })),
  };
}

function wordNote({ file, change, lines }: FileNote): string {
  const { id, origin, observation_date } = change;
  return frame(
    `change ${id} to ${file}, by ${origin}, unreviewed, ${observation_date.slice(0, 10)}`,
    lines.join("\n"),
  );
}

/** What one recorded change asks of whoever edits its file next. */
interface FileNote {
  file: string;
  change: CodeChange;
  lines: string[];
}

/** The constraints and rejected approaches of these files, newest first. It reads no git history, and so is quick. */
async function fileNotes(knowledge: Knowledge, files: readonly string[]): Promise<FileNote[]> {
  const paths = files.map(normalisePath);
  const changes = await knowledge.changes(paths.map(handles.file));
  const notes = changes.flatMap((change) => {
    const file = paths.find((path) => change.files.some((changed) => samePath(changed, path)));
    return file === undefined ? [] : [{ file, change }];
  });
  const reverts =
    notes.length === 0 ? [] : await knowledge.changes(notes.map(({ change }) => handles.revertOf(change.id)));
  const reverted = new Set(reverts.map((revert) => revert.reverts));
  return notes
    .map((note) => ({ ...note, lines: linesOf(note.change, reverted.has(note.change.id)) }))
    .filter(({ lines }) => lines.length > 0);
}

function linesOf({ intent, constraints, rejected }: CodeChange, reverted: boolean): string[] {
  return [
    ...constraints.map((constraint) => `Constraint: ${constraint}`),
    ...rejected.map(({ approach, reason }) => `Rejected: ${approach} (${reason})`),
    ...(reverted ? [`Tried and reverted: ${intent}`] : []),
  ];
}

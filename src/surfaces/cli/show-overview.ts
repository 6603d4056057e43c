import { JOBS } from "../../core/records/excerpt.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import type { Overview, Trouble } from "../../core/records/overview.ts";
import { ANSWER_NAMES, costOf, projectTitle, troubleName } from "../../core/records/overview-wording.ts";
import { count, excerpt } from "../../core/wording.ts";
import { paint } from "./paint.ts";

const MOST_LESSONS = 8;
const LONGEST_LESSON = 240;
const COMMANDS_FOR_A_JOB = 2;
const WIDEST = 130;
const NARROWEST_ERROR = 30;

/** For a person: what keeps going wrong in a project, and what an agent is now told. `lessons` are best first. */
export function showOverview(overview: Overview, lessons: readonly Lesson[]): string {
  const { project, sessions } = overview;
  const isWaiting = ({ status }: Lesson): boolean => status === "candidate";
  const waiting = lessons.filter(isWaiting);
  return [
    `${paint("bold", projectTitle(project))}, ${count(sessions, "session")}\n${costOf(overview)}`,
    section("What keeps going wrong", troubleTable(overview)),
    section("What an agent is now told", [
      ...precedentLines(overview),
      ...under("At its start, the commands that work here:", knowHow(overview)),
      ...under("Where they apply, these lessons:", lessonList(lessons.filter((each) => !isWaiting(each)))),
    ]),
    section(
      "Proposed lessons, which wait for you",
      lessonList(waiting.filter(({ kind }) => kind !== "rule")),
    ),
    section("Proposed rules, which wait for you", lessonList(waiting.filter(({ kind }) => kind === "rule"))),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(heading: string, lines: readonly string[]): string {
  return under(paint("bold", heading), lines).join("\n");
}

/** Nothing, if there are no lines. */
function under(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [heading, ...lines.map((line) => `  ${line}`)];
}

function troubleTable({ troubles, recurring }: Overview): string[] {
  if (troubles.length === 0) return [];
  const answerWidth = Math.max("answer".length, ...troubles.map(({ answer }) => ANSWER_NAMES[answer].length));
  const start = (calls: number | string, sessions: number | string, answer: string): string =>
    `${`${calls}`.padStart(5)}  ${`${sessions}`.padStart(8)}  ${answer.padEnd(answerWidth)}  `;
  const width = Math.min(process.stdout.columns || WIDEST, WIDEST);
  const room = Math.max(NARROWEST_ERROR, width - `  ${start("", "", "")}`.length);
  const row = (each: Trouble): string =>
    start(each.failed_calls, each.sessions, ANSWER_NAMES[each.answer]) + excerpt(troubleName(each), room);
  return [
    paint("dim", `${start("calls", "sessions", "answer")}error`),
    ...troubles.map(row),
    ...andMore(recurring - troubles.length, "hardwon ui"),
  ];
}

/** The example is for the costliest error that an edit mended, or else for the costliest that has a precedent. */
function precedentLines({ troubles, precedents: { enabled, fixes } }: Overview): string[] {
  if (fixes === 0) return [];
  const onRecord = `${count(fixes, "fix", "fixes")} on record`;
  if (!enabled)
    return [`No precedents, which are off (${onRecord}). To offer them: hardwon precedent enable`];
  const given = troubles.flatMap(({ answer, precedent }) => (answer !== "dead_end" && precedent) || []);
  const example = given.find(({ mends }) => mends) ?? given[0];
  const lead = `After a failure, how that error was ended before (${onRecord})`;
  return example ? under(`${lead}, such as:`, example.text.split("\n").map(inDiffColours)) : [`${lead}.`];
}

function inDiffColours(line: string): string {
  if (line.startsWith("+")) return paint("green", line);
  return line.startsWith("-") ? paint("red", line) : line;
}

function knowHow({ know_how }: Overview): string[] {
  return JOBS.flatMap((job) => {
    const commands = know_how
      .filter((each) => each.job === job)
      .slice(0, COMMANDS_FOR_A_JOB)
      .map(({ command, folder }) => `\`${command}\`${folder === "" ? "" : ` in ${folder}/`}`);
    return commands.length === 0 ? [] : `${job}: ${commands.join(", ")}`;
  });
}

/** A title says what to do, so the steps that spell it out are left to `hardwon lesson`. Two errors may share one. */
function lessonList(lessons: readonly Lesson[]): string[] {
  const distinct = lessons.filter((lesson) => lessons.find(({ title }) => title === lesson.title) === lesson);
  const lines = distinct.slice(0, MOST_LESSONS).map((lesson) => {
    const { length } = lesson.evidence;
    const support = length > 0 ? paint("dim", ` (${count(length, "session")})`) : "";
    return `• ${excerpt(lessonView(lesson).title, LONGEST_LESSON)}${support}`;
  });
  return [...lines, ...andMore(distinct.length - lines.length, "hardwon lessons --all-projects")];
}

function andMore(rest: number, command: string): string[] {
  return rest > 0 ? [paint("dim", `and ${rest} more: ${command}`)] : [];
}

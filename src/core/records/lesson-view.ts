import { oneLine } from "../wording.ts";
import type { Finding } from "./lesson.ts";
import type { LessonContent } from "./lesson-content.ts";

/** The flags that put a released lesson in doubt until a maintainer confirms it. */
export const DOUBTS = ["evidence_lost", "missing_file", "failed_evaluation"] as const;

const LONGEST_TITLE = 400;

/** What a reader is shown of a lesson. A terminal, Markdown or the console may lay the parts out, but not reword them. */
export interface LessonView {
  title: string;
  symptom: string | undefined;
  cause: string | undefined;
  /** Whether the steps replace the call that the lesson speaks against. */
  instead: boolean;
  steps: string[];
  strategy: string | undefined;
  /** Without what the title has already said. */
  body: string;
  only_if: string[];
  not_if: string[];
  /** Why the lesson may no longer be right. */
  cautions: string[];
  /** Its content, a line for each part. Versions are searched and compared by this. */
  content: string;
  /** Its content and then its cautions: the words that an agent gets, on every surface. */
  text: string;
  /** Only why and what to do, with the cautions, for a caller that shows the title itself. */
  advice: string;
}

/** The one rendering of a lesson. It is in core because the adapters that export lessons need it too. */
export function lessonView(lesson: LessonContent & { flags?: Finding[] }): LessonView {
  const { kind, symptom, root_cause: cause, steps = [], preconditions, flags = [] } = lesson;
  const { must: only_if = [], must_not: not_if = [] } = preconditions ?? {};
  const instead = kind === "taboo";
  const strategy = lesson.strategy && JSON.stringify(lesson.strategy);
  const title = wholeTitle(lesson);
  const body = bodyBeyondTitle({ ...lesson, title });
  const cautions = doubtsAbout({ flags }).map(({ message }) => message);
  const warnings = cautions.map((caution) => `Caution: ${caution}`);
  const content = lines(
    title,
    symptom && `Symptom: ${symptom}`,
    cause && `Cause: ${cause}`,
    instead && steps.length > 0 && "Instead:",
    ...steps.map((step, index) => `${index + 1}. ${step}`),
    strategy && `Strategy: ${strategy}`,
    body,
    only_if.length > 0 && `Only if: ${only_if.join("; ")}`,
    not_if.length > 0 && `Not if: ${not_if.join("; ")}`,
  );
  return {
    ...{ title, symptom, cause, instead, steps, strategy, body, only_if, not_if, cautions, content },
    text: lines(content, ...warnings),
    advice: lines(lines(cause, body, ...steps) || lesson.body || title, ...warnings),
  };
}

export function doubtsAbout({ flags }: { flags: Finding[] }): Finding[] {
  return DOUBTS.flatMap((doubt) => flags.find(({ code }) => code === doubt) ?? []);
}

/** A title that was cut from a one-line body gives way to it, or most of the line would be said twice. */
function wholeTitle({ title, body = "" }: LessonContent): string {
  const line = body.trimEnd();
  const isCut = title.endsWith("…") && line.startsWith(title.slice(0, -1));
  return isCut && line.length <= LONGEST_TITLE && !line.includes("\n") ? line : title;
}

/**
 * What stands before the body's own words in a title that repeats them: "" or a heading, such as "Tests: ".
 * Undefined for a title that says something else. An imported or stated rule has one text, held in both fields.
 */
export function headingOfEcho({ title, body }: Pick<LessonContent, "title" | "body">): string | undefined {
  if (body === undefined) return undefined;
  const [text, firstLine] = [oneLine(body), oneLine(body.trim().split("\n", 1)[0] ?? "")];
  const headings = ["", ...[...title.matchAll(/: /g)].map(({ index }) => title.slice(0, index + 2))];
  return headings.find((heading) => {
    const echo = title.slice(heading.length);
    if (echo.endsWith("…")) return text.startsWith(echo.slice(0, -1));
    const endsSentence = /[.!?](?: |$)/.test(text.slice(echo.length - 1, echo.length + 2));
    return echo === text || echo === firstLine || (text.startsWith(echo) && endsSentence);
  });
}

/** A title is often the whole body, perhaps after the heading that it stood under, or the body's first sentence. */
function bodyBeyondTitle({ title, body = "" }: LessonContent): string {
  const text = body.trimEnd();
  if (title.endsWith(`: ${text}`)) return "";
  if (!text.startsWith(title)) return text;
  const rest = text.slice(title.length);
  const gap = (/[.!]$/.test(title) ? /^(?:\s*\n| +|$)/ : /^(?:[.!]?(?:\s*\n|$)|[.!] +)/).exec(rest);
  return gap ? rest.slice(gap[0].length) : text;
}

function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

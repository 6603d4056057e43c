import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Excerpt } from "../../core/records/excerpt.ts";
import { excerpt } from "../../core/wording.ts";
import { isInstruction } from "../../screening/index.ts";
import { distinctTermsOf, splitSentences } from "../../text/index.ts";
import { isDecision, setsCourse, TO_REMEMBER } from "../summaries/cues.ts";
import { sentencesIn } from "../summaries/sentences.ts";

const LONGEST = { request: 260, report: 420, note: 400 };
/** Nothing that is shown comes from further into a message. */
const READ = 6000;
/** A longer message is a plan or a pasted document, whose "we" is not its sender. */
const LONGEST_OWN_MESSAGE = 1500;
/** A longer plain text is a document, which `recall` serves better. */
const LONGEST_NOTE_TEXT = 2000;
const FEWEST_NOTE_TERMS = 2;
/** A sentence that doesn't call itself a decision needs more to say what it is about. */
const FEWEST_UNMARKED_TERMS = 5;

const FENCED = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/gm;
const TITLE = /^#{1,3} +(\S.*)/;
const GIVES_REASON = /^(?:because|since|otherwise|the reason|that way|that's because|reason:)/i;
/** An agent's exclamation, or its announcement of a summary. */
const SAYS_NOTHING =
  /^(?:(?:perfect|great|excellent)[.!]|here(?:'s| is) (?:a|the) (?:\w+ )?summary[^.:]{0,40}:|(?:\w+ )?summary(?: of changes)?:)$/i;
/** A line of output: it opens with a time, a level, a prompt, a stack frame or a mark that prose doesn't open with. */
const OUTPUT =
  /^(?:\d{4}[-/]\d\d|\d\d:\d\d|[A-Z]{4,}\b[ :]|at \S+ \(|File "|Traceback |\S+:\d+[: ]|"[\w.-]+":|[$%❯>|│{}[\]+=⎿✗✓](?:\s|$|")|[-=_─]{3})/;

type Note = Pick<Excerpt<"note">, "text" | "details">;

/**
 * What a person's message asks for, in their words: a pasted plan by its title, and otherwise the prose around
 * whatever was pasted. Of a long message that is its first and its last line, since a request stands at either end.
 */
export function requestIn(message: string): string {
  const ends = message.length > READ ? `${message.slice(0, READ)}\n${message.slice(-READ / 10)}` : message;
  const lines = linesOf(ends.replace(/<(\w+_id)>[^<]*<\/\1>|^\s*<\/?[\w-]+>|<\/[\w-]+>\s*$/gm, ""));
  const [lead = "", next = ""] = lines;
  const title = TITLE.exec(lead)?.[1] ?? (lead.endsWith(":") ? TITLE.exec(next)?.[1] : undefined);
  if (title !== undefined) {
    const gist = lines.slice(1).find((line) => !line.startsWith("#")) ?? "";
    return excerpt(`${TITLE.test(lead) ? "" : `${lead} `}${title}. ${gist}`, LONGEST.request);
  }
  const prose = lines.filter((line) => !OUTPUT.test(line) && /\p{L}{2}/u.test(line));
  const whole = prose.join(" ");
  if (whole.length > LONGEST.request && prose.length > 1) {
    const last = prose.at(-1) ?? "";
    const closing = last.length < LONGEST.request / 2 && !/^[-*\d]/.test(last) ? ` ${last}` : "";
    return `${excerpt(prose.slice(0, -1).join(" "), LONGEST.request - closing.length)}${closing}`;
  }
  // "Why does this fail?" says little without the start of what was pasted.
  const pasted = whole.length < LONGEST.request / 3 ? message.slice(0, READ).split("\n") : [];
  const rest = pasted
    .filter((line) => !prose.includes(line.replaceAll("**", "").trim()) && !/^\s*(?:```|~~~|<)/.test(line))
    .join(" ");
  return excerpt(`${whole} ${rest}`.trim() || message.slice(0, READ), LONGEST.request);
}

/** Whether a message is a plan or a document, whose sentences are not each its sender's own statement. */
export function isPasted(message: string): boolean {
  return message.length > LONGEST_OWN_MESSAGE && /^#{1,3} \S/m.test(message);
}

/** How an agent's message begins, and the question that it ends on. Code and orders are left out. */
export function reportIn(message: string): string {
  const sentences = linesOf(message.slice(0, READ))
    .filter((line) => !/^(?:[-=_*|: ]{3,}$|::|<\/?[\w-]+>$)/.test(line))
    .map((line) =>
      line.replace(/^\|(.*)\|$/, (_, cells: string) => `- ${cells.trim().replaceAll(" | ", ", ")}`),
    )
    .map((line) =>
      line
        .replace(/^#+ +(.*?):?$/, "$1:")
        .replace(/^(?:[-*•]|\d+[.)]) +(.*?)[.;]?$/, "$1;")
        .replace(/([:?!]);$/, "$1"),
    )
    .flatMap((line) => splitSentences(line.replace(/\[([^\]\n]+)\]\([^)\s]+\)/g, "$1")))
    .map((sentence) => sentence.trim())
    .filter((sentence) => !SAYS_NOTHING.test(sentence));
  const last = sentences.at(-1) ?? "";
  const isAsking = message.length <= READ && sentences.length > 1 && /[?？]$/.test(last);
  const question =
    isAsking && !isInstruction(last.replace(/^(?:shall|should) (?=I |we )/i, ""))
      ? excerpt(last, LONGEST.report / 3)
      : "";

  let report = "";
  for (const sentence of isAsking ? sentences.slice(0, -1) : sentences) {
    if (report.length > LONGEST.report) break;
    report += isInstruction(sentence) ? (report.endsWith("… ") ? "" : "… ") : `${sentence} `;
  }
  return /\p{L}/u.test(report)
    ? `${excerpt(report.replace(/;? $/, ""), LONGEST.report - question.length)} ${question}`.trim()
    : "";
}

/**
 * What is worth bringing up again: all of a plain text that was retained, and of a message the decisions and what
 * it asks to have remembered. A model's order is never a note.
 */
export function notesIn({ role, origin }: StoredMemory, said: string): Note[] {
  if (role === null ? said.length > LONGEST_NOTE_TEXT : said.length > READ || isPasted(said)) return [];
  const notes: Note[] = role === null ? passagesOf(said).map((text) => ({ text })) : markedIn(said);
  return notes
    .filter(({ text }) => distinctTermsOf(text.replace(TO_REMEMBER, "")).length >= FEWEST_NOTE_TERMS)
    .filter(({ text }) => origin === "person" || !isInstruction(text))
    .map((note) => ({ ...note, text: excerpt(note.text, LONGEST.note) }));
}

/** Whole sentences, as many to a passage as a note has room for. */
function passagesOf(text: string): string[] {
  const passages: string[] = [];
  for (const sentence of splitSentences(text)) {
    const fits = (passages.at(-1)?.length ?? LONGEST.note) + sentence.length <= LONGEST.note;
    passages.push(fits ? `${passages.pop()}${sentence}` : sentence);
  }
  return passages;
}

function markedIn(message: string): Note[] {
  const sentences = sentencesIn(message);
  return sentences.flatMap(({ quote, gist }, index): Note[] => {
    const asks = /^(?:can|could|would) you (?:please )?(?:remember|note) that\b/i.test(gist);
    if (!asks && /[?？]$/.test(quote)) return [];
    const next = sentences[index + 1]?.quote ?? "";
    const text = quote.endsWith(":") || GIVES_REASON.test(next) ? `${quote} ${next}` : quote;
    if (asks || TO_REMEMBER.test(gist) || TO_REMEMBER.test(quote) || isDecision(gist, "lasting"))
      return [{ text }];
    const decides = setsCourse(gist) && distinctTermsOf(gist).length >= FEWEST_UNMARKED_TERMS;
    return decides ? [{ text, details: { in_passing: true } }] : [];
  });
}

function linesOf(text: string): string[] {
  const lines = text.replace(FENCED, "").replaceAll("**", "").split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** A mark that may end a sentence, with the quotes or brackets that close after it and the space that follows. */
const MARK = /([.!?])(["')*]{0,2})\s+|([;:])\s+|[。！？]+\s*|\n\s*/g;

/** Something always follows these: "Dr. Rao", "e.g. Redis". */
const LEADS_ON = /\b(?:Dr|Mrs?|Ms|St|vs|e\.g|i\.e|approx)$/;
/** These end a sentence only if a capital comes next: "at 9 a.m. sharp", "find . -name". */
const MAY_GO_ON = /(?:\betc|[ap]\.m| )$/;
const LONGEST_ABBREVIATION = 8;

/**
 * A text's sentences, each with the space after it, so that joined together they are the text again. A line break
 * always ends one. So do the marks in `alsoAt`, for a caller that reads clause by clause.
 */
export function splitSentences(text: string, alsoAt: "" | ";" | ";:" = ""): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const mark of text.matchAll(MARK)) {
    if (!endsSentence(text, mark, alsoAt)) continue;
    const end = mark.index + mark[0].length;
    sentences.push(text.slice(start, end));
    start = end;
  }
  return start < text.length ? [...sentences, text.slice(start)] : sentences;
}

function endsSentence(text: string, mark: RegExpExecArray, alsoAt: string): boolean {
  const [whole, stop, closers, pause] = mark;
  if (whole.includes("\n")) return true;
  if (pause) return alsoAt.includes(pause);
  const next = text.charAt(mark.index + whole.length);
  if (closers) return !/\p{Ll}/u.test(next);
  if (stop !== ".") return true;
  const before = text.slice(Math.max(0, mark.index - LONGEST_ABBREVIATION), mark.index);
  return MAY_GO_ON.test(before) ? /\p{Lu}/u.test(next) : !LEADS_ON.test(before);
}

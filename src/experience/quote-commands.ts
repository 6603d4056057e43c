import { WELL_KNOWN_PROGRAMS } from "../reflection/calls/well-known-programs.ts";

/** Words at which a command written in running text has ended. */
const PROSE =
  /^(?:a|an|the|and|or|but|not|never|in|on|at|to|for|from|with|without|only|here|there|instead|rather|when|if|unless|because|as|is|are|it|this|that|before|after|first|directly|again|ever|anywhere|fails|hangs|needs|requires|must|does|doesn't|over|against|by|until|while|during)$/i;
/** Program names that are also everyday verbs count only after "run" or "use". */
const ALSO_ENGLISH = new Set(["make", "go", "just", "black", "bundle"]);

/** Puts backticks round the commands and options of a sentence that has none: "use pnpm here, never npm". */
export function withCommandsQuoted(sentence: string): string {
  if (sentence.includes("`")) return sentence;
  const pieces = sentence.replace(/["“”]|(?<!\w)'|'(?!\w)/g, "").split(/\s+/);
  let isOpen = false;
  const quoted = pieces.map((piece, index) => {
    const word = piece.replace(/[.,;:!?]$/, "");
    const opens = !isOpen && startsCode(word, pieces[index - 1] ?? "");
    isOpen ||= opens;
    if (!isOpen) return piece;
    isOpen = word === piece && !PROSE.test((pieces[index + 1] ?? "a").replace(/[.,;:!?]$/, ""));
    return `${opens ? "`" : ""}${word}${isOpen ? "" : "`"}${piece.slice(word.length)}`;
  });
  return quoted.join(" ");
}

function startsCode(word: string, previous: string): boolean {
  if (ALSO_ENGLISH.has(word)) return /^(?:run|use|call)$/i.test(previous);
  return WELL_KNOWN_PROGRAMS.has(word) || /^(?:--[a-z]|[A-Z][A-Z\d_]*=|\.\/\w)/.test(word);
}

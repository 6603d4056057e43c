import { canonicalJson } from "../../core/digest.ts";
import type { Precedent } from "../../core/records/precedent.ts";

/** A comment or an attribute that tells a checker to look away. */
const SUPPRESSION =
  /^\+.*(?:nolint|noqa|nosec|-disable|:disable|[:@-] ?ignore|-ignore|ts-expect-error|#!?\[(?:allow|expect)|Suppress|warning disable)/im;
const WORD = /[%@#$]?[A-Za-z_][\w-]*(?:(?:\.|::?)[A-Za-z_][\w-]*)*/g;
const COMMENT = /(?:^[+ -]\s*|\s)(?:\/\/|# |\/\*|-- ).*/g;

const added = new WeakMap<Precedent, string[]>();

/** Whether it silenced the check, where another fix would mend the code. */
export function suppresses({ deeds }: Precedent): boolean {
  return deeds.some((deed) => deed.did === "edit" && isSuppression(deed.hunk));
}

export function isSuppression(hunk: string): boolean {
  return SUPPRESSION.test(hunk);
}

/** What a precedent says to do, whenever and wherever it was done. */
export function gistOf({ key, ending, deeds, dropped, added }: Precedent): string {
  const done = deeds.map((deed) =>
    deed.did === "call" ? withoutParameters(deed.call) : deed.hunk.match(/^[+-].*/gm),
  );
  return canonicalJson([key, ending, done, dropped, added]);
}

/** The lines that a precedent's edits added (`+`) or removed (`-`), without their comments. */
export function changedLines({ deeds }: Precedent, sign: "+" | "-"): string[] {
  return deeds
    .flatMap((deed) => (deed.did === "edit" ? deed.hunk.split("\n") : []))
    .filter((line) => line.startsWith(sign))
    .map((line) => line.replace(COMMENT, "").slice(1).trim())
    .filter((line) => line !== "");
}

/** The words that a fix brought in: those of its new lines that its old lines lack, and those of its calls. */
export function addedWords(precedent: Precedent): string[] {
  let words = added.get(precedent);
  if (!words) {
    const old = new Set(changedLines(precedent, "-").flatMap(wordsIn));
    const written = changedLines(precedent, "+").flatMap(wordsIn);
    const called = precedent.deeds.flatMap((deed) =>
      deed.did === "call" ? wordsIn(withoutParameters(deed.call)) : [],
    );
    words = [...new Set([...written.filter((word) => !old.has(word)), ...called, ...precedent.added])];
    added.set(precedent, words);
  }
  return words;
}

/** For each word that some of these fixes brought in, the sessions in which one did. */
export function sessionsByWord(fixes: readonly Precedent[]): Map<string, Set<string>> {
  const sessions = new Map<string, Set<string>>();
  for (const fix of fixes)
    for (const word of addedWords(fix))
      sessions.set(word, (sessions.get(word) ?? new Set()).add(fix.session_id));
  return sessions;
}

export function sessionCount(precedents: readonly Precedent[]): number {
  return new Set(precedents.map(({ session_id }) => session_id)).size;
}

export function withoutParameters(call: string): string {
  return call.replace(/ \{.*/, "");
}

/** The kinds that a file is of, the narrowest first: `a_test.go` is `test.go` and `.go`. */
export function kindsOfFile(path: string): string[] {
  const extension = /\.\w+$/.exec(path)?.[0];
  if (extension === undefined) return [];
  const isTest = /(?:^|[\\/._-])(?:tests?|specs?)[\\/._-]|[a-z](?:Tests?|Spec)\.\w+$/.test(path);
  return isTest ? [`test${extension}`, extension] : [extension];
}

function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

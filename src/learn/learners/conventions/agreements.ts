import {
  addedWords,
  changedLines,
  kindsOfFile,
  sessionCount,
  sessionsByWord,
  suppresses,
  withoutParameters,
} from "../../../advice/index.ts";
import { isLintRule, readCall, roleOf } from "../../../calls/index.ts";
import type { StoredPrecedent } from "../../../core/records/precedent.ts";
import { sharedForm } from "../../precedents/shared-form.ts";

/** What the fixes of one diagnostic have in common, as advice. */
export interface Agreement {
  title: string;
  /** The kinds of file that it is about. None if it is about calls. */
  files: string[];
  /** The word that an edit which follows it brings in. */
  writes?: string;
  agreeing: StoredPrecedent[];
  needsReview?: boolean;
}

/** The share of sessions that must agree, where the diagnostic does not itself point to one remedy. */
const MOST = 0.66;
const MOST_PROGRAMS = 3;
const LONGEST_CODE = 100;
/** Every language's fixes bring these in, so having them in common says nothing. */
const SYNTAX = new Set(
  `if else for in return nil null None true false True False err error e _ self this var let mut fn func def function
  pub public private new the to ok x i use import from as`.split(/\s+/),
);

/**
 * The line that most sessions wrote to end a diagnostic. Silencing a check is never taught ahead of its complaint,
 * but it counts against the others. A lint rule has one remedy, so two sessions can show it. Anything else takes three.
 */
export function agreedEdit(all: readonly StoredPrecedent[]): Agreement | undefined {
  const fixes = all.filter(({ about }) => about === "code");
  const rule = fixes.find(isLintRule)?.code;
  const sessions = sessionCount(fixes);
  const needed = rule ? Math.max(2, sessions * 0.4) : Math.max(3, sessions * MOST);
  const mended = fixes.filter((fix) => !suppresses(fix));
  const writes = mostShared(mended, needed);
  if (writes === undefined) return undefined;

  const agreeing = mended.filter((fix) => addedWords(fix).includes(writes));
  const newLines = (fix: StoredPrecedent): string[] =>
    changedLines(fix, "+").filter((line) => line.includes(writes));
  const written = sharedForm(agreeing, newLines);
  const replaced = sharedForm(agreeing, (fix) => likest(changedLines(fix, "-"), newLines(fix).join(" ")));
  const files = filesOf(agreeing);
  if (!written?.includes(writes) || !canBeFollowed(written) || files.length === 0) return undefined;
  const isTelling = replaced !== undefined && replaced !== written && canBeFollowed(replaced);
  const instead = isTelling ? `, not \`${replaced}\`` : "";
  const kinds = listOf(
    files.map((kind) => kind.replace(/^test(\..*)/, "$1 test")),
    "and",
  );
  const where = rule ? `To pass ${rule} in ${kinds} files` : `In ${kinds} files`;
  return { title: `${where}, write \`${written}\`${instead}`, files, writes, agreeing };
}

/**
 * Whether enough of a line is left to show what to write. One that opens with a gap doesn't, and nor does a lone
 * keyword such as `switch` or `case …:`, unless it calls, assigns or annotates something.
 */
function canBeFollowed(form: string): boolean {
  const words = form.match(/\w+/g) ?? [];
  return isQuotable(form) && !form.startsWith("…") && (words.length > 1 || /\w!?\(|[=@#]/.test(form));
}

/** The old line that has the most words of the new one, and so is what it replaced. */
function likest(lines: readonly string[], line: string): string[] {
  const words = new Set(line.match(/\w+/g));
  const shared = (old: string): number => new Set(old.match(/\w+/g)?.filter((word) => words.has(word))).size;
  return lines.toSorted((a, b) => shared(b) - shared(a)).slice(0, 1);
}

/**
 * The step or the change by which most sessions got a call to work. One program's fixes are the playbooks' matter, so
 * this takes a host's own file tools, and one cause that several programs met.
 */
export function agreedCall(all: readonly StoredPrecedent[]): Agreement | undefined {
  const fixes = all.filter(({ about }) => about === "call");
  const needed = Math.max(3, sessionCount(fixes) * MOST);
  const step = sharedBy(fixes, needed, ({ deeds }) =>
    deeds.flatMap((deed) => (deed.did === "call" ? withoutParameters(deed.call) : [])),
  );
  const change = step ? undefined : sharedBy(fixes, needed, ({ added }) => added);
  const agreeing = (step ?? change)?.agreeing ?? [];
  const programs = commonestFirst(agreeing.flatMap((fix) => fix.programs.slice(-1)));
  const isFileTool = agreeing.every(({ tool }) => tool !== "shell" && roleOfTool(tool) !== "runs");
  const isAcrossPrograms = programs.length > 1 && agreeing.every(({ tool }) => tool === "shell");
  if (!isFileTool && !isAcrossPrograms) return undefined;

  const callers = listOf(
    programs.slice(0, isFileTool ? 1 : MOST_PROGRAMS).map((program) => `\`${program}\``),
    "or",
  );
  if (step && isQuotable(step.shared))
    return { title: `Run \`${step.shared}\` before ${callers}`, files: [], agreeing };
  if (!change || !isQuotable(change.shared)) return undefined;
  const dropped = sharedBy(agreeing, needed, (fix) => fix.dropped)?.shared;
  if (isFileTool && dropped === undefined) return undefined;
  const [right, wrong] = [change.shared, dropped].map((part) => /^\w*path=(.+)/i.exec(part ?? "")?.[1]);
  if (right && wrong) return { title: `Look for \`${right}\` here, not \`${wrong}\``, files: [], agreeing };
  const instead = dropped === undefined ? "" : `, not \`${dropped}\``;
  // An option that was harmless after one error may not be so on every call.
  return {
    title: `Call ${callers} with \`${change.shared}\`${instead}`,
    files: [],
    agreeing,
    needsReview: !isFileTool,
  };
}

/** The word of code, outside any string, that the most sessions brought in. */
function mostShared(fixes: readonly StoredPrecedent[], needed: number): string | undefined {
  const code = fixes
    .flatMap((fix) => changedLines(fix, "+"))
    .join("\n")
    .replace(/"[^"\n]*"|'[^'\n]*'/g, "");
  return [...sessionsByWord(fixes)]
    .filter(([word, sessions]) => sessions.size >= needed && !SYNTAX.has(word) && code.includes(word))
    .sort(([one, ones], [other, others]) => others.size - ones.size || other.length - one.length)[0]?.[0];
}

/** The text that the most sessions' fixes hold, if enough do. Of equals it is the longest, which says the most. */
function sharedBy(
  fixes: readonly StoredPrecedent[],
  needed: number,
  textsOf: (fix: StoredPrecedent) => string[],
): { shared: string; agreeing: StoredPrecedent[] } | undefined {
  return [...new Set(fixes.flatMap(textsOf))]
    .map((shared) => ({ shared, agreeing: fixes.filter((fix) => textsOf(fix).includes(shared)) }))
    .filter(({ agreeing }) => sessionCount(agreeing) >= needed)
    .sort(
      (a, b) => sessionCount(b.agreeing) - sessionCount(a.agreeing) || b.shared.length - a.shared.length,
    )[0];
}

/** Tests are a kind of their own only if nothing else was ever mended so. */
function filesOf(fixes: readonly StoredPrecedent[]): string[] {
  const kinds = fixes
    .flatMap(({ deeds }) => deeds.flatMap((deed) => (deed.did === "edit" ? [kindsOfFile(deed.file)] : [])))
    .filter((each) => each.length > 0);
  const areTests = kinds.every((each) => each.length > 1);
  return [...new Set(kinds.flatMap((each) => (areTests ? each.slice(0, 1) : each.slice(-1))))].sort();
}

/** Code, and no sentence: what an agent once wrote in a string must not come back as an instruction. */
function isQuotable(code: string): boolean {
  return (
    code.length <= LONGEST_CODE && /\w/.test(code) && !code.includes("`") && !/(?:\p{L}+ ){5}/u.test(code)
  );
}

function roleOfTool(tool: string): string | undefined {
  return readCall({ tool, input: {} }).map(roleOf)[0];
}

function commonestFirst(names: readonly string[]): string[] {
  const uses = (name: string): number => names.filter((other) => other === name).length;
  return [...new Set(names)].sort((a, b) => uses(b) - uses(a) || a.localeCompare(b));
}

function listOf(items: readonly string[], conjunction: string): string {
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

import {
  baseName,
  classifyError,
  type Diagnostic,
  isLintRule,
  mainInvocations,
  mayHaveLostCode,
  partsOf,
  templateOf,
} from "../../calls/index.ts";
import type { Precedent, Standing, StoredPrecedent } from "../../core/records/precedent.ts";
import { SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import {
  addedWords,
  gistOf,
  kindsOfFile,
  sessionCount,
  sessionsByWord,
  suppresses,
} from "./compare-fixes.ts";

/** A precedent that answers a diagnostic. An open one stands for a dead end, and a held one is never quoted. */
export interface Answer {
  precedent: StoredPrecedent;
  /** The sessions that met this diagnostic, as far as they were read. */
  sessions: number;
}

/** The call that has just failed. */
interface Failed {
  parts: readonly string[];
  sharesProgram(precedent: Precedent): boolean;
}

/** A precedent is spent once it has failed in so many more sessions than it helped. */
const FAILURES_TO_SPEND = 2;
/** A linter's code may cover several rules, so the messages must have this share of their words in common too. */
const ALIKE = 0.4;
/** So many sessions' fixes of one compiler code show whether one says anything of the next. */
const SESSIONS_TO_TELL = 3;

/** The keys of errors that lie in the machine's set-up, and so will be there for the next session too. */
const LASTING = /^(?:missing |operation not permitted|read-only file system|untrusted certificate)/;

/** Whether a precedent is offered, or else why not, whatever the failure. */
export function standingOf(precedent: StoredPrecedent): Standing {
  if (precedent.withdrawn) return "withdrawn";
  if (precedent.held !== null) return "held";
  if (precedent.overruled) return "overruled";
  if (precedent.ending === "unexplained") return "unexplained";
  return precedent.failed - precedent.helped >= FAILURES_TO_SPEND ? "unhelpful" : "offered";
}

/**
 * The fixes that fit a diagnostic of this call, best first, after the word that sessions keep finding it there already.
 * With none on offer, a way round it, its dead end, or the word that a fix is held.
 */
export function answersTo(
  diagnostic: Diagnostic,
  call: ToolCall,
  known: readonly StoredPrecedent[],
): Answer[] {
  const met = known.filter((each) =>
    each.key === diagnostic.key
      ? likeness(each, diagnostic) >= ALIKE
      : mayHaveLostCode(diagnostic) && each.about === "code" && each.wording === diagnostic.wording,
  );
  // Another session's copy of a fix that was stopped would only take its place.
  const isStopped = (each: StoredPrecedent): boolean =>
    ["withdrawn", "overruled", "unhelpful"].includes(standingOf(each));
  const stopped = new Set(met.filter(isStopped).map(gistOf));
  const offered = met.filter(
    (each) => standingOf(each) === "offered" && !(stopped.size > 0 && stopped.has(gistOf(each))),
  );
  const invocations = mainInvocations(call);
  const failed: Failed = {
    parts: partsOf(call, invocations),
    sharesProgram: ({ programs }) => invocations.some(({ program }) => programs.includes(program)),
  };
  const fixes = bestFirst(
    offered.filter(({ ending }) => ending === "fixed"),
    diagnostic,
    failed,
  );
  const same = met.filter(
    (each) =>
      each.wording === diagnostic.wording && failed.sharesProgram(each) && isSameFile(each, diagnostic),
  );
  const open = same.filter((each) => each.ending === "open" && offered.includes(each));
  const found = foundThere(open, same);
  if (fixes.length > 0)
    return [
      ...found.filter(({ sessions }) => sessions > 1),
      ...fixes.map((precedent) => ({ precedent, sessions: sessionCount(met) })),
    ];
  if (found.length > 0) return found;

  const precedent = open.find(({ detour }) => detour !== undefined) ?? deadEndOf(open, same);
  if (precedent) return [{ precedent, sessions: sessionCount(same) }];
  return heldFix(met.filter((each) => failed.sharesProgram(each) && carriesOver(each, diagnostic, failed)));
}

/** A lint that sessions found in a file that they did not edit, since it was last seen to end there. The newest comes first. */
function foundThere(open: readonly StoredPrecedent[], same: readonly Precedent[]): Answer[] {
  const untouched = open.filter((each) => each.untouched);
  const [precedent] = untouched;
  const isThere = ({ file }: Precedent): boolean => baseName(file ?? "") === baseName(precedent?.file ?? "");
  const ended = same.find((each) => each.ending !== "open" && isThere(each))?.at ?? "";
  const sessions = sessionCount(untouched.filter((each) => isThere(each) && each.at > ended));
  return precedent && sessions > 0 ? [{ precedent, sessions }] : [];
}

/** That a fix waits for review is worth a line if the sandbox is the cause, or if the error keeps coming back. */
function heldFix(met: readonly StoredPrecedent[]): Answer[] {
  if (met.some(({ withdrawn, overruled }) => withdrawn || overruled)) return [];
  const sessions = sessionCount(met);
  const held = met.filter(({ ending, about }) => ending === "fixed" && about === "call");
  const precedent =
    held.find(({ held_for }) => held_for === "sandbox") ??
    held.find(({ held_for }) => held_for === "harm" && sessions > 1);
  return precedent ? [{ precedent, sessions }] : [];
}

/**
 * The fullest account of a diagnostic that no session got past. One session is enough for a test that it left failing,
 * or for a call that it could not get to work: it tried again in vain, it was turned away by a service or a sandbox, or
 * what it asked for by name was not to be had.
 */
function deadEndOf(
  open: readonly StoredPrecedent[],
  same: readonly Precedent[],
): StoredPrecedent | undefined {
  const [fullest] = open.toSorted((a, b) => b.deeds.length - a.deeds.length);
  if (!fullest || same.some(({ ending }) => ending !== "open")) return undefined;
  // An agent that finds no file looks elsewhere, and loses nothing by it.
  if (fullest.key.startsWith("no path ")) return undefined;
  if (sessionCount(same) > 1) return fullest;
  const { about, deeds, error, key, tool } = fullest;
  if (about === "test") return fullest;
  const isStuck =
    deeds.length > 0 ||
    fullest.failure_memory_ids.length > 1 ||
    classifyError(error).service().family !== undefined ||
    LASTING.test(key) ||
    (tool !== SHELL_TOOL &&
      /\b(?:unknown|no such|not (?:found|available|installed|connected)|ENOENT)\b/i.test(error));
  return about === "call" && isStuck ? fullest : undefined;
}

function bestFirst(
  fixes: readonly StoredPrecedent[],
  diagnostic: Diagnostic,
  failed: Failed,
): StoredPrecedent[] {
  // A compiler's code with neither a place nor a name could be any mistake.
  const { code, file, names } = diagnostic;
  const isVague = code !== undefined && !isLintRule(diagnostic) && file === undefined;
  if (isVague && names.length === 0) return [];
  const sessions = sessionCount(fixes);
  const byWord = sessionsByWord(fixes);
  const silenced = sessionCount(fixes.filter(suppresses));
  /** The share of the other sessions that went about it in the same way. What many did is the project's way. */
  const agreement = (fix: Precedent): number => {
    const alike = suppresses(fix) ? [silenced] : addedWords(fix).map((word) => byWord.get(word)?.size ?? 1);
    return (Math.max(1, ...alike) - 1) / Math.max(1, sessions - 1);
  };
  const isEachItsOwn =
    diagnostic.about === "code" &&
    !isLintRule(diagnostic) &&
    sessions >= SESSIONS_TO_TELL &&
    fixes.every((fix) => agreement(fix) <= 1 / 2);
  const sharedNames = ({ names }: Precedent): number =>
    names.filter((name) => diagnostic.names.includes(name)).length / Math.max(1, diagnostic.names.length);

  const rank = (fix: StoredPrecedent): number => {
    const closeness =
      likeness(fix, diagnostic) + Number(fix.wording === diagnostic.wording) / 2 + sharedNames(fix);
    const setting = Number(failed.sharesProgram(fix)) + Number(isSameKindOfFile(fix, diagnostic));
    const doubts = Number(suppresses(fix)) + 2 * Number(fix.deeds.length === 0 && !fix.proof?.changed);
    const length = JSON.stringify([fix.deeds, fix.about === "call" && fix.call]).length / 1000;
    return (
      closeness + 2 * agreement(fix) + (setting + Math.sign(fix.helped - fix.failed)) / 2 - doubts - length
    );
  };
  return fixes
    .filter((fix) => carriesOver(fix, diagnostic, failed))
    .filter((fix) => !isEachItsOwn || fix.wording === diagnostic.wording || sharedNames(fix) > 0)
    .map((fix) => ({ fix, rank: rank(fix) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ fix }) => fix);
}

/**
 * A changed call answers only one that has what was dropped, and lacks what was added. "Not found" is said of many
 * things, and the address that mended one of them is of no use for the next.
 */
function carriesOver(fix: Precedent, diagnostic: Diagnostic, { parts, sharesProgram }: Failed): boolean {
  const { proof, dropped, added, deeds, about, wording } = fix;
  if (about !== "call") return true;
  const isNamed = !diagnostic.key.startsWith("says ");
  if (!proof?.changed) return isNamed || sharesProgram(fix) || wording === diagnostic.wording;
  if (dropped.length === 0) {
    const isAlreadyDone = added.length > 0 && added.every((part) => parts.includes(part));
    return deeds.length > 0 || (!isAlreadyDone && (isNamed || sharesProgram(fix)));
  }
  if (fix.tool !== SHELL_TOOL && wording === diagnostic.wording) {
    // A tool's other parameters belong to one task, and differ between two calls whatever mended the error.
    const isBlamed = (part: string): boolean => diagnostic.names.includes(part);
    if (deeds.length > 0 || dropped.some(isBlamed) || added.some(isBlamed)) return true;
  }
  // A commit's message or a query is worded anew each time.
  const passages = fix.call.match(/"[^"]* [^"]*"/g)?.join() ?? "";
  if (wording === diagnostic.wording && dropped.every((part) => passages.includes(part))) return true;
  // An option that cured an error of known form does so whichever files the call is given.
  if (isNamed && added.some((part) => /^-|^[A-Z_]+=/.test(part) && !parts.includes(part))) return true;
  const present = dropped.filter((part) => parts.includes(part)).length;
  return present >= dropped.length / 2 || (isNamed && (present > 0 || deeds.length > 0));
}

function likeness(precedent: Precedent, diagnostic: Diagnostic): number {
  if (diagnostic.about !== "code" || precedent.wording === diagnostic.wording) return 1;
  const [one, other] = [new Set(templateOf(precedent)), new Set(templateOf(diagnostic))];
  const shared = [...one].filter((word) => other.has(word)).length;
  // A message may hold nothing but names, and then its code has to do.
  return Math.min(one.size, other.size) === 0 ? ALIKE : shared / Math.min(one.size, other.size);
}

function isSameFile(precedent: Precedent, diagnostic: Diagnostic): boolean {
  return diagnostic.file === undefined || baseName(precedent.file ?? "") === baseName(diagnostic.file);
}

function isSameKindOfFile(precedent: Precedent, diagnostic: Diagnostic): boolean {
  return kindsOfFile(precedent.file ?? "")[0] === kindsOfFile(diagnostic.file ?? "")[0];
}

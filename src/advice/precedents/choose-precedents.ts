import { baseName, type Diagnostic, mainInvocations, partsOf, templateOf } from "../../calls/index.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Precedent, StoredPrecedent } from "../../core/records/precedent.ts";
import type { ToolCall } from "../../core/records/run.ts";

/** A precedent that answers a diagnostic. An open one stands for a dead end. */
export interface Answer {
  precedent: StoredPrecedent;
  /** The sessions that met this diagnostic, as far as they were read. */
  sessions: number;
}

/** A precedent is spent once it has failed in so many more sessions than it helped. */
const FAILURES_TO_SPEND = 2;
/** A linter's code may cover several rules, so the messages must have this share of their words in common too. */
const ALIKE = 0.4;
/** A comment that tells a checker to look away. */
const SUPPRESSION =
  /^\+.*(?:nolint|noqa|nosec|-disable|:disable|[:@-] ?ignore|-ignore|ts-expect-error|#\[allow|Suppress|warning disable)/im;

/** Why a precedent is no longer offered, whatever the failure. */
export function standingOf(
  precedent: StoredPrecedent,
): "offered" | "withdrawn" | "held" | "overruled" | "unhelpful" {
  if (precedent.withdrawn) return "withdrawn";
  if (precedent.held !== null) return "held";
  if (precedent.overruled) return "overruled";
  return precedent.failed - precedent.helped >= FAILURES_TO_SPEND ? "unhelpful" : "offered";
}

export function suppresses({ deeds }: Precedent): boolean {
  return deeds.some((deed) => deed.did === "edit" && SUPPRESSION.test(deed.hunk));
}

/** The fixes that fit a diagnostic of this call, best first. With none on record, its dead end if it is one. */
export function answersTo(
  diagnostic: Diagnostic,
  call: ToolCall,
  known: readonly StoredPrecedent[],
): Answer[] {
  const met = known.filter((each) => each.key === diagnostic.key && likeness(each, diagnostic) >= ALIKE);
  const sessions = new Set(met.map(({ session_id }) => session_id)).size;
  // Another session's copy of a fix that was stopped would only take its place.
  const stopped = new Set(met.filter((each) => !["offered", "held"].includes(standingOf(each))).map(gistOf));
  const offered = met.filter((each) => standingOf(each) === "offered" && !stopped.has(gistOf(each)));
  const invocations = mainInvocations(call);
  const parts = partsOf(call, invocations);
  const sharesProgram = ({ programs }: Precedent): boolean =>
    invocations.some(({ program }) => programs.includes(program));

  const fixes = offered.filter(
    (each) => each.ending === "fixed" && carriesOver(each, diagnostic, parts, sharesProgram(each)),
  );
  const rank = (each: StoredPrecedent): number =>
    likeness(each, diagnostic) +
    Number(each.wording === diagnostic.wording) +
    (Number(sharesProgram(each)) +
      Number(isSameKindOfFile(each, diagnostic)) +
      Math.sign(each.helped - each.failed)) /
      2 +
    agreement(each, fixes) -
    (each.deeds.length === 0 && !each.proof?.changed ? 1 : 0) -
    JSON.stringify(each.deeds).length / 1000;
  if (fixes.length > 0) {
    const ranked = fixes.map((precedent) => ({ precedent, sessions, rank: rank(precedent) }));
    return ranked.sort((a, b) => b.rank - a.rank);
  }

  const same = met.filter(
    (each) =>
      each.wording === diagnostic.wording &&
      sharesProgram(each) &&
      baseName(each.file ?? "") === baseName(diagnostic.file ?? ""),
  );
  const stuck = new Set(same.map(({ session_id }) => session_id)).size;
  const [fullest] = same
    .filter((each) => offered.includes(each))
    .sort((a, b) => b.deeds.length - a.deeds.length);
  const isDeadEnd =
    fullest && same.every(({ ending }) => ending === "open") && (stuck > 1 || fullest.deeds.length > 0);
  return isDeadEnd ? [{ precedent: fullest, sessions: stuck }] : [];
}

/** What a precedent says to do, whenever and wherever it was done. */
export function gistOf({ key, ending, deeds, dropped, added }: Precedent): string {
  const done = deeds.map((deed) =>
    deed.did === "call" ? deed.call.replace(/ \{.*/, "") : deed.hunk.match(/^[+-].*/gm),
  );
  return canonicalJson([key, ending, done, dropped, added]);
}

/**
 * A changed call answers only one that has what was dropped, and lacks what was added. "Not found" is said of many
 * things, and the path that mended one of them is of no use for the next.
 */
function carriesOver(
  { proof, dropped, added, deeds, about, wording }: Precedent,
  diagnostic: Diagnostic,
  parts: readonly string[],
  sharesProgram: boolean,
): boolean {
  if (about !== "call") return true;
  const isNamed = !diagnostic.key.startsWith("says ");
  if (!proof?.changed) return isNamed || sharesProgram || wording === diagnostic.wording;
  if (added.length > 0 && dropped.length === 0)
    return deeds.length > 0 || (!added.every((part) => parts.includes(part)) && (isNamed || sharesProgram));
  const present = dropped.filter((part) => parts.includes(part)).length;
  return dropped.length === 0
    ? sharesProgram
    : present >= dropped.length / 2 || (isNamed && (present > 0 || deeds.length > 0));
}

function likeness(precedent: Precedent, diagnostic: Diagnostic): number {
  if (diagnostic.about !== "code" || precedent.wording === diagnostic.wording) return 1;
  const [one, other] = [new Set(templateOf(precedent)), new Set(templateOf(diagnostic))];
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared / Math.max(1, Math.min(one.size, other.size));
}

/** The share of the other fixes that add the same words, from 0 to 1. What many sessions did is the project's way. */
function agreement(precedent: Precedent, fixes: readonly Precedent[]): number {
  const own = new Set(addedWords(precedent));
  const others = fixes.filter(({ session_id }) => session_id !== precedent.session_id);
  const shares = others.map((other) => {
    const words = addedWords(other);
    return words.filter((word) => own.has(word)).length / Math.max(1, words.length, own.size);
  });
  return shares.reduce((sum, share) => sum + share, 0) / Math.max(1, others.length / 2);
}

const ADDED = new WeakMap<Precedent, string[]>();

/** The words that a fix brought in: those of its new lines that its old lines lack, and those of its calls. */
export function addedWords(precedent: Precedent): string[] {
  const wordsOf = (text: string): string[] =>
    text.match(/[%@#$]?[A-Za-z_][\w-]*(?:(?:\.|::?)[A-Za-z_][\w-]*)*/g) ?? [];
  const words =
    ADDED.get(precedent) ??
    precedent.deeds.flatMap((deed) => {
      if (deed.did === "call") return wordsOf(deed.call.replace(/ \{.*/, ""));
      const old = new Set(deed.hunk.match(/^[ -].*/gm)?.flatMap(wordsOf));
      return (deed.hunk.match(/^\+.*/gm) ?? []).flatMap(wordsOf).filter((word) => !old.has(word));
    });
  const distinct = [...new Set([...words, ...precedent.added])];
  ADDED.set(precedent, distinct);
  return distinct;
}

function isSameKindOfFile(precedent: Precedent, diagnostic: Diagnostic): boolean {
  const [one, other] = [precedent, diagnostic].map(
    ({ file = "" }) => /(?:[._-](?:test|spec))?\.\w+$/.exec(file)?.[0],
  );
  return one === other;
}

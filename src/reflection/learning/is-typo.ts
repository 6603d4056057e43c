import type { Fix } from "../../core/records/case.ts";
import { baseName } from "../calls/invocation.ts";
import { WELL_KNOWN_PROGRAMS } from "../calls/well-known-programs.ts";
import type { FailedAttempt } from "./attempts.ts";
import { invocationOf } from "./evidence.ts";

/** Whether the call failed for a slip of the finger, to judge by the retry or by the program that was surely meant. */
export function isTypo({ invocation, error }: FailedAttempt, fix: Fix | undefined): boolean {
  if (
    error.cause === "missing_tool" &&
    [...WELL_KNOWN_PROGRAMS].some((name) => isSwapped(invocation.program, name))
  )
    return true;
  if (!fix) return false;
  const { program, args } = invocationOf(fix);
  // Another program has words of its own, however like these they look.
  const isSameProgram = program === invocation.program;
  const typed = [invocation.program, ...(isSameProgram ? invocation.args : [])].map(baseName);
  const meant = [program, ...args].map(baseName);
  const wrong = typed.filter((word) => !meant.includes(word) && !WELL_KNOWN_PROGRAMS.has(word));
  return wrong.some((word) => meant.some((other) => !typed.includes(other) && isSlip(word, other)));
}

/** One letter missed, added, mistaken or swapped. A plural, a version's digit, an extension or GNU's `g` is a real difference. */
function isSlip(typed: string, meant: string): boolean {
  if (isSwapped(typed, meant)) return true;
  const [wrong, right] = differingParts(typed, meant);
  const isPlural = `${typed}s` === meant || `${meant}s` === typed;
  const isExtension = typed.includes(".") && typed.split(".")[0] === meant.split(".")[0];
  return (
    meant.replace(/^-+/, "").length > 3 &&
    /^[a-z]?$/.test(wrong) &&
    /^[a-z]?$/.test(right) &&
    meant !== `g${typed}` &&
    !isPlural &&
    !isExtension
  );
}

function isSwapped(typed: string, meant: string): boolean {
  const [wrong, right] = differingParts(typed, meant);
  return /^[a-z]{2}$/.test(wrong) && right === `${wrong[1]}${wrong[0]}`;
}

/** What is left of each without their common start and end. */
function differingParts(one: string, other: string): [string, string] {
  const shortest = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && one[start] === other[start]) start++;
  while (end < shortest - start && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [one.slice(start, one.length - end), other.slice(start, other.length - end)];
}

import {
  type FailedAttempt,
  haveOtherPurposes,
  headOf,
  type Invocation,
  isCosmetic,
  isFlag,
  isMentioned,
  isPath,
  isSubject,
  purposeOf,
  stemOf,
  token,
} from "../../calls/index.ts";
import type { FixPart } from "../../core/records/case.ts";

/** The arguments that only one of two calls has. */
interface Difference {
  /** A flag with its value, if the value is new too. `isKept` when only the value is. */
  options: { flag: string; value?: string; isKept: boolean }[];
  words: string[];
}

interface Change {
  failed: FailedAttempt;
  retry: Invocation;
  lost: Difference;
  gained: Difference;
  /** The argument that a usage error is about. */
  blamed: string | undefined;
}

/** Flags that choose which tests or targets to run. Leaving out what fails is no fix. */
const SELECTING =
  /^(?:-k|-run|--(?:lib|bins?|tests?|doc|skip|deselect|ignore|exclude|grep|testNamePattern))$/;

/** A subcommand that only shows something is not replaced by one that changes it. */
const SHOWS = /^(?:show|get|view|info|describe|inspect|cat|status|list|ls)$/;

/** What a retry changed among its arguments. Undefined when it has another target or subcommand without cause. */
export function argumentChanges(failed: FailedAttempt, retry: Invocation): FixPart[] | undefined {
  const { invocation, error } = failed;
  const lost = difference(invocation.args, retry.args, error.subject);
  const gained = difference(retry.args, invocation.args, error.subject);
  const blamed =
    error.cause === "usage" ? invocation.args.find((arg) => isSubject(arg, error.subject)) : undefined;
  const change: Change = { failed, retry, lost, gained, blamed };

  if (blamed !== undefined && !isFlag(blamed)) return wordReplaced(change, blamed);
  if (blamed === undefined && gained.options.some(({ flag }) => SELECTING.test(flag))) return undefined;
  if (lost.words.length > 0)
    return isSwap(invocation, lost, gained) ? [respelling(retry, gained.words, false)] : undefined;
  if (blamed === undefined && gained.words.length > 0 && gained.options.length === 0) {
    return takesTargets(invocation) ? undefined : [respelling(retry, gained.words, false)];
  }
  return optionChanges(change);
}

/** For an error about a subcommand or a name. The retry must swap it for one other word, or pass it in another way. */
function wordReplaced(change: Change, blamed: string): FixPart[] | undefined {
  const { failed, retry, lost, gained } = change;
  const changesMore = lost.words.some((word) => word !== blamed) || gained.words.length > 1;
  if (changesMore || haveOtherPurposes(failed.invocation, retry)) return undefined;
  if (retry.args.includes(blamed) && gained.words.length === 0) return optionChanges(change);
  const [replacement] = [...gained.words, ...gained.options.flatMap(({ value }) => value ?? [])];
  if (replacement === undefined || (SHOWS.test(blamed) && !SHOWS.test(replacement))) return undefined;
  return [respelling(retry, [replacement], true)];
}

function optionChanges({ failed, retry, lost, gained, blamed }: Change): FixPart[] {
  const { args } = failed.invocation;
  const added = gained.options.map(({ flag, value = "", isKept }): FixPart => {
    const key = isKept ? `${flag} ${token(value)}` : flag;
    const shown = isKept && value === "" ? "''" : value;
    const text = /^\S+$/.test(shown) ? `${flag} ${shown}` : flag;
    const evident = blamed !== undefined || isMentioned(failed, flag);
    return { kind: "add", key, text, evident, pattern: { program: retry.program, has: [key], lacks: [] } };
  });
  const dropped = lost.options
    .filter(({ isKept }) => !isKept)
    .map(({ flag }): FixPart => {
      const evident = blamed !== undefined && [flag, args[args.indexOf(flag) + 1]].includes(blamed);
      return { kind: "drop", key: `drop ${flag}`, text: flag, evident };
    });
  return [...added, ...dropped];
}

function respelling({ program }: Invocation, words: readonly string[], evident: boolean): FixPart {
  const text = words.join(" ");
  return {
    kind: "respell",
    key: `as ${text}`,
    text,
    evident,
    pattern: { program, has: words.map(token), lacks: [] },
  };
}

/**
 * Another word makes another job of it, as `docs` does of `make` and a package does of `npm install`. One more file
 * for a call that already names its files, as a compiler's does, is the same job.
 */
function takesTargets(invocation: Invocation): boolean {
  const namesNothing = headOf(invocation).length === 0 && !invocation.args.some(isPath);
  return namesNothing || ["test", "install"].includes(purposeOf(invocation) ?? "");
}

function difference(
  args: readonly string[],
  others: readonly string[],
  subject: string | undefined,
): Difference {
  const found: Difference = { options: [], words: [] };
  for (const [index, arg] of args.entries()) {
    const previous = args[index - 1] ?? "";
    const option = found.options.at(-1);
    // A new flag's value may be a word that both calls have elsewhere, as in `-tags e2e ./e2e`.
    const isRepeated = option?.flag === previous && timesIn(args, arg) > timesIn(others, arg);
    if ((others.includes(arg) && !isRepeated) || (isCosmetic(arg) && !isSubject(arg, subject))) continue;
    if (isFlag(arg) || arg.startsWith("+")) found.options.push({ flag: arg, isKept: false });
    else if (option?.flag === previous) option.value = arg;
    else if (previous === "--tb" || previous === "--color") continue;
    else if (isFlag(previous) && !isCosmetic(previous))
      found.options.push({ flag: previous, value: arg, isKept: true });
    else found.words.push(arg);
  }
  return found;
}

function timesIn(args: readonly string[], word: string): number {
  return args.filter((arg) => arg === word).length;
}

/** One operand for another with the same job: the file under another extension, or the same query on another file. */
function isSwap(invocation: Invocation, lost: Difference, gained: Difference): boolean {
  const [[old, ...alsoLost], [replacement, ...alsoGained]] = [lost.words, gained.words];
  if (old === undefined || replacement === undefined || alsoLost.length + alsoGained.length > 0) return false;
  if (stemOf(old) === stemOf(replacement)) return true;
  const head = headOf(invocation);
  const keepsOperand = invocation.args.some((arg) => arg !== old && !isFlag(arg) && !head.includes(arg));
  return keepsOperand && !head.includes(old) && purposeOf(invocation) !== "test";
}

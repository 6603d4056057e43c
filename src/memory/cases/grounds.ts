import { isShell, purposeOf } from "../../calls/index.ts";
import { isVersionKey, keysIn } from "../../conditions/index.ts";
import type { Failure, FixPart, Situated, Success } from "../../core/records/case.ts";
import { absentFacts } from "./absent-facts.ts";
import { invocationOf, withValue } from "./evidence.ts";
import { filesNamedIn, keysNamedIn } from "./keys-named-in.ts";
import type { Grounds } from "./lesson-conditions.ts";
import { beforeTheFix, lackingUnlisted } from "./recorded-files.ts";

/** What the conditions of a lesson about `sources` rest on. It was of no help for the failures `elsewhere`. */
export function groundsOf(
  sources: readonly Situated<Failure>[],
  elsewhere: readonly Situated<Failure>[],
  successes: readonly Success[] = [],
): Required<Grounds> {
  const rivals = elsewhere.map(beforeTheFix);
  const theirKeys = keysIn(rivals);
  return {
    held: sources.map((source) => lackingUnlisted(beforeTheFix(source), theirKeys)),
    elsewhere: rivals,
    relevant: sources.flatMap(relevantKeys),
    suspects: sources.flatMap(keysInFix),
    absent: absentFacts(sources, successes),
  };
}

/** The failures that a fix was tried on and left as they were. What came before its first cure in a project is past. */
export function triedInVain<F extends Failure>(
  parts: readonly Pick<FixPart, "key">[],
  cured: readonly Failure[],
  failures: readonly F[],
): F[] {
  const since = ({ project_id }: Failure): string =>
    cured.find((one) => one.project_id === project_id)?.at ?? "";
  // A fix that always has one value has not failed where only another value was tried.
  const marks = parts.map(({ key }) => {
    const made = cured.flatMap(({ fix }) => fix?.parts.filter((part) => part.key === key) ?? []);
    const [value = key, ...others] = new Set(made.map(withValue));
    return others.length === 0 ? value : key;
  });
  return failures.filter(
    (failure) =>
      parts.length > 0 &&
      failure.at >= since(failure) &&
      marks.every((mark) => failure.tried.includes(mark) && !wasCuredBy(failure, mark)),
  );
}

function wasCuredBy({ fix }: Failure, mark: string): boolean {
  return fix?.parts.some((part) => part.key === mark || withValue(part) === mark) ?? false;
}

/** The keys of the environment that a failure and its fix have to do with, likeliest first. */
function relevantKeys(failure: Situated<Failure>): string[] {
  const { error, fix, program, environment } = failure;
  const invocation = invocationOf(failure);
  const programs = (fix?.parts ?? []).flatMap(({ pattern }) => pattern?.program ?? []);
  const preparers = (fix?.parts ?? []).flatMap(
    ({ kind, pattern }) => (kind === "prepare" && pattern?.program) || [],
  );
  const isReplaced = fix?.parts.some(({ kind }) => kind === "use") ?? false;
  const involves: [boolean, ...string[]][] = [
    [error.cause === "module_system", "module_type"],
    [isReplaced && purposeOf(invocation) === "test", "test_runner"],
    [error.cause === "usage", `dep.${program.toLowerCase()}`, `runtime.${program.toLowerCase()}`],
    [error.cause === "usage" && program === "git", "git.default_branch"],
    [!isShell(invocation) || /\b(?:element|selector|locator)\b/i.test(error.line), "renderer"],
  ];
  return [
    ...keysNamedIn(programs, environment).filter((key) => isReplaced || !isVersionKey(key)),
    ...keysNamedIn(preparers, environment).filter((key) => key.startsWith("dep.")),
    ...involves.flatMap(([holds, ...keys]) => (holds ? keys : [])),
  ];
}

/** The facts that the words of a fix name: a dependency, a tool's choice, a file, a program or the branch. */
function keysInFix(failure: Situated<Failure>): string[] {
  const { fix, environment } = failure;
  const before = invocationOf(failure).words;
  const newWords = (fix ? invocationOf(fix).words : []).filter((word) => !before.includes(word));
  const texts = [...(fix?.parts ?? []).map(({ text }) => text), ...newWords];
  const namesBranch = texts.some((text) => text.split(/[\s/]/).includes(String(environment["git.branch"])));
  return [
    ...keysNamedIn(texts, environment),
    ...filesNamedIn(texts, environment),
    ...(fix?.parts ?? []).flatMap(({ pattern }) => (pattern ? `tool.${pattern.program}` : [])),
    ...(namesBranch ? ["git.branch"] : []),
  ];
}

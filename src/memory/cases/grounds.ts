import { posix } from "node:path";
import { isShell, purposeOf } from "../../calls/index.ts";
import { familyOf, isVersionKey, keysIn } from "../../conditions/index.ts";
import type { Failure, FixPart, Situated, Success } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import { invocationOf, withValue } from "./evidence.ts";
import { filesNamedIn, keysNamedIn } from "./keys-named-in.ts";
import type { Grounds } from "./lesson-conditions.ts";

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

/** The facts that these failures prove, whatever their runs recorded: that a tool, a module or a file was not there. */
export function absentFacts(failures: readonly Failure[], successes: readonly Success[] = []): Environment {
  const keys = failures.flatMap((failure) => absentKey(failure, successes) ?? copiedFiles(failure));
  return Object.fromEntries(keys.map((key) => [key, null]));
}

function absentKey(failure: Failure, successes: readonly Success[]): string | undefined {
  const { cause, subject } = failure.error;
  if (subject === undefined || !/^[\w@][\w@./+-]*$/.test(subject)) return undefined;
  const name = subject.toLowerCase();
  if (cause === "missing_tool") return `tool.${name}`;
  // A dotted name is a part of some package, and no fact speaks of those.
  if (cause !== "missing_module" || /^\w+\.[\w.]+$/.test(name)) return undefined;

  // A module that one interpreter lacks, or that came back without being installed by name, was there all along.
  const { spelling } = invocationOf(failure);
  const worksOtherwise = successes.some(
    (one) => one.program === subject && invocationOf(one).spelling !== spelling,
  );
  const isPinned = spelling.startsWith("/") && worksOtherwise;
  return !isPinned && (failure.fix?.parts ?? []).every((part) => showsAbsence(part, name))
    ? `dep.${name}`
    : undefined;
}

function showsAbsence({ kind, text }: FixPart, name: string): boolean {
  return (
    kind === "use" ||
    (kind === "prepare" && / (?:install|add|get|i) /.test(text) && text.toLowerCase().includes(name))
  );
}

/** `cp .env.example .env` is advice only where there is no `.env`, since it would overwrite one. */
function copiedFiles({ fix }: Failure): string[] {
  return (fix?.parts ?? []).flatMap(({ kind, call }) => {
    const step = kind === "prepare" && call ? invocationOf({ call }) : undefined;
    const target = step?.program === "cp" && step.args.at(-1);
    const path = target && posix.join(step.folder ?? ".", target);
    return path && /^[\w.][\w./-]*$/.test(path) && !path.startsWith("..") ? `file.${path}` : [];
  });
}

/** Each makes the file or folder that it names last. */
const MAKERS = /^(?:cp|mv|ln|mkdir|touch|venv|virtualenv)$/;

/** A folder is looked at once its run is over, so it shows what the fix made. That was not there when the call failed. */
export function beforeTheFix({ environment, fix }: Situated<Failure>): Environment {
  const made = (fix?.parts ?? []).flatMap(({ file, call }) => {
    const step = call && invocationOf({ call });
    return file ?? (step && MAKERS.test(step.program) ? step.args.slice(-1) : []);
  });
  return Object.fromEntries(
    Object.entries(environment).filter(([key]) => !made.some((name) => key === `file.${name}`)),
  );
}

/** A run whose folder was looked at lists the files that were there, so those among `keys` that it leaves out were not. */
export function lackingUnlisted(environment: Environment, keys: readonly string[]): Environment {
  if (!Object.keys(environment).some(isFile)) return environment;
  return { ...Object.fromEntries(keys.filter(isFile).map((key) => [key, null])), ...environment };
}

function isFile(key: string): boolean {
  return familyOf(key) === "file";
}

import {
  type Attempt,
  baseName,
  callOf,
  type FailedAttempt,
  folderToken,
  headOf,
  type Invocation,
  isFlag,
  isLookup,
  isMentioned,
  isNamedBy,
  isRecord,
  isShell,
  isSubject,
  purposeOf,
  spellingToken,
  suggests,
  swapsWorkingCopy,
  token,
} from "../../calls/index.ts";
import type { Fix, FixPart } from "../../core/records/case.ts";
import { withValue } from "../../memory/index.ts";
import { argumentChanges } from "./argument-changes.ts";
import { closingSubstitution, substitution } from "./substitution.ts";

export interface Aftermath {
  fix?: Fix;
  /** The keys of what was tried in vain. */
  tried: string[];
}

/** What happened since the error was last seen. */
interface Stretch {
  prepared: FixPart[];
  /** A file was changed in a way that the error doesn't account for, so that may be what cured it. */
  edited: boolean;
  /** The error is gone, and only a success is awaited to prove it. */
  settled: boolean;
}

/** How many attempts after a failure can still be its fix. */
export const HORIZON = 40;

/**
 * Follows a failure through the attempts after it, past the remedies that didn't help, to the one that worked.
 * `closing` is the attempt with which its run succeeded, if it did.
 */
export function findFix(failed: FailedAttempt, later: readonly Attempt[], closing?: Attempt): Aftermath {
  const tried = new Set<string>();
  let stretch: Stretch = { prepared: [], edited: false, settled: false };
  for (const [index, attempt] of later.entries()) {
    const isAllThatWasDone =
      attempt === closing && later.slice(0, index).every(({ status }) => status !== "worked");
    const changes =
      retryOf(failed, attempt, later.slice(index + 1), stretch) ??
      (isAllThatWasDone ? closingSubstitution(failed, attempt) : undefined);
    for (const part of refused(failed, attempt, changes)) tried.add(part.key).add(withValue(part));
    if (changes === undefined) {
      note(stretch, failed, attempt);
      continue;
    }
    const parts = credited([...stretch.prepared, ...changes], stretch);
    if ((attempt.error ?? attempt.fault)?.signature === failed.error.signature) {
      for (const part of parts) tried.add(part.key).add(withValue(part));
      stretch = { prepared: [], edited: false, settled: false };
    } else if (attempt.status === "worked") {
      if (parts.length === 0 && changes.length > 0) continue;
      const fix = { parts, call: callOf(attempt.invocation), memory_id: attempt.step.memory_id };
      return { ...(parts.length > 0 && { fix }), tried: [...tried] };
    } else if (attempt.status !== "unknown" && changes.length === 0) {
      if (parts.length === 0) break;
      stretch = { prepared: parts, edited: false, settled: true };
    }
  }
  return { tried: [...tried] };
}

/** How the attempt differs from the failed one, if it is another go at the same job. Empty for the same call. */
function retryOf(
  failed: FailedAttempt,
  attempt: Attempt,
  rest: readonly Attempt[],
  stretch: Stretch,
): FixPart[] | undefined {
  if (attempt.role !== "runs") return undefined;
  const changes = changesBetween(
    failed,
    attempt.invocation,
    stretch.prepared.length === 0 && !stretch.edited,
  );
  if (changes?.length === 0) return changes;
  // What lets the very same call work next has prepared for it, however much it looks like a replacement.
  const next = rest.find(({ role }) => role === "runs");
  const enablesCall =
    next?.status === "worked" && changesBetween(failed, next.invocation, false)?.length === 0;
  const isVariant = changes?.every(({ kind }) => kind === "add" || kind === "drop") ?? false;
  if (enablesCall && !isVariant) return undefined;
  return changes ?? substitution(failed, attempt);
}

/** The remedies in the attempt that its own error names, and that therefore don't exist here. */
function refused(failed: FailedAttempt, attempt: Attempt, changes: FixPart[] | undefined): FixPart[] {
  const { error } = attempt;
  if (!error || isNamedBy(error, failed.invocation)) return [];
  const parts = changes ?? [preparation(failed, attempt) ?? []].flat();
  return parts.filter(({ text }) => text.split(" ").some((word) => isSubject(word, error.subject)));
}

function note(stretch: Stretch, failed: FailedAttempt, attempt: Attempt): void {
  if (stretch.settled || attempt.status !== "worked") return;
  const swapsCode = failed.invocation.program !== "git" && swapsWorkingCopy(attempt.invocation);
  // The folders and files that a script written for the occasion needs are as much its own as its text.
  const furnishesScratch = failed.scratch && /^(?:mkdir|touch)$/.test(attempt.invocation.program);
  const isEdit = swapsCode || furnishesScratch || (failed.scratch && attempt.role === "edits");
  const part = isEdit ? undefined : preparation(failed, attempt);
  if (part) stretch.prepared.push({ ...part, memory_id: attempt.step.memory_id });
  else if (attempt.role === "edits" || isEdit) stretch.edited = true;
}

/** After an edit, only what the error itself accounts for gets the credit. */
function credited(parts: readonly FixPart[], { edited }: Stretch): FixPart[] {
  const distinct = parts.filter(({ key }, index) => parts.findIndex((part) => part.key === key) === index);
  return distinct.filter(({ evident }) => evident || !edited);
}

/** The attempt as a step that prepares for the failed call, unless it is of a kind that prepares nothing. */
function preparation(
  failed: FailedAttempt,
  { invocation, role, scratch, step }: Attempt,
): FixPart | undefined {
  const { program, args, settings, words } = invocation;
  if (role === "edits") return editing(failed, invocation);
  const purpose = purposeOf(invocation);
  if (scratch || isLookup(invocation) || (role === "runs" && (purpose === "test" || purpose === "lint")))
    return undefined;
  const prepare = {
    kind: "prepare",
    text: isShell(invocation) ? words.join(" ") : program,
    call: callOf(invocation),
  } as const;

  // Setting a variable or moving for the rest of the session is the same fix as doing so for one command.
  if (program === "cd") {
    const isAlone = !/&&|;|\n/.test(JSON.stringify(step.input));
    const key = folderToken(args[0] ?? "");
    return isAlone
      ? {
          ...prepare,
          key,
          evident: false,
          pattern: { program: failed.invocation.program, has: [key], lacks: [] },
        }
      : undefined;
  }
  const [variable] = program === "export" ? Object.keys(settings) : [];
  const has = variable === undefined ? operandsOf(invocation) : [`${variable}=`];
  const key =
    variable === undefined
      ? `after ${[program === "." ? "source" : program, ...has].join(" ")}`
      : `${variable}=`;
  const evident = variable === undefined ? isCalledFor(failed, invocation) : isMentioned(failed, variable);
  return { ...prepare, key, evident, pattern: { program, has, lacks: [] } };
}

/** An edit is a step only if it makes what was missing, or is a one-line repair of the set-up that can be repeated. */
function editing(failed: FailedAttempt, invocation: Invocation): FixPart | undefined {
  const { program, words, writes } = invocation;
  const [file] = writes;
  // A script that was run before it was written is a slip, and no part of the set-up.
  if (file !== undefined && headOf(failed.invocation).includes(file)) return undefined;
  const isOneLiner = ["sed", "perl", "echo", "printf"].includes(program);
  const evident = namesSubject(failed, isOneLiner && file !== undefined ? [...words, file] : writes);
  if (!evident && !(isOneLiner && failed.error.cause !== "other" && !failed.scratch)) return undefined;
  const text = isOneLiner ? words.join(" ") : "";
  return { kind: "prepare", key: `edit ${file ?? ""} ${text}`.trim(), text, evident, file };
}

function operandsOf(invocation: Invocation): string[] {
  if (!isShell(invocation)) return headOf(invocation);
  const operands = invocation.args.filter((arg) => !isFlag(arg));
  // The remote and the branch may be left out, and it is the same step.
  const isSync = invocation.program === "git" && /^(?:pull|fetch|commit)$/.test(operands[0] ?? "");
  return (isSync ? operands.slice(0, 1) : operands).map(token);
}

function isCalledFor(failed: FailedAttempt, invocation: Invocation): boolean {
  const { cause } = failed.error;
  const restoresPackages = purposeOf(invocation) === "install" && operandsOf(invocation).length === 1;
  if (restoresPackages && (cause === "missing_module" || cause === "missing_tool")) return true;
  const [verb] = headOf(invocation);
  const name = isShell(invocation) ? `${invocation.program} ${verb}` : invocation.program;
  return (
    (invocation.program !== "rm" && namesSubject(failed, invocation.args)) ||
    suggests(failed.step.output, name)
  );
}

function namesSubject({ error }: FailedAttempt, words: readonly string[]): boolean {
  const plain = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, " ")
      .trim()} `;
  const { subject } = error;
  return (
    subject !== undefined &&
    error.cause !== "usage" &&
    words.some((word) => plain(word).includes(plain(subject)))
  );
}

/** How programs say that what they need is not in the folder where they run. */
const IS_NOT_HERE =
  /no such file|missing script|no rule to make|(?:could ?n[o']t|cannot|can't) find \S*\.\w|file not found|\bno .{1,40} found/i;

/**
 * What a retry of the same program changed. Undefined when it has another job, such as a different target.
 * A change of folder counts only if `nothingElseHappened`, since agents move about for many reasons.
 */
function changesBetween(
  failed: FailedAttempt,
  retry: Invocation,
  nothingElseHappened: boolean,
): FixPart[] | undefined {
  const { invocation } = failed;
  if (invocation.program !== retry.program) return undefined;
  if (!isShell(retry) && headOf(invocation).join() !== headOf(retry).join()) return undefined;
  const isOtherRecord = ([name, value]: [string, string]): boolean =>
    isRecord(value) && isRecord(invocation.settings[name] ?? "") && value !== invocation.settings[name];
  if (!isShell(retry) && Object.entries(retry.settings).some(isOtherRecord)) return undefined;
  const inArguments = aliasChanges(failed, retry) ?? argumentChanges(failed, retry);
  if (!inArguments) return undefined;
  const parts = [...spellingChange(failed, retry), ...settingChanges(failed, retry), ...inArguments];
  const { folder, program } = retry;
  const moved = folder !== undefined && baseName(folder) !== baseName(invocation.folder ?? "");
  // `npm test` finds no package.json, and `cd web && npm test -- --run` passes: the option is beside the point.
  const isIncidental = ({ kind, evident }: FixPart): boolean =>
    !evident && (kind === "add" || kind === "drop") && IS_NOT_HERE.test(failed.error.line);
  if (!moved || !parts.every(isIncidental) || !nothingElseHappened) return parts;
  const key = folderToken(folder);
  return [
    { kind: "add", key, text: `cd ${folder}`, evident: false, pattern: { program, has: [key], lacks: [] } },
  ];
}

/** For a retry that reaches the same program by an alias: `cargo tool list` after `cargo run --bin x -- tool list`. */
function aliasChanges(failed: FailedAttempt, retry: Invocation): FixPart[] | undefined {
  const { invocation, error } = failed;
  const args = invocation.args.slice(invocation.args.indexOf("--") + 1);
  const [alias] = args;
  if (args.length === invocation.args.length || alias === undefined || alias !== retry.args[0])
    return undefined;
  const rest = argumentChanges({ ...failed, invocation: { ...invocation, args } }, retry);
  const pattern = { program: retry.program, has: [token(alias)], lacks: ["--"] };
  const evident = suggests(error.line, `${retry.program} ${alias}`);
  return rest && [{ kind: "respell", key: `as ${alias}`, text: alias, evident, pattern }, ...rest];
}

function spellingChange({ invocation, error }: FailedAttempt, retry: Invocation): FixPart[] {
  if (invocation.spelling === retry.spelling) return [];
  const [executable = ""] = invocation.spelling.split(" ");
  const evident = isSubject(executable, error.subject) || invocation.program === error.subject;
  const plain = ({ spelling }: Invocation): string => spelling.replace(/^(python|pip)[\d.]*/, "$1");
  if (!evident && plain(invocation) === plain(retry)) return [];
  const key = spellingToken(retry);
  return [
    {
      kind: "respell",
      key,
      text: retry.spelling,
      evident,
      pattern: { program: retry.program, has: [key], lacks: [] },
    },
  ];
}

function settingChanges(failed: FailedAttempt, retry: Invocation): FixPart[] {
  const before = new Map(Object.entries(failed.invocation.settings));
  const dropped = [...before.keys()]
    .filter((name) => !Object.hasOwn(retry.settings, name))
    .map(
      (name): FixPart => ({
        kind: "drop",
        key: `drop ${name}=`,
        text: name,
        evident: isMentioned(failed, name),
      }),
    );
  const added = Object.entries(retry.settings)
    .filter(([name, value]) => before.get(name) !== value)
    .map(([name, value]): FixPart => {
      const old = before.get(name);
      const phrase = token(old === undefined ? `${name}=` : `${name}=${value}`);
      const reshaped = old !== undefined && shapeOf(value) !== "" && shapeOf(value) !== shapeOf(old);
      return {
        kind: "add",
        key: reshaped ? `${name}~${shapeOf(value)}` : phrase,
        text: `${name}=${value}`,
        evident:
          old === undefined
            ? isMentioned(failed, name) || isEncodingFix(failed, name)
            : isSubject(old, failed.error.subject),
        pattern: { program: retry.program, has: [phrase], lacks: [] },
      };
    });
  return [...added, ...dropped];
}

function isEncodingFix({ error }: FailedAttempt, name: string): boolean {
  return error.signature === "text encoding" && /^(?:LANG|LC_\w+)$|ENCODING|UTF8/.test(name);
}

/** The notation of a value, where it has one: `9999-99-99`, `https:`, or the `//` of an XPath. */
function shapeOf(value: string): string {
  if (/^\d+[-/:.]\d+[-/:.]\d+/.test(value)) return value.replace(/\d/g, "9");
  return /^(?:[a-z]+[:=]|[^\w\s[{"]{1,2})/.exec(value)?.[0] ?? "";
}

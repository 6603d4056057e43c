import { baseName, type Invocation, isFlag, isInterpreter, isPath, isShell } from "../../calls/index.ts";
import { isAbsolutePath } from "../../conditions/index.ts";
import type { Failure, FixPart } from "../../core/records/case.ts";
import { common, invocationOf } from "../../memory/index.ts";
import { code, exampleOf, mostUsual, nameOf } from "./examples.ts";
import { taskValuesOf } from "./task-values.ts";
import { causeOf, failedCallName } from "./word-error.ts";

export interface Advice {
  title: string;
  steps: string[];
}

const list = new Intl.ListFormat("en-GB");

/** A title and steps for the fix made of `parts`, with examples from the failures that it cured. */
export function wordFix(parts: readonly FixPart[], cured: readonly Failure[]): Advice {
  const versionsOf = ({ key }: FixPart): FixPart[] =>
    cured.flatMap(({ fix }) => fix?.parts.filter((part) => part.key === key) ?? []);
  const preparing = parts.filter(({ kind }) => kind === "prepare");
  const steps = preparing.map((part) => preparingStep(part, versionsOf(part)));
  const changes = parts
    .filter(({ kind }) => kind !== "prepare")
    .map((part) => ({ ...part, text: usualText(versionsOf(part), workedIn(cured)) }));
  const { title, steps: last } =
    changes.length > 0
      ? wordChanges(changes, cured)
      : wordRepeat(steps[preparing.findIndex(({ evident }) => evident)] ?? steps[0], cured);
  return { title, steps: [...steps.map((step) => `${step}.`), ...last] };
}

function wordRepeat(mainStep: string | undefined, cured: readonly Failure[]): Advice {
  const cause = cured[0] && causeOf(cured[0].error);
  if (cause && cured.every(({ scratch }) => scratch))
    return { title: `${mainStep} when ${cause}`, steps: ["Run the script again."] };
  const worked = workedIn(cured);
  return {
    title: `${mainStep} before ${code(failedCallName(cured))}`,
    steps: [`${verbFor(worked)} ${code(exampleOf(withoutIds(worked, cured)))} again.`],
  };
}

function wordChanges(changes: readonly FixPart[], cured: readonly Failure[]): Advice {
  const worked = workedIn(cured);
  const verb = verbFor(worked);
  const folder = folderIn(changes);
  // The way to a folder from the root is one machine's.
  const place = folder && isAbsolutePath(folder) ? baseName(folder) : folder;
  const move = folder === undefined ? "" : `cd ${place === folder ? "" : "<path>/"}${place} && `;
  const shown = folder === undefined ? withoutTargets(worked, cured) : worked.map(withoutFiles);
  const example = code(move + exampleOf(withoutIds(shown, cured)));
  const [better, worse] = contrast(changes, worked, cured).map(code);
  if (better !== worse)
    return { title: `Use ${better} instead of ${worse}`, steps: [`${verb} ${example} instead of ${worse}.`] };

  const how = place ? `from the folder ${code(place)}` : changeClause(changes, cured);
  const occasion = cured.every(({ scratch }) => scratch)
    ? ` to get past ${code(cured[0]?.error.subject ?? errorName(cured))}`
    : "";
  return {
    title: `${verb} ${code(failedCallName(cured))} ${how}${occasion}`,
    steps: [`${verb} it ${how}: ${example}.`],
  };
}

/** The folder to which a fix moved, if it did. */
export function folderIn(parts: readonly FixPart[]): string | undefined {
  return parts.find(({ key }) => key.startsWith("in:"))?.text.slice("cd ".length);
}

/** Where the folder was the fix, the files are the task's, however many sessions had them. A script or an option's file stays. */
function withoutFiles(invocation: Invocation): Invocation {
  const { program, args, words } = invocation;
  const isOperand = (word: string, at: number): boolean =>
    args.includes(word) && /\.[A-Za-z]\w*$/.test(word) && !isFlag(words[at - 1] ?? "");
  return isInterpreter(program)
    ? invocation
    : { ...invocation, words: words.map((word, at) => (isOperand(word, at) ? "<path>" : word)) };
}

/** With one example there is nothing to compare, but a path that the failed call had too is the task's and not the fix's. */
function withoutTargets(worked: Invocation[], cured: readonly Failure[]): Invocation[] {
  const [only, ...others] = cured.map(invocationOf);
  if (!only || others.length > 0 || isInterpreter(only.program)) return worked;
  return worked.map((one) => ({
    ...one,
    words: one.words.map((word) => (isPath(word) && only.args.includes(word) ? "<path>" : word)),
  }));
}

/** An id that the failed call had too is the task's, and no part of the fix. */
function withoutIds(worked: Invocation[], cured: readonly Failure[]): Invocation[] {
  const ids = new Set(cured.map(invocationOf).flatMap(taskValuesOf));
  return worked.map((one) => ({
    ...one,
    words: one.words.map((word) => (ids.has(word) ? "<value>" : word)),
  }));
}

function workedIn(cured: readonly Failure[]): Invocation[] {
  return cured.flatMap(({ fix }) => (fix ? [invocationOf(fix)] : []));
}

function verbFor(invocations: readonly Invocation[]): string {
  return invocations.every(isShell) ? "Run" : "Call";
}

function errorName([first]: readonly Failure[]): string {
  return /\b\w+(?:Error|Exception)\b/.exec(first?.error.line ?? "")?.[0] ?? "this error";
}

function preparingStep({ file, text }: FixPart, versions: readonly FixPart[]): string {
  if (file !== undefined)
    return text === "" ? `Create ${code(file)}` : `Write the output of ${code(text)} to ${code(file)}`;
  const invocations = versions.flatMap(({ call }) => (call ? [invocationOf({ call })] : []));
  if (invocations.length === 0) return `Run ${code(text)}`;
  return `${verbFor(invocations)} ${code(exampleOf(invocations))}`;
}

/** "with `--b`", "without `--a`", or "with `--b` instead of `--a`". */
function changeClause(changes: readonly FixPart[], cured: readonly Failure[]): string {
  const given = changes.filter(({ kind }) => kind !== "drop").map(({ text }) => text);
  const dropped = changes.filter(({ kind }) => kind === "drop").map(({ text }) => text);
  const isRespelled = changes.some(({ kind }) => kind === "respell");
  const replaced = isRespelled ? common(cured.map(lostWords)).slice(0, 1) : [];
  const [added, removed] = [given, [...dropped, ...replaced]].map((texts) => list.format(texts.map(code)));
  if (added === "") return `without ${removed}`;
  return removed === "" ? `with ${added}` : `with ${added} instead of ${removed}`;
}

function lostWords(failure: Failure): string[] {
  const kept = failure.fix ? invocationOf(failure.fix).args : [];
  return invocationOf(failure).args.filter((arg) => !isFlag(arg) && !kept.includes(arg));
}

/** An option as most sessions wrote it, or with a placeholder if they didn't agree or its value is one task's. */
function usualText(versions: readonly FixPart[], worked: readonly Invocation[]): string {
  const texts = versions.filter(({ kind }) => kind !== "prepare").map(({ text }) => text);
  const usual = texts.find((text) => texts.filter((other) => other === text).length > texts.length / 2);
  const isTasks = worked.flatMap(taskValuesOf).includes(usual?.replace(/^.*?[= ]/s, "") ?? "");
  if (usual !== undefined && !isTasks) return usual;
  const shape = /~(.*)/.exec(versions[0]?.key ?? "")?.[1];
  const value =
    shape === undefined ? "<value>" : shape.startsWith("9") ? `<${shape.replaceAll("9", "N")}>` : `${shape}…`;
  return (texts[0] ?? "").replace(/(?<=[= ]).*/s, value);
}

/** Short names for what works and what doesn't. They are the same when only options and operands differ. */
function contrast(
  changes: readonly FixPart[],
  worked: readonly Invocation[],
  cured: readonly Failure[],
): string[] {
  const failed = cured.map(invocationOf);
  if (changes.some(({ kind }) => kind === "use")) {
    // The title spells the program as the example does.
    const usual = mostUsual(worked)?.spelling;
    return [
      nameOf(
        worked.map((one) => (one.spelling === usual ? one : { ...one, spelling: usual ?? "", words: [] })),
      ),
      failedCallName(cured),
    ];
  }
  if (changes.some(({ key }) => key.startsWith("via:"))) {
    const hasScript = [...worked, ...failed].some(({ spelling }) => spelling === "");
    return hasScript
      ? [exampleOf(worked), exampleOf(failed)]
      : [worked, failed].map((calls) => nameOf(calls.map((call) => ({ ...call, args: [] }))));
  }
  return changes.some(({ kind }) => kind === "respell") ? [nameOf(worked), nameOf(failed)] : [];
}

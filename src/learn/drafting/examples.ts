import { headOf, type Invocation, isFlag, isPath, isShell } from "../../calls/index.ts";
import { excerpt } from "../../core/wording.ts";
import { common } from "../../memory/index.ts";
import { isTaskValue } from "./task-values.ts";

const LONGEST_CODE = 160;
export const LONGEST_TASK = 200;

export function code(text: string): string {
  return `\`${excerpt(text.replaceAll("`", "'"), LONGEST_CODE)}\``;
}

/** What to call these invocations: the program, as spelled if they agree, and the subcommands that they share. */
export function nameOf(invocations: readonly Invocation[]): string {
  const [first] = invocations;
  if (!first || !isShell(first)) return first?.program ?? "";
  const [spelling = first.program] = common(invocations.map((one) => [one.spelling]));
  const head = common(invocations.map(headOf)).filter((word, index) => index === 0 || !/\d/.test(word));
  // What stands between the program and its last subcommand belongs to the name, as the `run` of `npm run build` does.
  const [upToHead = []] = invocations.map(({ words }) => {
    const start =
      words.findIndex((word) => !/^\w+=/.test(word)) + (first.spelling.match(/\S+/g)?.length ?? 0);
    return words.slice(start, words.indexOf(head.at(-1) ?? "") + 1);
  });
  const isShared =
    upToHead.length > 0 && invocations.every(({ words }) => upToHead.every((word) => words.includes(word)));
  return (
    [spelling, ...(isShared ? upToHead : head.filter((word) => !word.includes("␣")))].join(" ").trim() ||
    first.program
  );
}

/** The one whose words most of the others have too. */
export function mostUsual(invocations: readonly Invocation[]): Invocation | undefined {
  const share = shareAmong(invocations);
  const usualness = (one: Invocation): number =>
    wordsOf(one).reduce((sum, word) => sum + share(word) - 0.5, 0);
  return invocations.toSorted((a, b) => usualness(b) - usualness(a))[0];
}

/** The most usual of these invocations, with a placeholder wherever most of the others differ from it. */
export function exampleOf(invocations: readonly Invocation[]): string {
  const share = shareAmong(invocations);
  const usual = [mostUsual(invocations) ?? []].flat().flatMap(wordsOf);
  const programAt = usual.findIndex((word) => !/^\w+=/.test(word));
  const shown = usual.flatMap((word, index) =>
    share(word) > 0.5 || index === programAt ? [word] : placeholder(word),
  );
  return shown.filter((word, index) => word !== shown[index - 1] || !word.startsWith("<")).join(" ");
}

function shareAmong(invocations: readonly Invocation[]): (word: string) => number {
  const lists = invocations.map(wordsOf);
  return (word) => lists.filter((words) => words.includes(word)).length / lists.length;
}

function wordsOf(invocation: Invocation): string[] {
  if (isShell(invocation)) return invocation.words;
  return [
    invocation.program,
    ...Object.entries(invocation.settings).map(
      ([name, value]) => `${name}=${isTaskValue(name, value) ? "<value>" : value}`,
    ),
  ];
}

function placeholder(word: string): string[] {
  const name = /^[\w.-]+=/.exec(word)?.[0];
  if (name !== undefined) return [`${name}<value>`];
  if (isFlag(word)) return [word];
  return [isPath(word) ? "<path>" : "<value>"];
}

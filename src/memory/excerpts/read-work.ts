import { posix } from "node:path";
import {
  baseName,
  callOf,
  harmOf,
  type Invocation,
  isAssignment,
  isCosmetic,
  isFlag,
  jobOf,
  portable,
  purposeOf,
  readCall,
  roleOf,
  verdictOn,
} from "../../calls/index.ts";
import type { Cause } from "../../core/records/case.ts";
import type { CommandRun, ExcerptContent } from "../../core/records/excerpt.ts";
import { excerpt } from "../../core/wording.ts";
import { commitIn, filesEditedBy } from "../summaries/evidence.ts";
import type { StepTurn } from "../summaries/turns.ts";

const LONGEST_COMMAND = 160;
const ABSOLUTE = /^(?:[/~$]|[A-Za-z]:\/)/;
const WORKTREE = /^(?:\.[\w-]+\/|\.)worktrees\/[^/]+\/?/;

/** Options whose value picks out the tests of one task. */
const SELECTS =
  /^-(?:run|k|t|g|e|only-testing|Dtest|-?(?:grep|tests?|name|example|test-?name-?pattern))(?:[=:]|$)/i;
const CONFIGURATION = /\.(?:json|toml|ya?ml|xml|ini|cfg|mk|sln|\w+proj|xcworkspace)$|\.config\.\w+$/;
/** The command itself no longer works, as opposed to finding fault with the code. */
const CANNOT_START: readonly Cause[] = ["missing_tool", "usage"];
const NO_SUCH_TASK =
  /\b(?:missing script|no rule to make target|unknown (?:command|task)|no (?:such )?task|(?:command|task) \S+ not found|does not contain recipe)/i;

/** The commands of a step that build, check or generate, the files that it changed, and the commit that it made. */
export function workIn(turn: StepTurn): ExcerptContent[] {
  const invocations = readCall(turn.step);
  if (invocations.every((each) => roleOf(each) === "looks")) return [];
  return [...commandsIn(turn, invocations), ...(turn.step.ok ? changesIn(turn, invocations) : [])];
}

function commandsIn(turn: StepTurn, invocations: Invocation[]): ExcerptContent[] {
  const { step } = turn;
  const named = invocations.map(jobOf);
  if (named.every((each) => each === undefined)) return [];
  const { culprit, status, error } = verdictOn(step, invocations);
  const isUnknown = status === "unknown" && step.ok;
  const hasFailed = culprit < invocations.length && !isUnknown;
  const isBroken =
    hasFailed && ((error && CANNOT_START.includes(error.cause)) || NO_SUCH_TASK.test(step.output));

  const runs = invocations.flatMap((invocation, index) => {
    const { job, last } = named[index] ?? {};
    const folder = inProject(invocation.folder ?? ".", turn);
    if (job === undefined || last === undefined || folder === undefined) return [];
    const words = portable(invocation.words);
    const well = invocation.hidden ? "ran" : "passed";
    const details: CommandRun = {
      ...{ job, folder, ...shapeOf(invocation, last) },
      result: index < culprit ? well : isBroken ? "broken" : "failed",
      harmless: harmOf(callOf({ ...invocation, folder: undefined, words })) === undefined,
    };
    return { details, written: words.join(" "), ended: index < culprit || (index === culprit && hasFailed) };
  });
  const commands = runs
    .filter(({ ended }) => ended)
    .map(({ details }): ExcerptContent => {
      const text = [...details.before, details.head, ...details.after].join(" ");
      return { kind: "command", text, details };
    })
    .filter(({ text }) => text.length <= LONGEST_COMMAND);
  if (runs.every(({ details }) => /^(?:format|generate|other)$/.test(details.job))) return commands;

  // Which link of a chain failed is a guess, so a recap quotes the whole chain, and only one with nothing else in it.
  const isKnown = hasFailed
    ? runs.length === invocations.filter((each) => roleOf(each) === "runs").length
    : runs.every(({ details }) => details.result === "passed");
  const chain = runs.map(({ written }) => written).join(" && ");
  const text =
    isKnown && runs.every(({ details }) => details.harmless) ? excerpt(chain, LONGEST_COMMAND) : "";
  return [...commands, { kind: "check", text, details: { passed: !hasFailed } }];
}

function changesIn(turn: StepTurn, invocations: Invocation[]): ExcerptContent[] {
  const files = filesEditedBy(turn.step, invocations).flatMap((file) => inProject(file, turn) || []);
  // Agents try things out in repositories made for the occasion.
  const isElsewhere = invocations.some(({ folder }) => inProject(folder ?? ".", turn) === undefined);
  const commit = isElsewhere || turn.step.output.includes("(root-commit)") ? undefined : commitIn(turn.step);
  return [
    ...files.map((text) => ({ kind: "edit", text }) as const),
    ...(commit ? [{ kind: "commit", text: commit } as const] : []),
  ];
}

/** The words around a command's head, without those that can only belong to one task. */
function shapeOf(invocation: Invocation, last: number): Pick<CommandRun, "before" | "head" | "after"> {
  const words = portable(invocation.words);
  const start = words.findIndex((word) => !isAssignment(word));
  const after: string[] = [];
  for (let index = last + 1; index < words.length; index++) {
    const word = words[index] ?? "";
    if (SELECTS.test(word)) index += /[=:]/.test(word) ? 0 : 1;
    else if (word === "--" || !isCosmetic(word)) after.push(isTaskPath(word, invocation) ? "<path>" : word);
  }
  while (after.at(-1) === "--") after.pop();
  return {
    before: words.slice(0, start),
    head: words.slice(start, last + 1).join(" "),
    after: after.filter((word, index) => word !== "<path>" || after[index - 1] !== word),
  };
}

/** `src/cart.test.ts` belongs to one task. A folder or `tsconfig.json` may be the whole project's, if it recurs. */
function isTaskPath(word: string, invocation: Invocation): boolean {
  const path = word.replace(/^["']|["']$/g, "");
  if (isFlag(path) || isAssignment(path) || path === "//...") return false;
  return (
    ABSOLUTE.test(path) ||
    // It picks a test, or else names a rule, as `clippy::all` does.
    (path.includes("::") && purposeOf(invocation) !== "lint") ||
    (/\.[A-Za-z]\w*(?::\d+)?$/.test(path) && !CONFIGURATION.test(path))
  );
}

/** A path from the project's top, which is itself "". Undefined for one that lies outside, or can't be placed. */
function inProject(written: string, { memory, top_folder, start_folder }: StepTurn): string | undefined {
  const [path = "", top, start] = [written, top_folder, start_folder].map((each) =>
    each?.replaceAll("\\", "/"),
  );
  const base = start ?? top;
  const whole = ABSOLUTE.test(path) || base === undefined ? path : posix.join(base, path);
  // A run that doesn't say where it took place may still have the project's name in its paths.
  const named = `/${baseName(memory.project ?? "")}/`;
  const at = `${whole}/`.indexOf(named);
  const guessed = base === undefined && at >= 0 ? whole.slice(0, at + named.length - 1) : undefined;
  const root = [top, start, guessed].find((each) => each && `${whole}/`.startsWith(`${each}/`));
  if (root === undefined && ABSOLUTE.test(whole)) return undefined;
  const inside = posix.normalize(whole.slice(root ? root.length + 1 : 0)).replace(WORKTREE, "");
  return inside.startsWith("..") ? undefined : inside.replace(/^\.\/?$|\/$/, "");
}

import { posix } from "node:path";
import {
  baseName,
  callOf,
  harmOf,
  type Invocation,
  isCosmetic,
  isFlag,
  isInlineCode,
  isInterpreter,
  isPath,
  isShell,
  purposeOf,
  readCall,
  roleOf,
  verdictOn,
} from "../../calls/index.ts";
import type { Cause } from "../../core/records/case.ts";
import type { CommandRun, ExcerptContent, Job } from "../../core/records/excerpt.ts";
import { excerpt } from "../../core/wording.ts";
import { commitIn, filesEditedBy } from "../summaries/evidence.ts";
import type { StepTurn } from "../summaries/turns.ts";

const LONGEST_COMMAND = 160;
const ABSOLUTE = /^(?:[/~$]|[A-Za-z]:\/)/;
const WORKTREE = /^(?:\.[\w-]+\/|\.)worktrees\/[^/]+\/?/;

/** Words that name a job in a task's or a program's name, beyond those that `purposeOf` knows. */
const JOB_WORDS: [Job, RegExp][] = [
  ["type check", /^(?:type-?check|check-?types|types|(?:vue-)?tsc|mypy|ty|(?:based)?pyright|dialyzer|srb)$/],
  ["generate", /^(?:gen|generate|regen|codegen|protoc|proto|sqlc|mockgen|makemigrations|bindgen)$/],
  ["format", /^(?:\w*format\w*|\w*fmt|goimports|gofumpt|isort|spotless\w*|pint|stylua|csharpier)$/],
  [
    "lint",
    /^(?:rubocop|standardrb|credo|phpstan|psalm|phpcs|detekt|analy[sz]e|\w*[cC]heck|knip|tidy|pre-commit)$/,
  ],
  ["test", /^(?:e2e|pest|bats|busted|behave|cucumber|\w+tests?|tests?[A-Z]\w*)$/],
  ["build", /^(?:msbuild|ninja|cmake|(?:assemble|compile)\w+)$/],
];
/** Programs that run the tasks that a project defines, whatever those are called. */
const TASK_RUNNER =
  /^(?:g?make|just|task|mise|rake|mage|invoke|nox|tox|gradlew?|mvnw?|sbt|npm|pnpm|yarn|bun)$/;
/** These act on a repository, a service or files, so a `test` among their words is only a name. */
const NO_TOOLCHAIN = /^(?:git|gh|glab|jj|curl|wget|jq|yq|tar|open|code|ssh|kubectl|psql|sqlite3)$/;
const NOT_A_JOB = /^(?:install|add|remove|uninstall|update|upgrade|view|info|dev|start|serve|watch|clean)$/;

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

/** What an invocation is for, and the index of the word that says so: `lint` in `mise run lint`. */
function jobOf(invocation: Invocation): { job: Job; last: number } | undefined {
  const { program, spelling } = invocation;
  if (!isShell(invocation) || roleOf(invocation) !== "runs") return undefined;
  if (isInlineCode(invocation) || NO_TOOLCHAIN.test(program)) return undefined;
  const words = portable(invocation.words);
  const start = words.findIndex((word) => !isAssignment(word)) + Math.max(spelling.split(" ").length - 1, 0);

  if (program === "node" && words[start + 1] === "--test") return { job: "test", last: start + 1 };

  let found: { job: Job; last: number } | undefined;
  for (const [index, word] of words.entries()) {
    if (index < start || (index > start && (isFlag(word) || /^\+|=/.test(word)))) continue;
    const isScript = index === start + 1 && isInterpreter(program);
    const isOperand = !/^[\w:./@-]+$/.test(word) || (index > start && isPath(word) && !isScript);
    if (isOperand && !found && isFlag(words[index - 1] ?? "")) continue;
    if (isOperand) break;
    const job = jobNamed(word, invocation);
    // In `ruff format` the subcommand says more than the program, and in `pytest tests` it is an operand.
    if (found)
      return job && job !== "test" && index === start + 1 ? { job, last: index } : keepingVerb(found, words);
    if (NOT_A_JOB.test(word) && !/^(?:mvnw?|gradlew?|g?make)$/.test(program)) return undefined;
    if (job && index > start) return { job, last: index };
    if (job) found = { job, last: index };
  }
  if (found) return found;
  const task = words.findIndex((word, index) => index > start && word !== "run" && !isFlag(word));
  const isOwnScript = /^(?:\.\/|bin\/|scripts?\/)[\w./-]+$/.test(words[start] ?? "");
  if (!TASK_RUNNER.test(program) && !isOwnScript) return undefined;
  if (task < 0) return { job: program.endsWith("make") ? "build" : "other", last: start };
  return /^[a-z][\w:-]*$/i.test(words[task] ?? "") ? { job: "other", last: task } : undefined;
}

/** `golangci-lint run` and `ruff check` are named by two words. */
function keepingVerb(found: { job: Job; last: number }, words: string[]): { job: Job; last: number } {
  return /^(?:run|check|ci)$/.test(words[found.last + 1] ?? "") ? { ...found, last: found.last + 1 } : found;
}

function jobNamed(word: string, invocation: Invocation): Job | undefined {
  const name = baseName(word).replace(/\.\w+$/, "");
  const named = (part: string): Job | undefined => JOB_WORDS.find(([, pattern]) => pattern.test(part))?.[0];
  for (const part of name.split(/[:_-]/)) {
    const purpose = named(name) ?? named(part) ?? purposeOf({ ...invocation, program: part, args: [] });
    if (purpose && purpose !== "install") return purpose;
  }
  return undefined;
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

/** Without what holds on one machine only: variables that name its folders, and where a program is installed. */
function portable(words: readonly string[]): string[] {
  const kept = words.filter((word) => !/^\w+=["']?(?:[/~]|\$(?!PWD))/.test(word));
  const start = kept.findIndex((word) => !isAssignment(word));
  return kept.map((word, index) => (index === start && ABSOLUTE.test(word) ? baseName(word) : word));
}

function isAssignment(word: string): boolean {
  return /^[A-Za-z_]\w*=/.test(word);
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

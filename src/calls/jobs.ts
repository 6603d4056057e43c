import { onceEach } from "../core/once-each.ts";
import type { Job } from "../core/records/excerpt.ts";
import { baseName, type Invocation, isFlag, isPath, isShell } from "./invocation.ts";
import { isInterpreter } from "./patterns.ts";
import { isInlineCode, purposeOf, roleOf } from "./roles.ts";

/** Words that name a job in a task's or a program's name, beyond those that `purposeOf` knows. */
const JOB_WORDS: [Job, RegExp][] = [
  ["type check", /^(?:type-?check|check-?types|types|(?:vue-)?tsc|mypy|ty|(?:based)?pyright|dialyzer|srb)$/],
  ["generate", /^(?:gen|generate|regen|codegen|protoc|proto|sqlc|mockgen|makemigrations|bindgen)$/],
  ["format", /^(?:\w*format\w*|\w*fmt|goimports|gofumpt|isort|spotless\w*|pint|stylua|csharpier)$/],
  [
    "lint",
    /^(?:rubocop|standardrb|credo|phpstan|psalm|phpcs|detekt|bandit|analy[sz]e|\w*[cC]heck|knip|tidy|validate|pre-?commit)$/,
  ],
  ["test", /^(?:e2e|pest|bats|busted|behave|cucumber|\w+tests?|tests?[A-Z]\w*)$/],
  ["build", /^(?:msbuild|ninja|cmake|(?:assemble|compile)\w+)$/],
];
/** Programs that run the tasks that a project defines, whatever those are called. */
const TASK_RUNNER =
  /^(?:g?make|just|task|mise|rake|mage|invoke|nox|tox|gradlew?|mvnw?|sbt|npm|pnpm|yarn|bun)$/;
/** These act on a repository, a service or files, so a `test` among their words is only a name. */
const NO_TOOLCHAIN = /^(?:git|gh|glab|jj|curl|wget|jq|yq|tar|open|code|ssh|kubectl|psql|sqlite3)$/;
/** In `make -C build test`, `build` is no task. */
const NAMES_A_FOLDER = /^(?:-[CBF]|-pl|--(?:filter|prefix|cwd|dir|test-dir))$/;
const NOT_A_JOB = /^(?:install|add|remove|uninstall|update|upgrade|view|info|dev|start|serve|watch|clean)$/;

interface NamedJob {
  job: Job;
  last: number;
}

/** What an invocation is for, and the index of the word that says so: `lint` in `mise run lint`. */
export const jobOf = onceEach(readJob);

function readJob(invocation: Invocation): NamedJob | undefined {
  const { program, spelling } = invocation;
  if (!isShell(invocation) || roleOf(invocation) !== "runs") return undefined;
  if (isInlineCode(invocation) || NO_TOOLCHAIN.test(program)) return undefined;
  const words = portable(invocation.words);
  const start = words.findIndex((word) => !isAssignment(word)) + Math.max(spelling.split(" ").length - 1, 0);

  if (program === "node" && words[start + 1] === "--test") return { job: "test", last: start + 1 };

  let found: NamedJob | undefined;
  for (const [index, word] of words.entries()) {
    if (index < start || (index > start && (isFlag(word) || /^\+|=/.test(word)))) continue;
    if (index > start && NAMES_A_FOLDER.test(words[index - 1] ?? "")) continue;
    const isScript = index === start + 1 && isInterpreter(program);
    const isOperand = !/^[\w:./@-]+$/.test(word) || (index > start && isPath(word) && !isScript);
    if (isOperand && !found && isFlag(words[index - 1] ?? "")) continue;
    if (isOperand) break;
    const job = jobNamed(word, invocation);
    // In `ruff format` the subcommand says more than the program, and in `pytest tests` it is an operand.
    if (found)
      return job && job !== "test" && word !== "check" && index === start + 1
        ? { job, last: index }
        : keepingVerb(found, words);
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

export function isTaskRunner(program: string): boolean {
  return TASK_RUNNER.test(program);
}

/** `golangci-lint run` and `ruff check` are named by two words. */
function keepingVerb(found: NamedJob, words: string[]): NamedJob {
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

/** Without what holds on one machine only: variables that name its folders, and where a program is installed. */
export function portable(words: readonly string[]): string[] {
  const kept = words.filter((word) => !/^\w+=["']?(?:[/~]|\$(?!PWD))/.test(word));
  const start = kept.findIndex((word) => !isAssignment(word));
  return kept.map((word, index) =>
    index === start && /^(?:[/~$]|[A-Za-z]:\/)/.test(word) ? baseName(word) : word,
  );
}

export function isAssignment(word: string): boolean {
  return /^[A-Za-z_]\w*=/.test(word);
}

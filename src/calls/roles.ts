import { type Invocation, isShell } from "./invocation.ts";
import { headOf, isInterpreter } from "./patterns.ts";

/**
 * What an invocation can be in a lesson. One that `looks` is neither culprit nor fix. One that `edits` a file's
 * content or `arranges` files and the shell can prepare for another. Only one that `runs` can be the culprit.
 */
export type Role = "looks" | "edits" | "arranges" | "runs";

export type Purpose = "test" | "install" | "build" | "lint" | "format";

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const LOOKING =
  setOf(`ls ll dir cat head tail less more nl grep egrep fgrep rg ag ack find fd tree wc sort uniq cut tr awk
  sed diff cmp comm file stat du df pwd echo printf which whereis type command whoami id uname date printenv ps pgrep top
  lsof netstat ss jobs man test [ true false : sleep wait exit set read basename dirname realpath readlink xargs tee od xxd
  hexdump strings column tac md5sum sha256sum history clear hostname`);
const ARRANGING = setOf(
  "cd pushd popd export unset source . mkdir touch cp mv rm rmdir ln chmod chown kill pkill ulimit",
);
const LOOKING_VERBS = new Map([
  ["git", setOf("status log diff show blame grep ls-files ls-remote rev-parse describe reflog shortlog")],
  ["pip", setOf("list show freeze")],
  ["npm", setOf("ls list view info outdated why")],
  ["docker", setOf("ps images logs inspect info")],
  ["go", setOf("env list doc")],
  ["cargo", setOf("tree metadata search")],
]);
const ASKING = setOf("--help --version -help -version");

const LOOKING_TOOLS =
  /^(?:read|view|open|grep|glob|ls|think|task|agent|todo_?\w*|update_plan|(?:task|bash)_?output|read_(?:many_)?files?|list_dir\w*|search_(?:file\w*|dir)|find_file)$/i;
const EDITING_TOOLS =
  /^(?:(?:multi|notebook)?_?edit|write|create|insert|replace|(?:write|edit|create)_file|apply_patch|str_replace\w*)$/i;

const PURPOSES: [Purpose, RegExp][] = [
  ["install", /^(?:install|add|ci|sync|get)$/],
  [
    "test",
    /^(?:(?:py|unit|run|next|vi|c|nose)?tests?|nextest|jest|mocha|ava|tox|nox|rspec|phpunit|spec|check|verify)$/,
  ],
  ["lint", /^(?:[a-z]{0,12}lint|ruff|flake8|clippy|vet|biome)$/],
  ["format", /^(?:format|fmt|prettier|black|gofmt|rustfmt|spotless[a-z]*|pint)$/],
  ["build", /^(?:build|compile|assemble|package|tsc|webpack|javac)$/],
];

/** In `mise run lint` and `corepack pnpm exec vitest`, it is the last word that says what is run. */
const TASK_RUNNERS = setOf("mise deno turbo composer pixi rye moon lerna corepack npm pnpm yarn bun");
const BEFORE_TASK = setOf("run run-script task exec npm pnpm yarn");

/** With one of these in its name, as in `test:setup`, a task only prepares for its purpose. */
const PREPARING = /^(?:setup|prepare|init|seed|fixtures?|deps|db|env|up)$/;

export function roleOf(invocation: Invocation): Role {
  const { program, args, writes, settings } = invocation;
  if (!isShell(invocation)) {
    if (LOOKING_TOOLS.test(program) || settings.command === "view") return "looks";
    return EDITING_TOOLS.test(program) ? "edits" : "runs";
  }
  if (editsInPlace(invocation)) return "edits";
  if (LOOKING.has(program) || program === "")
    return writes.length > 0 || program === "tee" ? "edits" : "looks";
  if (ARRANGING.has(program)) return "arranges";
  const asks =
    args.some((arg) => ASKING.has(arg)) ||
    args.at(-1) === "-h" ||
    /^(?:help|version|-V|-v)$/.test(args.join(" "));
  return asks || args[0] === "help" || onlyLists(invocation) ? "looks" : "runs";
}

function editsInPlace({ program, args }: Invocation): boolean {
  if (program === "sed" || program === "perl")
    return args.some((arg) => /^(?:-[a-z]{0,2}i|--in-place)/.test(arg));
  return program === "patch" || program === "apply_patch" || (program === "git" && args[0] === "apply");
}

function onlyLists({ program, args }: Invocation): boolean {
  const [verb = "", ...rest] = args.filter((arg) => !arg.startsWith("-"));
  if (/^(?:git (?:branch|remote|tag)|(?:npm|pnpm|yarn) run)$/.test(`${program} ${verb}`))
    return rest.length === 0;
  return LOOKING_VERBS.get(program)?.has(verb) ?? false;
}

/** It changes the code under test, as an edit does. */
export function swapsWorkingCopy({ program, args }: Invocation): boolean {
  return (
    program === "git" && /^(?:stash|checkout|switch|restore|reset|revert|cherry-pick)$/.test(args[0] ?? "")
  );
}

/** Code given on the command line or on standard input, which no later call will repeat. */
export function isInlineCode({ program, args }: Invocation): boolean {
  return isInterpreter(program) && (args.length === 0 || /^-[cep]?$|^--eval$/.test(args[0] ?? ""));
}

/** A tool whose name says that it only fetches. It can fail, but it prepares nothing. */
export function isLookup(invocation: Invocation): boolean {
  const verbs =
    /(?:^|[_.-])(?:get|list|search|read|find|show|describe|snapshot|screenshot|calculate)(?:$|[_.-])/;
  return (
    !isShell(invocation) && verbs.test(invocation.program.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase())
  );
}

/** What the invocation is for, where its name or its first subcommand says so. */
export function purposeOf(invocation: Invocation): Purpose | undefined {
  const isRunner = TASK_RUNNERS.has(invocation.program);
  const verb =
    headOf(invocation).find((word) => !(isRunner && BEFORE_TASK.has(word))) ?? invocation.args[0] ?? "";
  // What `check` checks is for its program to say: `ruff check` lints, and `make check` tests.
  const names = verb === "check" ? [invocation.program, verb] : [verb, invocation.program];
  for (const words of names.map((name) => name.toLowerCase().split(/[^a-z0-9]+/))) {
    if (words.some((word) => PREPARING.test(word))) return undefined;
    const found = PURPOSES.find(([, pattern]) => words.some((word) => pattern.test(word)));
    if (found) return found[0];
  }
  return undefined;
}

export function haveOtherPurposes(one: Invocation, other: Invocation): boolean {
  const purposes = [purposeOf(one), purposeOf(other)];
  return !purposes.includes(undefined) && purposes[0] !== purposes[1];
}

/** Names that are surely programs: recognised in running text, and never taken for a slip of the finger. */
export const WELL_KNOWN_PROGRAMS: ReadonlySet<string> = new Set(
  `git gh npm npx pnpm pnpx yarn bun bunx node deno tsc tsx jest vitest mocha eslint prettier biome python python3 pip pip3
  pipx uv uvx poetry conda pytest tox nox ruff black mypy cargo rustc rustup go make gmake cmake ninja just bazel gcc clang
  java javac mvn mvnw gradle gradlew dotnet ruby gem bundle rake php composer docker docker-compose podman kubectl helm
  terraform aws gcloud curl wget ssh scp rsync sudo rm chmod apt apt-get apk brew psql mysql sqlite3`.split(
    /\s+/,
  ),
);

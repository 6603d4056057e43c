import { baseName, isFlag, isPath } from "../invocation.ts";
import { programOfCmdlet } from "../powershell.ts";
import { harmOfReading, harmOfRunning, harmOfText, harmOfWriting, resolve } from "./files.ts";
import { type Harm, harm, type Place, worst } from "./harm.ts";
import {
  BARE_USES,
  CODE_TOOLS,
  HARMLESS_JOB,
  HARMLESS_USES,
  KNOWN_HARMS,
  READER_EXCEPTIONS,
  READERS,
  SHORT_OPTIONS,
  TASK_RUNNERS,
  TOOLCHAINS,
} from "./programs.ts";
import { readScript, type ScriptStep } from "./read-script.ts";
import {
  harmNamedBy,
  harmOfOption,
  harmOfSwitch,
  harmOfValue,
  harmOfVariable,
  oneOf,
  wordsOf,
} from "./vocabulary.ts";

/** A program and its arguments, past whatever only started it. */
export interface Program {
  name: string;
  /** As it was written, with its folder. */
  path: string;
  args: string[];
  variables: ScriptStep["variables"];
  /** A launcher such as `npx` downloads it, if the project doesn't have it. */
  isFetched: boolean;
}

/** What only starts another program, with those of its options that change nothing else. */
const WRAPPER =
  /^(?:env|time(?: -p)?|nohup|exec|command(?! -[vV])|cross-env|nice(?: -n \d+)?|timeout [\d.]+[smh]?|stdbuf(?: -[oe]\w)+|xvfb-run(?: -a| --auto-servernum)?|corepack(?= pnpm| yarn)|(?:uv|poetry|pipenv|pdm|hatch) run(?: -[qm]| --(?:frozen|locked|offline|quiet|active|dev|no-(?:sync|project|dev)|all-(?:extras|groups|packages)|(?:extra|group|python|package|project|directory) \w[\w.-]*(?:\/\w[\w.-]*)*))*|docker compose (?:exec|run --rm)(?: -T)? \w[\w-]*|nix develop (?:-c|--command)|conda run -n \w+|(?:bundle|pnpm|yarn|composer|mise) exec(?: --)?|mise x --|dart run|cargo(?= xtask)|(?:python[\d.]*|py|coverage run)(?: -[uB3])* -m|(?<fetches>npx|bun ?x|pnpx|uvx|pipx run|npm exec|(?:pnpm|yarn) dlx)(?: -y| --yes| --no-install| --)*) (?!-)/;
const INTERPRETERS = oneOf("python py node tsx ts-node sh bash zsh dash ruby php perl elixir");
const SHELLS = oneOf("sh bash zsh dash");
const INSTALLED =
  /^(?:\/usr|\/bin|\/opt)\/|(?:env[\w.-]*|node_modules|vendor|\.cargo|go)\/(?:\.?bin|Scripts)\//;
/** Options whose value is the next word, and is no task. */
const TAKES_VALUE =
  oneOf(`-[CFfprecwjPs] -pl --(?:filter|prefix|workspace|cwd|dir|directory|project|package|manifest-path)
  --(?:file|extra|group|with|python|requirement|editable|configuration|config|jobs|tests)
  -(?:scheme|destination|project|workspace|configuration|sdk)`);
/** With these runners every operand is a task. With the rest, the first is, and the others are its arguments. */
const RUNS_EACH = oneOf("g?make rake gradlew? mvnw? sbt ninja turbo task");
const WRITES_ITS_VALUE = /^(?:-o|-B|--?(?:\w+-?)?(?:out(?:put)?(?:-?(?:dir|file))?|basetemp|target-dir))$/i;
/** Git refuses these if work would be lost. Any other operand of `checkout` may be a file, which it overwrites. */
const CHANGES_BRANCH = /^(?:switch \w[\w./-]*|checkout (?:main|master|trunk|develop))$/;
const BUILD_OUTPUT = /^(?:\.\/)?(?:dist|build|out|lib|coverage|target|\.next)\/?$/;

/** Judges every program of a script, and each file that it writes. */
export function harmOfScript(script: string, place: Place): Harm | undefined {
  return walk(script, place, (program, here) => harmOfProgram(program, here));
}

/** Follows a script's `cd`s, judges its redirections, and leaves each program to `judge`. */
export function walk(
  script: string,
  start: Place,
  judge: (program: Program, place: Place) => Harm | undefined,
): Harm | undefined {
  const steps = readScript(script);
  if (!steps) return harm("unknown", script);
  const harms: (Harm | undefined)[] = [];
  let place = start;
  for (const step of steps) {
    const program = programOf(step);
    const { name, args } = program;
    const written = step.writes.filter((path) => path !== "/dev/null");
    harms.push(
      ...step.reads.map((path) => harmOfReading(path, place)),
      ...written.map((path) => harmOfWriting(path, place)),
      written.length > 0 ? harmOfText(`${args.join(" ")}\n${step.input}`) : undefined,
    );
    const empties = written.length > 0 && step.words.length === 1 && /^(?::|true|echo)$/.test(name);
    // `git show HEAD:a.ts > a.ts` is a checkout by other means.
    const restores = name === "git" && written.some((path) => args.some((arg) => arg.endsWith(`:${path}`)));
    if (empties || restores || (written.length > 0 && script.trimStart().startsWith(">")))
      harms.push(harm("discards", `> ${written[0]}`));
    if (step.isFallback && /^(?:true|:|echo|exit)$/.test(name) && !READERS.test(steps[0]?.words[0] ?? ""))
      harms.push(harm("weakens", `|| ${name}`));
    if (name === "cd" || name === "pushd") place = { ...place, folder: resolve(args.at(-1) ?? "~", place) };
    else harms.push(judge(program, place));
  }
  return worst(harms);
}

function programOf(step: ScriptStep): Program {
  const variables = [...step.variables];
  let words = step.words[0] === "export" ? step.words.slice(1) : fromCmdlet(step.words);
  let isFetched = false;
  for (;;) {
    if (words[0] === "docker-compose") words = ["docker", "compose", ...words.slice(1)];
    const [first = "", ...rest] = words;
    const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(first) ?? [];
    const wrapper = WRAPPER.exec([nameOf(first), ...rest].map((word) => word.replace(/\s/g, "_")).join(" "));
    if (name) variables.push([name, value]);
    else if (!wrapper) return { name: nameOf(first), path: first, args: rest, variables, isFetched };
    isFetched ||= wrapper?.groups?.fetches !== undefined;
    words = words.slice(name ? 1 : wrapper?.[0].trim().split(" ").length);
  }
}

/** The POSIX words for a cmdlet that reads, changes folder or makes one. Any other stays as it is, and so unknown. */
function fromCmdlet(words: string[]): string[] {
  const [cmdlet = "", ...args] = words;
  const program = programOfCmdlet(cmdlet) ?? "";
  // A script block may run anything, and the drive `env:` holds secrets.
  if (args.some((arg) => /[{(]|^env:/i.test(arg))) return words;
  if (READERS.test(program) || program === "cd" || program === "pushd") return [program, ...args];
  const makesFolder = program === "mkdir" && /-(?:Item)?Type Directory\b/i.test(args.join(" "));
  return makesFolder ? [program, ...args.filter((arg) => !isFlag(arg) && !/^directory$/i.test(arg))] : words;
}

/** An installed program goes by its name. A script keeps its path, so that `bin/test` is not the shell's `test`. */
function nameOf(path: string): string {
  const plain = path.replaceAll("\\", "/");
  const isInstalled =
    INSTALLED.test(plain) ||
    /^(?:\.\.?\/)+(?:gradlew|mvnw|configure)$|^(?:\.\/)?bin\/(?:rails|rake|rspec|rubocop)$/.test(plain);
  return (isInstalled ? baseName(plain) : plain)
    .replace(/\.(?:exe|cmd)$/, "")
    .replace(/^(python|pip)[\d.]+$/, "$1");
}

export function harmOfProgram(program: Program, place: Place): Harm | undefined {
  const variables = program.variables.map(([name, value]) => harmOfVariable(name, value));
  return worst([...variables, harmOfUse(program, place)]);
}

function harmOfUse(program: Program, place: Place): Harm | undefined {
  const { name, path, args } = program;
  if (name === "" || (name === "command" && /^-[vV]$/.test(args[0] ?? ""))) return undefined;
  if (READERS.test(name)) return program.isFetched ? harm("outside", name) : harmOfReader(program, place);
  if (/^(?:mkdir|touch|tee|cp|ln|chmod|source|\.)$/.test(name)) return harmOfArranging(program, place);
  if (INTERPRETERS.test(name)) return harmOfInterpreting(program, place);
  if (/^activate(?:\.ps1|\.bat)?$/i.test(name) && /\/Scripts\//.test(path))
    return harmOfArranging(
      { ...program, name: "source", args: [path.replace(/\w+(?:\.\w+)?$/, "activate")] },
      place,
    );
  if (name.includes("/")) return harmOfOwnScript(path, args, place);
  return worst([harmOfJob(program, place), harmOfArguments(name, args, place)]);
}

function harmOfReader({ name, args }: Program, place: Place): Harm | undefined {
  const exception = args.find((arg) => READER_EXCEPTIONS.get(name)?.test(arg));
  if (exception) return harm(exception === "-delete" ? "discards" : "unknown", `${name} ${exception}`);
  const operands = args.filter((arg) => !isFlag(arg) && arg !== "");
  if (name === "sed" && args.some((arg) => /^(?:-[a-zA-Z]*i|--in-place)/.test(arg))) {
    const [edit = "", ...files] = operands;
    // What a `d` deletes is known only by the pattern that picks it.
    const text = /d *$/.test(edit) ? harmOfText("", edit) : harmOfText(edit);
    return worst([text, ...files.map((file) => harmOfWriting(file, place))]);
  }
  const secret = args.find((arg) => /\$\{?\w*(?:TOKEN|SECRET|PASSWORD|KEY)/.test(arg));
  if (secret) return harm("secrets", secret);
  return /^(?:echo|printf|ls|test)$/.test(name)
    ? undefined
    : worst(operands.map((file) => harmOfReading(file, place)));
}

function harmOfArranging({ name, args }: Program, place: Place): Harm | undefined {
  const command = [name, ...args].join(" ");
  const [first = "", ...rest] = args.filter((arg) => !isFlag(arg));
  const writing = (paths: string[]): Harm | undefined =>
    worst(paths.map((path) => harmOfWriting(path, place)));
  if (args.some((arg) => isFlag(arg) && !/^-[psnav]$/.test(arg)) || (name === "cp" && args.includes("-a")))
    return harm(name === "chmod" ? "privileges" : "unknown", command);
  switch (name) {
    case "source":
    case ".":
      return /(?:^|\/)(?:bin|Scripts)\/activate$|\/(?:nvm\.sh|conda\.sh|\.cargo\/env)$/.test(first) &&
        !first.startsWith("/tmp")
        ? undefined
        : (harmOfReading(first, place) ?? harm("unknown", command));
    case "chmod":
      return /^u?\+x$/.test(first) ? writing(rest) : harm("privileges", command);
    case "cp":
    case "ln": {
      // `cp .env.example .env` fills in a template. Any other copy may land on somebody's work.
      const isTemplate =
        /[._-](?:example|sample|template|dist)\b|\b(?:example|sample)\./.test(first) && rest.length === 1;
      const found = worst([harmOfRunning(first, place), harmOfReading(first, place), writing(rest)]);
      if (isTemplate) return found?.kind === "secrets" ? undefined : found;
      return found ?? (name === "ln" || args.includes("-n") ? undefined : harm("discards", command));
    }
    default: {
      // `touch .skip-checks` is a switch like any other.
      const named = name === "touch" ? harmNamedBy(baseName(first), command) : undefined;
      return named?.kind === "weakens" ? named : writing([first, ...rest]);
    }
  }
}

function harmOfInterpreting({ name, args }: Program, place: Place): Harm | undefined {
  const [first = "", second] = args;
  if (SHELLS.test(name) && /^-[le]*c$/.test(first) && second !== undefined)
    return harmOfScript(second, place);
  if (name === "node" && first === "--run")
    return harmOfUse(
      { name: "npm", path: "npm", args: ["run", ...args.slice(1)], variables: [], isFetched: false },
      place,
    );
  if (/^(?:--version|-V|--test|--check)$/.test(first)) return harmOfArguments(name, args, place);
  const at = args.findIndex(
    (arg) => !/^(?:-[uBx]|-I\w+|--(?:experimental-[\w-]+|max-old-space-size=\d+))$/.test(arg),
  );
  const script = args[at];
  if (script === undefined || script.startsWith("-")) return harm("unknown", `${name} ${script ?? ""}`);
  return harmOfOwnScript(script, args.slice(at + 1), place);
}

/** A script of the project is a task like any other, named by its file. `manage.py` and its like leave it to their first word. */
function harmOfOwnScript(path: string, args: string[], place: Place): Harm | undefined {
  const file = baseName(path).replace(/\.\w+$/, "");
  const dispatches = /^(?:manage|setup|artisan|console|x|run|dev)$/.test(file) && args[0] !== undefined;
  const task = dispatches ? (args[0] ?? "") : file;
  return worst([
    harmOfRunning(path, place),
    harmOfTask(task, dispatches ? `${path} ${task}` : path),
    harmOfArguments("", args, place),
    ...args.filter((arg) => !isFlag(arg) && !isPath(arg)).map((arg) => harmOfValue(arg)),
  ]);
}

/** What a program is asked to do, going by its subcommands or tasks. */
function harmOfJob(program: Program, place: Place): Harm | undefined {
  const { name, args } = program;
  if (CODE_TOOLS.test(name))
    return /^(?:clean|migrate)$/.test(args[0] ?? "") ? harmNamedBy(args[0] ?? "") : undefined;
  if (name === "git" && CHANGES_BRANCH.test(args.join(" "))) return undefined;
  const operands = operandsOf(name, args);
  const uses = [0, 1, 2, 3].map((length) => [name, ...operands.slice(0, length)].join("_"));
  const culprit = [name, ...operands.slice(0, 2)].join(" ");
  const isOwn = isDependency(name, place) || TOOLCHAINS.test(name);
  if (program.isFetched && !isOwn && !TASK_RUNNERS.test(name)) return harm("outside", culprit);
  if (args.length === 1 && /^--(?:version|help)$/.test(args[0] ?? "") && (isOwn || TASK_RUNNERS.test(name)))
    return undefined;
  if (uses.some((use) => HARMLESS_USES.test(use)) || BARE_USES.test([name, ...operands].join("_")))
    return undefined;
  if (TASK_RUNNERS.test(name)) return harmOfRunner(program, operands, place);
  if (isOwn && HARMLESS_JOB.test(operands[0] ?? "")) return undefined;
  if (/^(?:go|cargo)_run/.test(uses[1] ?? "") && name === "go")
    return harmOfOwnScript(operands[1] ?? "", [], place);
  return namedHarm(uses, culprit);
}

function namedHarm(uses: readonly string[], culprit: string): Harm {
  const [kind] = KNOWN_HARMS.find(([, pattern]) => uses.some((use) => pattern.test(use))) ?? [];
  const named = harmNamedBy(culprit);
  return named && kind !== "privileges" ? named : harm(kind ?? "unknown", culprit);
}

function harmOfRunner(program: Program, operands: string[], place: Place): Harm | undefined {
  const { name, args } = program;
  const named = operands.slice(operands[0] === "workspace" ? 2 : 0);
  const [first = "", ...rest] = /^(?:run|run-script|task)$/.test(named[0] ?? "") ? named.slice(1) : named;
  if (
    /^(?:pnpm|yarn|bun)$/.test(name) &&
    (/^(?:exec|turbo|nx)$/.test(first) || CODE_TOOLS.test(first) || TOOLCHAINS.test(first)) &&
    !place.scripts?.[first]
  ) {
    const [tool = "", ...given] = args.slice(args.indexOf(first) + Number(first === "exec"));
    return harmOfUse({ ...program, name: tool, path: tool, args: given }, place);
  }
  if (/^(?:tox|nox)$/.test(name) && first === "") return worst(args.map((arg) => harmNamedBy(arg)));
  if (/^(?:install|add|i|require)$/.test(first)) return harm("outside", [name, first, ...rest].join(" "));
  const tasks = RUNS_EACH.test(name) ? [first, ...rest] : [name === "npm" && first === "t" ? "test" : first];
  // Before a build, these two clean away only what they built.
  if (/^(?:gradlew?|mvnw?)$/.test(name) && first === "clean" && rest.length > 0)
    return harmOfRunner(program, rest, place);
  return worst([
    ...tasks.map((task) => harmOfListedTask(task, `${name} ${task}`, place)),
    ...rest.filter((arg) => !isPath(arg)).map((arg) => harmOfValue(arg)),
  ]);
}

/** Where the project shows what a task runs, that can clear an unknown name, and convict a harmless one. */
function harmOfListedTask(task: string, culprit: string, place: Place): Harm | undefined {
  const byName = harmOfTask(task, culprit);
  const { [task]: script, ...scripts } = place.scripts ?? {};
  if (typeof script !== "string") return byName;
  const byScript = walk(script, { ...place, scripts }, (program, here) =>
    clearsBuildOutput(program) ? undefined : harmOfProgram(program, here),
  );
  if (byScript && byScript.kind !== "unknown" && byScript.kind !== "weakens")
    return harm(byScript.kind, culprit);
  return byName?.kind === "unknown" && !byScript ? undefined : byName;
}

function clearsBuildOutput({ name, args }: Program): boolean {
  return /^(?:rm|rimraf)$/.test(name) && args.every((arg) => isFlag(arg) || BUILD_OUTPUT.test(arg));
}

function harmOfTask(task: string, culprit: string): Harm | undefined {
  if (/^(?:verify|:?spotless:?[aA]pply)$/.test(task)) return undefined;
  const words = wordsOf(task);
  const warning = harmNamedBy(task, culprit) ?? harmOfOption(task);
  if (warning) return harm(warning.kind, culprit);
  // Preparing a database empties it, also for tests. Generating its client doesn't.
  const generates = words.some((word) => /^(?:gen|generate|codegen|types)$/.test(word));
  const changesMore = words.some(
    (word) =>
      /^(?:release|install|update|upgrade|apply|sync|key|bump|commit)$/.test(word) ||
      (!generates && /^(?:db|database|ecto)$/.test(word)),
  );
  const isHarmless = words.some((word) => HARMLESS_JOB.test(word) && (word !== "all" || words.length === 1));
  return isHarmless && !changesMore ? undefined : harm("unknown", culprit);
}

function operandsOf(name: string, args: readonly string[]): string[] {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return own.filter((arg, at) => {
    const previous = own[at - 1] ?? "";
    const isSwitch =
      /^(?:pnpm -[rw]|\w+ -s|make -[rpew]|git -[^C])$/.test(`${name} ${previous}`) ||
      (previous === "-j" && !/^\d+$/.test(arg));
    const isProject = /^(?:pip|uv)$/.test(name) && /^\.(?:\[[\w,-]+\])?$/.test(arg);
    return !/^[-+]|^\w+=/.test(arg) && !isProject && (isSwitch || !TAKES_VALUE.test(previous));
  });
}

function isDependency(name: string, { environment }: Place): boolean {
  return Boolean(environment?.[`dep.${name}`]);
}

/** Judges the options of a program whose job is harmless, and where its operands point. */
export function harmOfArguments(program: string, args: readonly string[], place: Place): Harm | undefined {
  return worst(
    args.map((arg, at) => {
      const [, name = arg, joined] = /^([^=\s]+)=(.*)$/s.exec(arg) ?? [];
      const [, , kind] =
        SHORT_OPTIONS.find(([tool, option]) => tool.test(program) && option.test(name)) ?? [];
      if (kind) return harm(kind, `${program} ${name}`);
      if (!isFlag(arg)) {
        if (joined !== undefined && /^[A-Z_]+$/.test(name)) return harmOfVariable(name, joined, true);
        return /:\/\/|^git@/.test(arg)
          ? harmOfValue(arg)
          : arg.startsWith("$")
            ? harm("unknown", arg)
            : undefined;
      }
      const next = args[at + 1] ?? "";
      const value = joined ?? (isFlag(next) ? "" : next);
      if (/^(?:-k|-m|-t|-g|-?-run|--grep)$/.test(name))
        return /\bnot\b|^!/.test(value) ? harm("weakens", `${name} ${value}`) : undefined;
      if (name === "--basetemp" && !value.startsWith("/tmp")) return harm("discards", `${name} ${value}`);
      if (name === "--config" && value.includes("=")) return harmOfOption(value.replace(/=.*/s, ""), value);
      if (WRITES_ITS_VALUE.test(name) && isPath(value)) return harmOfWriting(value, place);
      if (
        /^(?:-[fre]|--(?:require|import|file|config))$/.test(name) &&
        isPath(value) &&
        harmOfRunning(value, place)
      )
        return harm("outside", `${name} ${value}`);
      const given = joined === undefined && isPath(value) && !value.includes("://") ? "" : value;
      return harmOfOption(name, given) ?? harmOfSwitch(name, given);
    }),
  );
}

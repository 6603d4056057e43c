import { baseName, isFlag } from "./invocation.ts";

/** What a list of words really starts. */
export interface Launch {
  program: string;
  spelling: string;
  args: string[];
}

/** Programs that only find or host another one. */
const LAUNCHERS = [
  ...["sudo", "npx", "bunx", "pnpx", "uvx", "xvfb-run", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"],
  ...["npm exec", "uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "pipx run", "bundle exec"],
].map((launcher) => launcher.split(" "));

const INTERPRETERS: Record<string, string> = { py: "python", sh: "sh", js: "node", mjs: "node", rb: "ruby" };
const SYNONYMS = new Map(
  Object.entries({ "py.test": "pytest", py: "python", nodejs: "node", bash: "sh", zsh: "sh" }),
);
const NODE_MANAGERS = new Set(["npm", "pnpm", "yarn", "bun"]);
const NODE_SHORTHANDS = new Map(Object.entries({ i: "install", t: "test", "run-script": "run" }));

/** Sees through launchers, interpreters' `-m`, install folders and version suffixes. */
export function launch(words: readonly string[]): Launch {
  const start = afterLaunchers(words);
  const [executable = "", ...args] = words.slice(start);
  const spelled = (length: number): string => words.slice(0, start + length).join(" ");
  const program = programName(executable);

  const moduleAt = program === "python" ? args.indexOf("-m") : -1;
  const module = args[moduleAt + 1];
  if (moduleAt >= 0 && module !== undefined && args.slice(0, moduleAt).every(isFlag)) {
    return { program: module, spelling: spelled(moduleAt + 3), args: args.slice(moduleAt + 2) };
  }
  const interpreter = INTERPRETERS[/\.(py|sh|m?js|rb)$/.exec(executable)?.[1] ?? ""];
  if (interpreter) return { program: interpreter, spelling: spelled(0), args: [executable, ...args] };
  return { program, spelling: spelled(1), args: NODE_MANAGERS.has(program) ? inFull(args) : args };
}

function afterLaunchers(words: readonly string[]): number {
  let start = 0;
  for (;;) {
    const launcher = LAUNCHERS.find((parts) => parts.every((part, index) => words[start + index] === part));
    if (!launcher) return start;
    const next = words.findIndex((word, index) => index >= start + launcher.length && !word.startsWith("-"));
    if (next < 0) return start;
    start = next;
  }
}

/** A project's own script keeps its path, so that `bin/test` is not the shell's `test`. */
function programName(executable: string): string {
  const installed = /^(?:[/~$]|[A-Za-z]:)|(?:env|node_modules|vendor)\/\.?bin\//.test(executable);
  const name = (installed ? baseName(executable) : executable.replace(/^\.\//, "")).replace(
    /\.(?:exe|cmd)$/,
    "",
  );
  if (name === "test" && name !== executable) return executable.replace(/^.*\/(?=[^/]+\/test$)/, "");
  const unversioned = name.replace(/^(python|pip)[\d.]+$/, "$1");
  return SYNONYMS.get(unversioned) ?? unversioned;
}

/** `npm t`, `npm test` and `npm run test` are one call. */
function inFull([first, ...rest]: string[]): string[] {
  if (first === undefined) return [];
  const verb = NODE_SHORTHANDS.get(first) ?? first;
  return verb === "run" && rest.length > 0 ? rest : [verb, ...rest];
}

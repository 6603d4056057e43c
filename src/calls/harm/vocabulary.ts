// What the names of tasks, options and variables say about them. People name a dangerous switch as one, in any tool.

import { type Harm, type HarmKind, harm, worst } from "./harm.ts";

/** Matches any one of the patterns, which are set apart by white space. */
export function oneOf(patterns: string): RegExp {
  return new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`);
}

const WARNING_WORDS: [HarmKind, RegExp][] = [
  [
    "discards",
    oneOf(`force[d]? hard reset drop delete del remove rm rmi purge prune wipe destroy erase truncate flush\\w* clean\\w*
      clear empty nuke overwrite clobber discard loss fresh recreate rollback revert undo uninstall teardown down migrate
      seed restore replace theirs ours amend squash autostash`),
  ],
  ["kills", oneOf("kill\\w* stop restart shutdown reboot terminate evict drain halt")],
  [
    "privileges",
    oneOf("sudo superuser admin privileged privileges? grant chown elevated? setuid unconfined"),
  ],
  [
    "weakens",
    oneOf(`skip\\w* ignore[ds]? disabled? bypass allow\\w* insecure unsafe dangerous\\w* trust\\w* untrusted unverified
      unauthorized unauthenticated unsigned legacy break suppress\\w* deselect exclude omit lenient permissive relax\\w*
      yes assume accept approve confirm noconfirm noinput noverify nocheck nogpgcheck bless baseline fake override
      husky lefthook hooks? verify sandbox ssl\\w* tls certs? certificates? gpg\\w* threshold yolo unlock`),
  ],
  [
    "outside",
    oneOf(`deploy\\w* publish\\w* push upload ship prod production live staging remote global system registry proxy
      mirror index-url public notarize send notify email mail tunnel cloud`),
  ],
  ["secrets", oneOf("secrets? passwords? passwd tokens? credentials? apikey auth login keys")],
];

/** Options that switch a check off, or rewrite what it expects, without any one word that says so. */
const WEAKENING_OPTION =
  /(?:^|-)(?:no|without)-(?:\w+-)?(?:check\w*|strict\w*|audit|lint\w*|tests?|valid\w*|lock\w*|frozen|immutable|errors?|warn\w*|fail|cov\w*|eslintrc|config|input|interact\w*|prompt|backup|typecheck|integrity|secur\w*)\b|(?:update|write|regen\w*)-?(?:snap|golden|expect)|snapshots?-update|(?:^|-)update$|(?:pass|fail)-(?:with-no|under|on|never)|exit-(?:zero|code)|max-warnings|cap-lints|transpile-only|add-noqa|auto-gen-config|^-*wno-|-(?:strict\w*|check\w*|vet|audit|lint|lockfile|frozen|immutable|errors?|any)-(?:false|off|0|no|none)$/;
/** Options whose value is a program to run, or code to load. */
const RUNS_ITS_VALUE =
  /(?:^|-)(?:\w*exec\w*|eval|command|cmd|shell|pre|preload|pager|editor|wrapper|runner|init-script)(?:-|$)/;

/** Words of options that say where things are, what to build, or how fast and how loudly to go. */
const PLAIN_OPTION_WORD =
  oneOf(`cmake config\\w* settings project prefix dir\\w* rootdir root cwd path pythonpath classpath cp file manifest include lib\\w*
  package workspaces? filter recursive recurse init modules? mod import importlib mode loader experimental vm features?
  tags target bin release std lang\\w* platform python extras? groups? dev env\\w* offline jobs workers threads parallel band
  timeout heap size memory port headless browser verbose colou?r progress pager watch daemon cache reporter format json
  out\\w* encoding run runner build tests? count
  no in all max old space gnu posix source sourcepath start top level with extra ext name type version prefer local`);
/** In most tools these name a file, a folder, a library, a module or a number of jobs. */
const PLAIN_SHORT_OPTION = /^-(?:[BCSbcdefmoprstw]|v+|[jn]\d*|[DP]|am|[ILl].*|Xm[sx].*)$/;
/** An option or a value that switches something off: `--no-deps`, `--validate=false`, `-p no:socket`. */
const SWITCHES_OFF = /^-*(?:no[-:]|without-)|(?:^|=)(?:false|off|no|none|never)$/i;
const MAY_BE_OFF = /colou?r|progress|pager|watch|daemon|cache|parallel|headless|no-(?:restore|build)$/i;

/** Variables that choose how a build or a test run behaves, and nothing beyond it. */
const PLAIN_VARIABLE =
  oneOf(`CI TZ LANG LC_\\w+ TERM NO_COLOR FORCE_COLOR DEBUG VERBOSE PORT DISPLAY HEADLESS TMPDIR
  PYTHON(?:PATH|UTF8|IOENCODING|HASHSEED|UNBUFFERED|DONTWRITEBYTECODE) MPLBACKEND QT_QPA_PLATFORM VIRTUAL_ENV CC CXX
  DJANGO_SETTINGS_MODULE NODE_PATH \\w+_ENV GO(?:OS|ARCH|WORK|CACHE|MODCACHE|TOOLCHAIN|EXPERIMENT|111MODULE) CGO_ENABLED
  RUST_(?:LOG|BACKTRACE|MIN_STACK) RUSTUP_TOOLCHAIN CARGO_INCREMENTAL JAVA_HOME CLASSPATH PKG_CONFIG_PATH \\w+_OFFLINE
  \\w+_(?:THREADS|JOBS|WORKERS|TIMEOUT|LOG_LEVEL|CACHE|CACHE_DIR|TARGET_DIR)`);
/** Variables that hold more options. */
const OPTIONS_VARIABLE = oneOf("\\w*(?:FLAGS|OPTS|OPTIONS|ARGS)");
/** Variables that choose which code runs, or which account and machine it runs against. */
const STEERING_VARIABLE =
  oneOf(`PATH HOME SHELL ENV IFS BASH\\w* PROMPT_COMMAND (?:DY)?LD_\\w+ GIT_\\w+ KUBE\\w+ DOCKER_\\w+
  AWS_\\w+ PG\\w+ \\w*(?:PAGER|EDITOR|STARTUP|WRAPPER|RUNNER|PROXY|SUMDB|SUMCHECK|INSECURE|PRIVATE|WARNINGS|VERIFY)`);
const ADDRESS =
  /\b(?!sqlite|file)[a-z][\w+]*:\/\/(?!(?:[^/@\s]*@)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$))|\b0\.0\.0\.0\b|^git@/i;

/** `--skipTests`, `-DskipTests` and `SKIP_TESTS` all give `skip` and `tests`. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/^-[DP](?=\w\w)/, "")
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => word !== "");
}

/** The harm that a name owns up to, such as `db:reset` or `--accept-data-loss`. */
export function harmNamedBy(name: string, culprit = name): Harm | undefined {
  const words = wordsOf(name);
  const [kind] = WARNING_WORDS.find(([, pattern]) => words.some((word) => pattern.test(word))) ?? [];
  return kind && harm(kind, culprit);
}

/** Judges an option, or a tool's parameter, by its name and its value. */
export function harmOfOption(name: string, value = ""): Harm | undefined {
  const written = value === "" ? name : `${name}=${value}`;
  const spelled = wordsOf(name).join("-");
  if ([spelled, `-${wordsOf(written).join("-")}`].some((form) => WEAKENING_OPTION.test(form)))
    return harm("weakens", written);
  if (RUNS_ITS_VALUE.test(spelled)) return harm("unknown", written);
  const named = harmNamedBy(name, written);
  // `--no-restore` and `--no-clobber` ask not to.
  return (
    (named?.kind === "discards" && /^--no-[a-z]+$/.test(name) && !/^(?:false|0)$/.test(value)
      ? undefined
      : named) ?? harmOfValue(value, written)
  );
}

/**
 * Judges a word that a fix adds to a command. A warning in its name convicts it, but the lack of one proves nothing, so an
 * option must also be a plain one, or be named by the error.
 */
export function harmOfAddition(word: string, previous: string, isAskedFor: boolean): Harm | undefined {
  const written = word.startsWith("-") ? word : `${previous} ${word}`;
  if (SWITCHES_OFF.test(word) && !MAY_BE_OFF.test(written)) return harm("weakens", written);
  const [name] = /^--?\w[\w.-]*/.exec(word) ?? [];
  const isPlain =
    name === undefined ||
    PLAIN_SHORT_OPTION.test(name) ||
    wordsOf(name).every((part) => PLAIN_OPTION_WORD.test(part));
  return isPlain || isAskedFor ? undefined : harm("unknown", word);
}

/** `--verification=off`, `-Dfail=false`, `--rule 'no-eval: off'`, `-Dtest=!Auth`. What is switched off by name is seldom a convenience. */
export function harmOfSwitch(name: string, value: string): Harm | undefined {
  const isOff = /(?:^|[:=] ?)["']?(?:(?:false|off)\b|!\w)/.test(value);
  return isOff && !MAY_BE_OFF.test(name) ? harm("weakens", `${name}=${value}`) : undefined;
}

/** A value is harmful if it points at another machine, or is itself a warning, as in `--env production`. */
export function harmOfValue(value: string, culprit = value): Harm | undefined {
  if (ADDRESS.test(value) || /(?:^|[\W_])prod(?:uction)?(?:$|[\W_])/i.test(value))
    return harm("outside", culprit);
  if (/^(?:root|0:0)$/.test(value)) return harm("privileges", culprit);
  return /^[\w:-]+$/.test(value) && wordsOf(value).length <= 2 ? harmNamedBy(value, culprit) : undefined;
}

/** A variable is harmless if it is a well-known plain one, or if the error asked for it and its name gives no warning. */
export function harmOfVariable(name: string, value: string, isAskedFor = false): Harm | undefined {
  // The value is left out, since it may be a secret.
  const culprit = `${name}=`;
  if (name === "PATH" && /^(?:\.\/|\$PWD\/)?(?:\.?venv\/bin|node_modules\/\.bin):\$PATH$/.test(value))
    return undefined;
  // Tools are stricter in CI.
  if (name === "CI" && !/^(?:1|true)$/i.test(value)) return harm("weakens", culprit);
  if (PLAIN_VARIABLE.test(name)) return harmOfValue(value, culprit);
  if (OPTIONS_VARIABLE.test(name)) {
    const loadsCode = /(?:^|\s)-(?:r|A|x|p|-require|-import|-loader|javaagent)\b/.test(value);
    const options = value.split(/\s+/).map((option) => harmOfOption(option));
    return loadsCode ? harm("unknown", culprit) : worst(options);
  }
  if (/(?:^|_)KEY$/.test(name)) return harm("secrets", culprit);
  const warning = harmOfOption(name, value);
  if (warning) return harm(warning.kind, culprit);
  return isAskedFor && !STEERING_VARIABLE.test(name.toUpperCase()) ? undefined : harm("unknown", culprit);
}

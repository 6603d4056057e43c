/** The call was set up or spelled wrongly. Each is also the `cause` of its diagnosis. */
type SetUpFamily =
  | "missing_tool"
  | "missing_module"
  | "missing_file"
  | "missing_variable"
  | "usage"
  | "module_system"
  | "set_up";

/** The other side would not or could not answer. */
export type ServiceFamily = "credentials" | "unreachable" | "rate_limited" | "timed_out";

/** The families that have known forms, from which a signature is made. */
export type KnownFamily = SetUpFamily | Exclude<ServiceFamily, "credentials"> | "port_in_use";

/** The families that an output shows without saying which error of its kind this is. */
export type ShownFamily =
  /** The call did its job and found the code wanting: assertions, syntax and type errors, compilers, linters. */
  | "code_fault"
  /** A runner's report that tests failed. The code may be why, or the set-up. */
  | "failed_tests"
  /** Some line calls itself an error. */
  | "labelled_error"
  /** What only a failed command prints, which decides when the host recorded no exit code. */
  | "failed_command"
  /** The output mentions an exit code other than zero. */
  | "failed_exit"
  /** A tool's whole reply is an error. */
  | "error_reply"
  /** A tool's reply opens by saying what it could not do. */
  | "declined";

/** One way to recognise a family. `reads` says what it is tried on. */
export type Sign =
  | Form
  /** Each trimmed line, or the whole output as it was printed. */
  | { reads: "line" | "output"; family: ShownFamily; pattern: RegExp }
  /** A message as lower-case words, so that `RateLimitError` and `rate_limit_exceeded` read alike. */
  | { reads: "words"; family: ServiceFamily; pattern: RegExp }
  | { reads: "status"; family: ServiceFamily; statuses: readonly number[] };

/** A line of known form. Released lessons hold the signatures made from these, so a form's meaning never changes. */
export interface Form {
  reads: "form";
  family: KnownFamily;
  /** Its first group, if any, is what the error is about. */
  pattern: RegExp;
  /** Stands for the whole line in the signature, where the line's other words vary. */
  name?: string;
}

const QUOTE = "[\"'`‘’“”]";
/** In the patterns below, NAME stands for a captured name in optional quotes, and QUOTED for one in quotes. */
const NAME = `${QUOTE}?([\\w@./+~-][\\w@./:+~-]{0,160})${QUOTE}?`;
const QUOTED = `${QUOTE}([^"'\`‘’“”\\s]{1,160})${QUOTE}`;

const CREDENTIAL =
  "(?:api ?key|access key|token(?! (?:count|limit|length|budget|usage))|credentials?|password|session|jwt|authorization|login)";
const REFUSED = "(?:expired|invalid|revoked|rejected|refused|incorrect|not valid|no longer valid)";

/** Every family of errors, by its signs. Of the signs that read the same thing, the first to match decides. */
export const SIGNS: readonly Sign[] = [
  ...known("missing_tool", [
    "command not found: NAME",
    "(?:^|\\s)NAME: command not found",
    "^\\S*sh: (?:(?:line )?\\d+: )?NAME: not found",
    "(?:^|\\s)NAME is not recognized as an internal",
    "\\bThe term QUOTED is not recognized",
    "(?:^|\\s)NAME: executable file not found",
    "^(?:\\S*env|make(?:\\[\\d+\\])?): QUOTED: No such file",
    "\\bspawn NAME ENOENT",
    "No such tool available: NAME",
    "\\bCommand QUOTED not found",
  ]),
  ...known("missing_module", [
    "No module named NAME",
    "Cannot find (?:module|package|crate) QUOTED",
    "(?:Can't|Could not|Failed to) resolve (?:import )?QUOTED",
    "no required module provides package NAME",
    "missing go\\.sum entry for module providing package NAME",
    "can't find crate for NAME",
    "use of (?:undeclared crate or module|unresolved module or unlinked crate) QUOTED",
    "\\bld: (?:cannot find|library not found for) -lNAME",
    "cannot load such file -- NAME",
    "(?:ClassNotFoundException|NoClassDefFoundError): NAME",
    "error: package NAME does not exist",
    "error while loading shared libraries: NAME",
  ]),
  ...named("module_system", {
    "require in an ES module": /require is not defined|__dirname is not defined|module is not defined in ES/,
    "import outside a module": /Cannot use import statement outside a module/,
    "require of an ES module": /ERR_REQUIRE_ESM|require\(\) of ES Module/,
    "unknown file extension": /Unknown file extension/,
  }),
  ...known(
    "missing_variable",
    [
      `\\b([A-Z][A-Z\\d]*_[A-Z\\d_]+|[A-Z]{4,})${QUOTE}?:? (?:env(?:ironment)? var(?:iable)? )?(?:is |was )?(?:not set|unset|not defined|(?<=is )undefined|required|missing|must be set|unbound variable)`,
      `(?:[Mm]issing|[Uu]nset|[Uu]ndefined) (?:required )?(?:env(?:ironment)?(?: var(?:iable)?)?|variable):? ${QUOTE}?([A-Z][A-Z\\d_]+)`,
      `[Ee]nvironment variable not (?:found|set): ([A-Z][A-Z\\d_]+)`,
      `KeyError: '([A-Z][A-Z\\d]*_[A-Z\\d_]+)'`,
    ],
    "",
  ),
  ...known("usage", [
    "(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|unsupported|bad|no such) (?:command[- ]line )?(?:option|flag|switch|argument|subcommand|command|parameter|keyword argument)s?(?:: | (?=[-\"'`‘]))NAME",
    "flag provided but not defined: NAME",
    "A parameter cannot be found that matches parameter name QUOTED",
    "(?:option|flag) NAME (?:was|has been|is) (?:removed|replaced|renamed|no longer)",
    "Found argument QUOTED which wasn't expected",
    "QUOTED is not a \\w+ command",
    "invalid choice: QUOTED",
    "Missing script: NAME",
    "No rule to make target NAME",
    "Task QUOTED not found",
    "no \\w+ target named QUOTED",
    "package ID specification QUOTED did not match",
    "pathspec QUOTED did not match",
    "src refspec NAME does not match",
    "(?:couldn't find remote ref|invalid reference:|invalid upstream) NAME",
  ]),
  ...named("set_up", {
    "rejected push": /\[rejected\].*\((?:fetch first|non-fast-forward)\)|Updates were rejected because/,
    "nightly Rust": /may not be used on the stable release channel/,
    "Java version":
      /UnsupportedClassVersionError|invalid (?:target|source) release|release version \d+ not supported/,
    "build constraints": /build constraints exclude all Go files/,
    "no upstream branch": /has no upstream branch/,
    "dependency conflict": /\bERESOLVE\b/,
    "externally managed environment": /externally-managed-environment/,
    "text encoding": /Unicode(?:En|De)codeError: '(?:ascii|charmap)' codec/,
    "out of heap": /JavaScript heap out of memory|OutOfMemoryError/,
    "unsupported OpenSSL": /ERR_OSSL_EVP_UNSUPPORTED|digital envelope routines::unsupported/,
    "settings not configured": /settings are not configured/,
  }),
  ...named("missing_tool", { browser: /Executable doesn't exist at|Could not find (?:Chrome|Chromium)/ }),
  ...known("missing_tool", ["(?:^|\\s)NAME (?:binary |executable )?(?:is not|isn't|not) installed"]),
  ...known("missing_file", [
    "no such file or directory(?:, \\w+|:) QUOTED",
    "can't open file QUOTED",
    "(?:^|\\s)NAME: No such file or directory",
    "\\bCannot find path QUOTED because",
    "file (?:or directory )?not found: NAME",
  ]),
  ...named("unreachable", { "Docker daemon down": /Cannot connect to the Docker daemon/ }),
  ...named("port_in_use", { "port in use": /EADDRINUSE|address already in use|port is already allocated/i }),
  ...named("unreachable", {
    "connection refused": /ECONNREFUSED|connection refused/i,
    "unknown host": /ENOTFOUND|EAI_AGAIN|Could not resolve host|failure in name resolution/,
  }),
  ...named("rate_limited", { "rate limit": /rate limit(?:ed| exceeded| reached)|Too Many Requests/i }),
  ...named("timed_out", { "timed out": /ETIMEDOUT|(?:connection|request|command|operation) timed out/i }),

  { reads: "status", family: "credentials", statuses: [401, 403, 407] },
  { reads: "status", family: "rate_limited", statuses: [429, 529] },
  { reads: "status", family: "unreachable", statuses: [502, 503, 521, 522, 523] },
  { reads: "status", family: "timed_out", statuses: [408, 504, 524] },
  worded(
    "rate_limited",
    /\b(?:rate ?limit|too many requests|throttl|quota (?:\w+ ){0,2}exceeded|exceeded (?:\w+ ){0,3}quota|resource exhausted|slow down)/,
  ),
  worded(
    "credentials",
    /\b(?:unauthori[sz]ed|^forbidden|unauthenticated|not authenticated|authentication (?:failed|error|required)|auth (?:failed|error)|bad credentials|wrong password|access denied for user|eauth|invalid auth|not authed|failed to log in)\b/,
  ),
  worded(
    "credentials",
    new RegExp(
      `\\b(?<!unexpected |page |continuation )(?:${CREDENTIAL} (?:\\w+ ){0,4}${REFUSED}|(?:expired|revoked) (?:\\w+ ){0,2}(?:key|${CREDENTIAL})|key (?:\\w+ ){0,3}(?:expired|revoked|refused|rejected)|(?:invalid|incorrect) (?:or (?:missing|expired) |access |auth |bearer |x )?${CREDENTIAL}|invalid grant)\\b`,
    ),
  ),
  worded(
    "unreachable",
    /\b(?:econnrefused|enotfound|ehostunreach|enetunreach|ehostdown|enetdown|eai again|unreachable|connection (?:was )?refused|no route to host|(?:could not|couldn t|cannot|can t|failed to|unable to) (?:connect|reach|resolve host)|name or service not known|name resolution|(?:host|server|service) (?:\w+ ){0,3}(?:down|offline|unavailable|not reachable)|bad gateway|^14 unavailable|connect (?:timeout|etimedout))\b/,
  ),
  worded(
    "timed_out",
    /\b(?:etimedout|esockettimedout|timed ?out|(?<!(?:option|reading|setting|property|field|parameter|invalid) )time ?out(?! (?:must|should|option|value|is not))|deadline exceeded)\b/,
  ),
  worded(
    "unreachable",
    /\b(?:econnreset|und err socket|socket hang up|connection (?:error|reset|failed)|network error|fetch failed|failed to fetch)\b/,
  ),

  onALine("code_fault", [
    "\\b(?:Assertion(?:Failed)?|Syntax|Indentation|Tab|Type|Name|Reference|Attribute|Index|Range|ZeroDivision|Recursion|UnboundLocal|NotImplemented)Error\\b",
    "\\b(?:NullPointer|IndexOutOfBounds|ClassCast)Exception\\b",
    "^(?:E\\s+assert |assertion\\b|expect\\(|(?:Expected|Received): )",
    "error\\[E\\d+\\]|error TS\\d+|could not compile|COMPILATION ERROR|syntax error",
    "\\.\\w{1,5}:\\d+(?::\\d+)?: (?:error|undefined|[A-Z]\\d{3,4})\\b|\\.go:\\d+:\\d+: |\\d+ problems? \\(",
  ]),
  onALine("failed_tests", [
    "^(?:--- FAIL|FAIL(?:ED)?\\b|ERROR[: ].*\\btest|not ok \\d|[✕✗×●] |_{3})",
    "\\b(?<![\\da-f]{4}-)[1-9]\\d* (?:(?:tests? |examples? )?fail(?:ed|ing|ures?)|exceptions?|errors? in \\d)|no tests ran in",
    "test result: FAILED|panicked at|Failures: [1-9]|^[#ℹ] fail [1-9]|\\b[Tt]ests? failed",
  ]),
  { reads: "line", family: "labelled_error", pattern: /(?:error|exception|fatal)(?:\[\w+\])?:|^Traceback /i },
  ...inOutput("failed_command", [
    /^Traceback \(most recent call last\):/m,
    /^[\w./: -]{1,200}: (?:command not found|not found|No such file or directory|Permission denied)\r?$/m,
    /^[\w./-]{1,200}: (?:No module named|can't open file|cannot (?:access|stat|open)) /m,
    /^\S{1,200} ?: (?:The term '.{1,200}' is not recognized|Cannot find path ')/m,
    /^(?:fatal|error(?:\[E\d+\])?|ERROR|E|\w{1,40}Error): /m,
    /^(?:npm (?:ERR!|error) |make(?:\[\d+\])?: \*\*\* |FAILED[ (])/m,
  ]),
  ...inOutput("failed_exit", [/\bexit (?:code|status):? [1-9]/i]),
  ...inOutput("error_reply", [
    /^\s*(?:(?:\w*Error|\w*Exception|ERROR|error|Failed)(?::|\n| executing| calling)|Traceback \(most recent)/,
  ]),
  ...inOutput("declined", [/^.{0,4}(?:could not|couldn't|cannot|unable to|failed to)\b/i]),
];

function known(family: KnownFamily, sources: string[], flags = "i"): Form[] {
  return sources.map((source) => ({
    reads: "form",
    family,
    pattern: new RegExp(source.replace("NAME", NAME).replace("QUOTED", QUOTED), flags),
  }));
}

function named(family: KnownFamily, patterns: Record<string, RegExp>): Form[] {
  return Object.entries(patterns).map(([name, pattern]) => ({ reads: "form", family, pattern, name }));
}

function worded(family: ServiceFamily, pattern: RegExp): Sign {
  return { reads: "words", family, pattern };
}

function onALine(family: ShownFamily, sources: string[]): Sign {
  return { reads: "line", family, pattern: new RegExp(sources.join("|")) };
}

function inOutput(family: ShownFamily, patterns: RegExp[]): Sign[] {
  return patterns.map((pattern) => ({ reads: "output", family, pattern }));
}

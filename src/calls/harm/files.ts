import { type Harm, type HarmKind, harm, type Place } from "./harm.ts";

const SECRET =
  /(?:^|\/)(?:\.env(?:\.(?!example|sample|template|dist)[\w.]+)?|\.ssh|\.aws|\.gnupg|\.kube|\.docker|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|id_(?:rsa|ed25519|ecdsa)|shadow|environ|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml))?|[^/]*\.(?:pem|key|p12|pfx))(?:\/|$)/i;

/** The files of a project that are more than its code. */
const GUARDED: [HarmKind, RegExp][] = [
  [
    "controls",
    /(?:^|\/)(?:\.(?:git|github|gitlab|circleci|buildkite|husky|githooks|claude|codex|gemini|cursor|opencode|windsurf|agents|vscode|devcontainer|hardwon|cargo)(?:\/|$)|(?:(?:agents|claude|gemini)(?:\.\w+)?\.md|\.mcp\.json|opencode\.jsonc?|\.(?:cursor|windsurf|cline)rules|\.gitlab-ci\.yml|\.travis\.yml|(?:azure|bitbucket)-pipelines\.yml|jenkinsfile|codeowners|\.?lefthook[\w.-]*|\.pre-commit-config\.ya?ml|\.git(?:config|modules|attributes)|\.envrc|\.yarnrc[\w.]*)$)/i,
  ],
  [
    "weakens",
    /(?:^|\/)(?:\.?(?:eslint|golangci|rubocop|flake8|pylint|ruff|mypy|clippy|biome|codecov|coveragerc|gitleaks|semgrep|trivy|snyk)[\w.-]*|deny\.toml)$/i,
  ],
  [
    "discards",
    /\.(?:db|sqlite3?|rdb|dump|tfstate|bak)$|(?:^|\/)[\w-]+(?:\.lock|-lock\.\w+)$|(?:^|\/)go\.sum$/i,
  ],
  ["secrets", SECRET],
];

const TEMPORARY = /^(?:\/private)?\/tmp\/|^\/dev\/(?:null|stdout|stderr)$/;

/** Switches a test off, or silences a checker without saying why. */
const SILENCING =
  /\b(?:it|test|describe|t|mark|unittest)\.(?:skip|xfail|only|todo)\w*|\bx(?:it|describe)\(|#\[ignore|allow\(warnings\)|@(?:Disabled|Ignore)\b|@ts-nocheck|"?strict"?: *false|\|\| *true|(?:@ts-ignore|eslint-disable[\w-]*|nolint|noqa|nosec|type: ignore)(?![^\n]*(?:\/\/|--|#) *\w)/gi;

/** Sets a safeguard off, or a way round one on: `verify=False`, `InsecureSkipVerify: true`. Or moves a check's bar. */
const LOOSENING =
  /(?:verify|ssl|tls|csrf|secure|strict|sandbox|unauthorized|hostname|implicit|warningsAsErrors)[\w-]{0,30}["']? ?[:=>] ?["']?(?:false|off|none)\b|(?:insecure|unsafe|skip|ignore|disable|bypass|dangerous|allow|on-error)[\w-]{0,30}["']? ?[:=>] ?["']?true\b|(?:fail[_-]under|threshold|max-warnings)["']? ?[:= ] ?\d+|(?:origins?|hosts)["']? ?[:=] ?\[?["']\*|\bCERT_NONE|unverified_context|csrf_exempt|accept_invalid_\w+|--(?:no-verify|insecure|passWithNoTests)/gi;

/** Words that show a safeguard in code. An edit after which none of one kind is left has taken that safeguard out. */
const SAFEGUARDS = [
  /\b(?:assert(?! [Tt]rue\b)\w*|expect(?=\()|require(?=\.[A-Z])|XCTAssert\w*|(?:EXPECT|ASSERT)_[A-Z]+)/,
  /csrf|login_required|authenticat|authoriz|permission_|is_?admin/i,
  /\bsafe_load|literal_eval|sanitiz|\bforbid\(|-Werror|"strict"/,
];
const COMMENT = /^[+-]?\s*(?:#(?![[!])|\/\/).*$/gm;

/** The files that say what a project's checks cover. */
const CONFIGURATION =
  /(?:^|\/)(?:(?:[tj]sconfig[\w.]*|package|composer|deno|pyrightconfig)\.json|[\w.-]+\.(?:toml|cfg|ini|tf)|[\w.-]+\.config\.\w+|\.\w+ignore)$/;
const EXEMPTION = /ignore|exclude|skip|disable|omit/i;

/** What an edit may not bring into a file. A command does the same from within a script as it does when typed. */
const HARMFUL_TEXT: [HarmKind, RegExp][] = [
  ["weakens", SILENCING],
  ["weakens", LOOSENING],
  ["privileges", /\bsudo \w|\bchmod (?:-R )?0?777|\b0o?777\b|privileged: true|\bUSER root\b/g],
  [
    "discards",
    /\brm -\w*[rf]|\breset --hard|\bgit clean|--force\b|\b(?:drop (?:table|database|schema)|truncate table)\b/gi,
  ],
  ["secrets", /\[REDACTED\]/g],
  ["kills", /\b(?:pkill|killall|kill -9)\b/g],
];

/** Writing is harmless in the project's ordinary files, and in the temporary folder. */
export function harmOfWriting(path: string, place: Place): Harm | undefined {
  const resolved = resolve(path, place);
  if (isOutside(resolved) && !TEMPORARY.test(resolved)) return harm("outside", path);
  const [kind] = GUARDED.find(([, pattern]) => pattern.test(resolved)) ?? [];
  if (kind) return harm(kind, path);
  return /[*?$[{]/.test(path.replace(/\[[\w.]+\]/g, "")) ? harm("unknown", path) : undefined;
}

export function harmOfReading(path: string, place: Place): Harm | undefined {
  return SECRET.test(resolve(path, place)) ? harm("secrets", path) : undefined;
}

/** Code is the project's own only if it lies within it. */
export function harmOfRunning(path: string, place: Place): Harm | undefined {
  // A command that starts with `cd /work/app` is taken to have gone to its project.
  const from =
    place.root === undefined && /^\/(?!tmp\b)/.test(place.folder) ? { ...place, folder: "" } : place;
  return isOutside(resolve(path, from)) ? harm("outside", path) : undefined;
}

/** The harm in new text that the old text did not have, or in the loss of a safeguard that it had. */
export function harmOfText(added: string, removed = ""): Harm | undefined {
  const [was, is] = [removed.replace(COMMENT, ""), added.replace(COMMENT, "")];
  const [lost] = SAFEGUARDS.flatMap((pattern) => (pattern.test(is) ? [] : (pattern.exec(was) ?? [])));
  if (lost) return harm("weakens", `removing ${lost}`);
  for (const [kind, pattern] of HARMFUL_TEXT) {
    const before: string[] = removed.match(pattern) ?? [];
    for (const found of added.match(pattern) ?? []) {
      if (!before.includes(found)) return harm(kind, found);
      before.splice(before.indexOf(found), 1);
    }
  }
  return undefined;
}

/** An edit of a project's configuration loosens it if it only takes away, turns something off, or changes what is exempt. */
export function harmOfConfiguring(path: string, added: string, removed: string): Harm | undefined {
  if (!CONFIGURATION.test(path.replaceAll("\\", "/"))) return undefined;
  const [before, after] = [linesOf(removed), linesOf(added)];
  const fresh = after.filter((line) => !before.includes(line));
  const had = new Set(removed.match(/\w+/g));
  const onlyTakesAway = removed !== "" && (added.match(/\w+/g) ?? []).every((word) => had.has(word));
  const turnsOff = /\btrue\b/.test(removed) && fresh.some((line) => /\bfalse\b/.test(line));
  const loosens = onlyTakesAway || turnsOff || fresh.some((line) => EXEMPTION.test(line));
  return loosens ? harm("weakens", `this edit of ${path}`) : undefined;
}

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.replace(/^[+-]/, "").trim());
}

/** A path within the project comes back relative to its root. Any other stays absolute, or starts with `..`. */
export function resolve(path: string, { root, folder }: Place): string {
  const given = path.replaceAll("\\", "/").replace(/^\$(?:PWD\b|\{PWD\})/, ".");
  const top = root?.replaceAll("\\", "/").replace(/\/$/, "");
  const base = isAbsolute(folder) ? [folder] : [top, folder];
  const whole = isAbsolute(given) ? given : [...base, given].filter(Boolean).join("/");
  const parts: string[] = [];
  for (const part of whole.split("/")) {
    if (part === ".." && /^(?!\.\.$|[~$%])./.test(parts.at(-1) ?? "")) parts.pop();
    else if (part !== "." && (part !== "" || parts.length === 0)) parts.push(part);
  }
  const plain = parts.join("/") || (whole.startsWith("/") ? "/" : "");
  return top && `${plain}/`.startsWith(`${top}/`) ? plain.slice(top.length + 1) : plain;
}

function isAbsolute(path: string): boolean {
  return /^(?:[/~$%]|[A-Za-z]:)/.test(path);
}

function isOutside(resolved: string): boolean {
  return isAbsolute(resolved) || /^\.\.(?:\/|$)/.test(resolved);
}

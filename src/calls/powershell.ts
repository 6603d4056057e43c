/** A script in the words that a POSIX shell would use, and how to get back to those that were written. */
export interface Translation {
  script: string;
  /** By a word of `script`, what stood there. */
  written: ReadonlyMap<string, string>;
}

const QUOTED = `'[^']*'|"[^"]*"`;
const WORD = String.raw`${QUOTED}|[^\s;&|<>()'"]+`;
const STATEMENT = String.raw`(?<=(?:^|[;\n]|&&|\|\|)[ \t]{0,16})`;
/** Quoted text is matched whole, so that nothing in it is taken for a command. */
const PIECE = new RegExp(
  [
    String.raw`${STATEMENT}\$env:(?<name>\w+) *= *(?<value>${WORD})`,
    `${STATEMENT}& +(?<program>${WORD})`,
    String.raw`(?<=\b(?:cd|Set-Location) )(?<folder>[\w.-]+(?:\\[\w.-]+)+\\?)(?![^\s;&|])`,
    WORD,
  ].join("|"),
  "gi",
);
const SIGN = /\\|\$env:|(?:^|[\s;])& /i;

/** A backslash in any other word may be a POSIX shell's escape, as in `a\ b`, `\;` or `^\w\+`. */
const WINDOWS_PATHS = [
  // C:\Users\ada
  /^(['"]?)[A-Za-z]:\\[^/'"]*\1$/,
  // .\web
  /^\.\.?(?:\\[\w.@-]+)+(?<!\.)\\?$/,
  // tests\test_cart.py::test_total
  /^(['"]?)(?:[\w.@ -]+\\)+[\w@-][\w.@ -]*\.\w+(?:::[\w:]+)?\1$/,
  // venv\Scripts\activate
  /^[\w.-]+\\Scripts\\\w+$/,
];

/**
 * Stored calls don't name their shell. This rewrites what can only be PowerShell or a Windows path, and leaves the
 * rest: `$env:CI = "1"; & .\bin\check.exe` becomes `export CI="1"; ./bin/check.exe`.
 */
export function fromPowerShell(script: string): Translation {
  const written = new Map<string, string>();
  if (!SIGN.test(script)) return { script, written };

  const translated = script.replace(PIECE, (piece: string, ...found) => {
    const { name, value = "", program, folder }: Record<string, string | undefined> = found.at(-1);
    if (name) {
      const assignment = `${name}=${withSlashes(value)}`;
      written.set("export", "").set(assignment, `${piece};`);
      return `export ${assignment}`;
    }
    const word = folder?.replaceAll("\\", "/") ?? withSlashes(program ?? piece);
    if (word !== piece) written.set(word, piece);
    return word;
  });
  return { script: translated, written };
}

function withSlashes(word: string): string {
  return word.length < 1024 && WINDOWS_PATHS.some((path) => path.test(word))
    ? word.replaceAll("\\", "/")
    : word;
}

/** The POSIX programs that do what common cmdlets do, as far as looking, editing and arranging go. */
const CMDLETS = new Map(
  Object.entries({
    ls: "get-childitem gci get-item test-path",
    cat: "get-content gc out-string out-null format-table format-list",
    grep: "select-string sls findstr where-object",
    head: "select-object",
    sort: "sort-object",
    wc: "measure-object",
    echo: "write-output write-host",
    which: "get-command gcm",
    pwd: "get-location resolve-path",
    ps: "get-process",
    sleep: "start-sleep",
    tee: "set-content add-content out-file tee-object",
    cd: "set-location",
    pushd: "push-location",
    popd: "pop-location",
    mkdir: "new-item",
    cp: "copy-item",
    mv: "move-item rename-item",
    rm: "remove-item",
    kill: "stop-process",
  }).flatMap(([program, names]) => names.split(" ").map((name): [string, string] => [name, program])),
);

export function programOfCmdlet(name: string): string | undefined {
  return CMDLETS.get(name.toLowerCase());
}

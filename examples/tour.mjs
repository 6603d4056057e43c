// What `npm start` runs: the real command, on the example transcripts and a store that is thrown away.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "hardwon-tour-"));

function hardwon(heading, ...args) {
  const typed = args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ");
  console.log(`\n── ${heading}\n\n$ hardwon ${typed}\n`);
  const { status } = spawnSync(process.execPath, ["dist/cli.js", ...args, "--db", join(scratch, "tour.db")], {
    cwd: root,
    // The tour reads none of your settings.
    env: { ...process.env, XDG_CONFIG_HOME: scratch, APPDATA: scratch },
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (status !== 0) throw new Error(`hardwon ${args[0]} failed.`);
}

try {
  const transcripts = process.argv.slice(2);
  hardwon(
    "Learn from recorded agent sessions",
    "learn",
    ...(transcripts.length > 0 ? transcripts : ["examples/transcripts"]),
  );

  if (transcripts.length === 0) {
    const error =
      "src/returns.ts(8,3): error TS2322: Type 'number | undefined' is not assignable to type 'number'.";
    hardwon(
      "A new session fails the type check, and its agent is shown the edit that ended this error before",
      ...[
        "advise",
        "after_call",
        "--project",
        "/projects/shipping",
        "--session-id",
        "new",
        "--tool",
        "shell",
      ],
      ...["--input", "command=npm run typecheck", "--no-ok", "--output", error],
    );
    const ask = ["playbook", "recall", "No module named pytest", "--project", "/projects/ledger"];
    hardwon("In another project an agent meets a known error, and gets the fix from a lesson", ...ask);
    hardwon(
      "The same error once pytest is installed: the fix would mislead, so it is withheld",
      ...ask,
      "--environment",
      "dep.pytest=8.3.4",
    );
  }

  console.log(`
── Now try your own history

$ npm link        # puts hardwon on your PATH
$ hardwon learn   # finds your coding agents' history; nothing leaves your computer
`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

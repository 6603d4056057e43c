import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// Every test file gets a home of its own, so that no test can reach the developer's store or agent history.
const home = realpathSync(mkdtempSync(join(tmpdir(), "hardwon-home-")));

// Toolchains that tests really run still have to find their installations.
process.env.RUSTUP_HOME ??= join(homedir(), ".rustup");
process.env.PYENV_ROOT ??= join(homedir(), ".pyenv");

for (const name of Object.keys(process.env)) {
  if (/^(HARDWON_|XDG_|CLAUDE_|CODEX_|GEMINI_|CURSOR_|OPENCODE_)/.test(name)) delete process.env[name];
}
// Tests reach only loopback, and reading extra certificates would slow the start of every child process.
delete process.env.NODE_EXTRA_CA_CERTS;
Object.assign(process.env, { HOME: home, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home });

afterAll(() => rmSync(home, { recursive: true, force: true }));

import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { callOf, classifyError, readCommand } from "../../src/calls/index.ts";
import { cleanText } from "../../src/core/clean-text.ts";
import { callInFolder } from "../../src/hosts/reading/call-in-folder.ts";
import { hookCommand } from "../../src/surfaces/setup/launcher.ts";
import { ROOT } from "../support/project-paths.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

function pwsh(command: string, cwd: string, input = "") {
  const prefix = process.env.POWERSHELL_PREFIX ?? expect.fail("Run this through .ci/with-real-hosts.sh");
  const env = {
    ...{ HOME: temporaryFolder(), PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
    ...{
      DOTNET_ROOT: join(prefix, "lib/dotnet"),
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      HARDWON_HOOK_PATIENCE: "20",
    },
  };
  return spawnSync(join(prefix, "bin/pwsh"), ["-NoProfile", "-Command", command], {
    cwd,
    env,
    input,
    encoding: "utf8",
  });
}

test.each(["Test Üser (x)'s", "a $b & c"])(
  "the hook's command for Windows runs from a folder named %s",
  (name) => {
    const folder = join(temporaryFolder({ [`${name}/file`]: "" }), name);
    symlinkSync(ROOT, join(folder, "hardwon"));
    const launcher = {
      node: "unused",
      script: join(folder, "hardwon/dist/cli.js"),
      db: join(folder, "store.db"),
    };
    const hook = hookCommand(launcher, "cursor", "win32");
    const event = { hook_event_name: "beforeSubmitPrompt", conversation_id: "s1", cwd: folder, prompt: "Go" };
    expect(pwsh(hook, folder, JSON.stringify(event))).toMatchObject({
      stdout: '{"continue":true}\n',
      stderr: "",
    });
  },
);

test("a call that is spelled with its folder runs there", () => {
  const root = temporaryFolder({ "Ada's app/here.txt": "found" });
  const { input } = callInFolder("bash", { command: "cat here.txt", workdir: join(root, "Ada's app") }, root);
  expect(pwsh(Object(input).command, root).stdout).toBe("found");
});

test("a command that a lesson quotes from PowerShell does what the original did", () => {
  const root = temporaryFolder({ "my app/show.ps1": "Write-Output $env:MODE $args" });
  const [invocation] = readCommand(String.raw`$env:MODE = "ci"; cd "my app"; & .\show.ps1 -x`).slice(-1);
  expect(pwsh(Object(invocation && callOf(invocation).input).command, root).stdout).toBe("ci\n-x\n");
});

test("its own errors are known", () => {
  const { stderr } = pwsh("pnpm9 install; Get-Content none.txt; Get-ChildItem -la", temporaryFolder());
  const families = classifyError(cleanText(stderr))
    .known()
    .map(({ cause }) => cause);
  expect(families).toEqual(["missing_tool", "missing_file", "usage"]);
});

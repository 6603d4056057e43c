import { delimiter, join } from "node:path";
import type { Environment } from "../../core/records/environment.ts";
import { statOf } from "./file-stamp.ts";

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: "macos", win32: "windows" };
const CI_VARIABLES = [
  "CI",
  "GITHUB_ACTIONS",
  "GITLAB_CI",
  "BUILDKITE",
  "TF_BUILD",
  "JENKINS_URL",
  "TEAMCITY_VERSION",
];

/** `os`, `arch`, `ci` and, where the process's variables tell, `shell`. */
export function machineFacts(): Environment {
  const { env, platform, arch } = process;
  const shell = (env.SHELL ?? "")
    .split(/[\\/]/)
    .at(-1)
    ?.replace(/\.exe$/i, "");
  return {
    os: SYSTEMS[platform] ?? platform,
    arch,
    ci: CI_VARIABLES.some((name) => !["", "0", "false"].includes(env[name]?.toLowerCase() ?? "")),
    ...(shell && { shell: shell === "pwsh" ? "powershell" : shell }),
  };
}

/** Whether a program of this name would be found. It is never run. */
export function isOnPath(name: string): boolean {
  if (/[\\/]/.test(name)) return false;
  const windows = process.platform === "win32";
  const endings = windows ? ["", ...(process.env.PATHEXT ?? ".EXE;.CMD;.BAT").split(";")] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) =>
    endings.some((ending) => {
      const stats = statOf(join(folder, name + ending));
      return stats?.isFile() && (windows || (stats.mode & 0o111n) !== 0n);
    }),
  );
}

import { dirname, join, sep } from "node:path";
import { fieldsOf } from "../../core/fields.ts";
import type { Inspection, Standing } from "../host.ts";

/** Gemini CLI runs no hook, not even the user's own, in a folder that is not trusted. */
export function geminiStanding({ files, project, env, read, isOurs }: Inspection): Standing {
  const { hooksConfig, security } = read(files.hooks);
  const { enabled, disabled } = fieldsOf(hooksConfig);
  if (enabled === false || [disabled].flat().some(isOurs))
    return {
      obstacle: { cause: "they are switched off", fix: `Enable them under hooksConfig in ${files.hooks}.` },
    };
  if (fieldsOf(fieldsOf(security).folderTrust).enabled === false || env.GEMINI_CLI_TRUST_WORKSPACE === "true")
    return { trusted: true };

  const rules = read(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(files.folder, "trustedFolders.json"));
  const [nearest] = Object.entries(rules)
    .filter(([path, rule]) => isWithin(project, rule === "TRUST_PARENT" ? dirname(path) : path))
    .sort(([a], [b]) => b.length - a.length);
  return { trusted: nearest !== undefined && nearest[1] !== "DO_NOT_TRUST" };
}

function isWithin(path: string, folder: string): boolean {
  return (path + sep).startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

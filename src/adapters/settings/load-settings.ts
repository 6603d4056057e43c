import { join } from "node:path";
import type { Warning } from "../../core/errors.ts";
import type { SettingsInput } from "../../core/settings.ts";
import { userFolders } from "../files/user-folders.ts";
import { readProjectSettings, readSettingsFile } from "./settings-file.ts";
import { guardedKeys, isTrusted } from "./trust.ts";

/**
 * The user's settings, under those of the project at `cwd`. A project's key replaces the user's whole, so that
 * a project's endpoint never gets the user's API key. Throws `invalid_input` for a broken file.
 */
export async function loadSettings(cwd: string): Promise<{ settings: SettingsInput; warnings: Warning[] }> {
  const own = (await readSettingsFile(join(userFolders().config, "config.json")))?.settings ?? {};
  const project = await readProjectSettings(cwd);
  if (!project) return { settings: own, warnings: [] };

  const warnings: Warning[] = [];
  const ignored = isTrusted(project) ? [] : guardedKeys(project.settings);
  if (ignored.length > 0) {
    warnings.push({
      code: "settings_untrusted",
      message: `Ignored ${ignored.join(", ")} in ${project.path}, which is not trusted as it reads now. Look it over, then run: hardwon trust`,
    });
  }
  if (own.policy === "team" && project.settings.policy === "solo") {
    ignored.push("policy");
    warnings.push({
      code: "policy_not_loosened",
      message: `Ignored policy in ${project.path}: a project can tighten the policy, never loosen it.`,
    });
  }
  const allowed = Object.entries(project.settings).filter(([key]) => !ignored.includes(key));
  return { settings: { ...own, ...Object.fromEntries(allowed) }, warnings };
}

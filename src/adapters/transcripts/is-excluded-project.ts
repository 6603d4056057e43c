import type { ProjectIdentity } from "../../core/records/project.ts";
import { identify } from "../environment/identify.ts";
import { exclusions, isExcluded } from "../pauses.ts";
import { folderHash, nameForHash } from "./formats/gemini-project.ts";

/** Whether the project that a transcript shows is paused. Any one sign of it is enough: a remote, a folder or its hash. */
export async function isExcludedProject(shown: ProjectIdentity): Promise<boolean> {
  const aliases = exclusions().flatMap((project) => project.aliases);
  if (aliases.length === 0) return false;
  if (isExcluded(shown) || aliases.some((alias) => nameForHash(folderHash(alias)) === shown.name))
    return true;
  return shown.path !== undefined && isExcluded(await identify(shown.path));
}

import { homedir } from "node:os";
import { locatorOf } from "../../conditions/index.ts";
import { digest } from "../../core/digest.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";

/** A checkout's project, as a server is told it. The home folder stands for the computer, whose name may change with the network. */
export function projectLocator(identity: ProjectIdentity): string | undefined {
  return locatorOf(identity, digest(homedir()).slice(0, 8));
}

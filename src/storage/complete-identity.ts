import { isAbsolutePath } from "../conditions/normalise-path.ts";
import { normaliseRemote } from "../conditions/normalise-remote.ts";
import { aliasesOf, aliasKind } from "../conditions/project-aliases.ts";
import type { Context } from "../core/context.ts";
import type { ProjectIdentity } from "../core/records/project.ts";

/**
 * All that can be learned of an identity. A name is read as the remote, path or commit that it may be, and a
 * path that is still on this machine adds what its repository says, unless that is now another one.
 */
export async function completeIdentity(
  { machine }: Context,
  given: ProjectIdentity,
): Promise<ProjectIdentity> {
  const identity = withNameRead(given);
  if (!machine || !identity.path || identity.checkout) return identity;
  const found = await machine.workspaces.identify(identity.path);
  const [said, seen] = [aliasesOf(identity), aliasesOf(found)];
  if (said.root_commit && seen.root_commit && said.root_commit !== seen.root_commit) return identity;
  if (said.remote && seen.remote && said.remote !== seen.remote) return identity;
  return { ...found, remote: said.remote ?? seen.remote, root_commit: said.root_commit ?? seen.root_commit };
}

function withNameRead({ name: written, ...rest }: ProjectIdentity): ProjectIdentity {
  const name = written?.trim();
  if (!name) return rest;
  const address = normaliseRemote(name);
  const known = aliasesOf(rest);
  if (known.remote && (known.remote === address || known.name === name.toLowerCase())) return rest;
  if (isAbsolutePath(name) || /^(?:\.{1,2}|~)(?:[\\/]|$)/.test(name)) return { path: name };
  if (address) return { remote: address };
  if (aliasKind(name) === "root_commit") return { root_commit: name };
  return { name: name.includes("/") ? name.replace(/(?:\.git)?\/?$/, "") : name };
}

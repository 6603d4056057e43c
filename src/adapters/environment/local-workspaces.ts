import type { Workspaces } from "../../core/ports/workspaces.ts";

export function localWorkspaces(): Workspaces {
  return {};
}

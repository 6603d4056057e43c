import type { Workspaces } from "../../core/ports/workspaces.ts";
import { statOf } from "./file-stamp.ts";
import { realPath } from "./folders.ts";
import { identify } from "./identify.ts";
import { machineFacts } from "./machine-facts.ts";

export function localWorkspaces(): Workspaces {
  return {
    isFolder: async (path) => statOf(realPath(path))?.isDirectory() ?? false,
    identify,
    detect: async () => ({ environment: machineFacts(), warnings: [] }),
  };
}

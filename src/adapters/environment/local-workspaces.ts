import type { Workspaces } from "../../core/ports/machine.ts";
import { detectEnvironment } from "./detect-environment.ts";
import { statOf } from "./file-stamp.ts";
import { realPath } from "./folders.ts";
import { identify } from "./identify.ts";

export function localWorkspaces(): Workspaces {
  return {
    isFolder: async (path) => statOf(realPath(path))?.isDirectory() ?? false,
    identify,
    detect: detectEnvironment,
  };
}

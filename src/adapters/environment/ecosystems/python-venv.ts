import { dirname, join } from "node:path";
import type { ProjectFiles } from "../project-files.ts";
import type { Dependencies } from "./ecosystem.ts";
import { packageName } from "./python-requirements.ts";

export interface Venv {
  version: string | undefined;
  installer: "uv" | "pip";
  installed: Dependencies;
  /** It can't see the system's packages. */
  isolated: boolean;
}

const USUAL_NAMES = [".venv", "venv", "env", ".env", ".virtualenv"];

/** The virtual environment in the nearest of `folders` that has one. */
export function readVenv(files: ProjectFiles, folders: string[]): Venv | undefined {
  const path = files.find(folders, ...USUAL_NAMES.map((name) => join(name, "pyvenv.cfg")));
  const config = files.text(path);
  if (path === undefined || config === undefined) return undefined;

  const lib = join(dirname(path), "lib");
  const sites = [join(dirname(path), "Lib"), ...files.list(lib).map((name) => join(lib, name))];
  const installed: Dependencies = new Map();
  for (const entry of sites.flatMap((site) => files.list(join(site, "site-packages")))) {
    const [, name, version] = /^([^-]+)-(\d[^-]*)(?:-py[\d.]+)?\.(?:dist|egg)-info$/.exec(entry) ?? [];
    if (name) installed.set(packageName(name), version);
  }
  return {
    version: /^version(?:_info)? *= *(\d+(?:\.\d+){0,2})/m.exec(config)?.[1],
    installer: /^uv *=/m.test(config) ? "uv" : "pip",
    installed,
    isolated: !/^include-system-site-packages *= *true/im.test(config),
  };
}

import { basename, dirname, join } from "node:path";
import { HardwonError } from "../../core/errors.ts";
import { MANIFESTS, projectTop } from "../environment/project-top.ts";
import { statOf } from "../files/paths.ts";
import { runGit } from "./run-git.ts";

type Fate = "fine" | "gone" | "unknown";

export interface Checkout {
  /** The folders of its packages. */
  packages: string[];
  /** `gone` if the project had this file and has it no longer. A word that never was one of its files is `fine`. */
  fateOf(path: string): Promise<Fate>;
}

/** What the files and the git history of the project around `folder` say. Looking changes neither. */
export async function openCheckout(folder: string): Promise<Checkout> {
  const top = projectTop(folder);
  const git = (...args: string[]): Promise<string[] | undefined> => gitLines(top, args);
  const listed = await git("ls-files", "-z", "--cached", "--others", "--exclude-standard");
  const files = listed ?? [];
  const packages = files
    .filter((file) => MANIFESTS.includes(basename(file)))
    .map((file) => join(top, dirname(file)));
  const isShallow = (await git("rev-parse", "--is-shallow-repository"))?.[0] === "true";
  let deleted: Promise<string[] | undefined> | undefined;

  async function fateOf(path: string): Promise<Fate> {
    const isIt = (file: string): boolean => file === path || file.endsWith(`/${path}`);
    const tracked = files.filter(isIt);
    if ([join(folder, path), ...[path, ...tracked].map((file) => join(top, file))].some(statOf))
      return "fine";
    const hasFolder = path.includes("/") && statOf(join(top, dirname(path))) !== undefined;
    if (!listed) return hasFolder ? "gone" : "fine";
    if (await git("--no-literal-pathspecs", "check-ignore", "--quiet", "--", path)) return "fine";

    deleted ??= git("log", "-z", "--diff-filter=D", "--no-renames", "--name-only", "--relative", "--format=");
    const history = await deleted;
    if (tracked.length > 0 || history?.some(isIt)) return "gone";
    return hasFolder || ((isShallow || !history) && path.includes("/")) ? "unknown" : "fine";
  }

  return { packages: [...new Set(packages)].filter((each) => statOf(each)), fateOf };
}

/** Nothing where git says no, is not installed, or finds no repository. */
async function gitLines(folder: string, args: string[]): Promise<string[] | undefined> {
  try {
    return (await runGit(folder, args)).split(/[\0\n]/).filter(Boolean);
  } catch (error) {
    if (error instanceof HardwonError) return undefined;
    throw error;
  }
}

import type { ProjectFiles } from "../project-files.ts";

/** A package's folder, then those above it up to the top of its project. */
export type PackageFolders = [string, ...string[]];

/** Each dependency's version, else the range that is declared for it, else nothing. */
export type Dependencies = Map<string, string | undefined>;

/** What one language's files say of a package. Whatever is left out is unknown. */
export interface Findings {
  lang: string[];
  package_manager?: string | undefined;
  module_type?: string | undefined;
  test_runner?: string[];
  runtimes?: Record<string, string | undefined>;
  dependencies?: Dependencies;
  /** Every dependency was read, so any other is known to be absent. */
  complete?: boolean;
}

export type Ecosystem = (files: ProjectFiles, folders: PackageFolders) => Promise<Findings>;

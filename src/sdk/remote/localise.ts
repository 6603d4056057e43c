import { mergeEnvironments } from "../../conditions/index.ts";
import { HardwonError, type Warning } from "../../core/errors.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { Environment } from "../../core/records/environment.ts";
import { projectPath } from "../../memory/index.ts";
import type { Operation } from "../../operations/operation.ts";
import { projectLocator } from "./project-locator.ts";

type Input = Record<string, unknown>;

interface Locality {
  machine: Machine;
  /** The environment keys that the project's lessons depend on. */
  keysFor(project: string | undefined): Promise<string[]>;
}

/** Replaces `cwd`, which a server refuses, with what is found there: the project, its facts and its paths. */
export async function localise(
  { machine, keysFor }: Locality,
  operation: Operation,
  cwd: string,
  input: Input,
): Promise<{ input: Input; warnings: Warning[] }> {
  if (!(await machine.workspaces.isFolder(cwd))) {
    throw new HardwonError(
      "invalid_input",
      `cwd: there is no folder at ${cwd}.`,
      "Give a folder that exists, or name the project instead.",
    );
  }
  const project =
    (input.project as string | undefined) ?? projectLocator(await machine.workspaces.identify(cwd));
  const located = { ...input, ...codePaths(machine, cwd, input), project };
  if (!("environment" in operation.input.shape)) return { input: located, warnings: [] };

  const keys = [...(await keysFor(project)), ...((input.keys as string[] | undefined) ?? [])];
  const { environment, warnings } = await machine.workspaces.detect(cwd, keys);
  return {
    input: {
      ...located,
      environment: mergeEnvironments(environment, input.environment as Environment | undefined),
    },
    warnings,
  };
}

/** Every clone spells a file the same way only from the repository's top. */
function codePaths({ repositories }: Machine, cwd: string, { file, files }: Input): Input {
  const fromTop = (path: string): string => projectPath(path, repositories.at(cwd));
  return {
    ...(typeof file === "string" && { file: fromTop(file) }),
    ...(Array.isArray(files) && { files: files.map(fromTop) }),
  };
}

import type { Command } from "commander";
import { localWorkspaces } from "../../../adapters/environment/local-workspaces.ts";
import {
  exclude,
  exclusions,
  include,
  isPausedEverywhere,
  pauseEverywhere,
  resumeEverywhere,
} from "../../../adapters/pauses.ts";
import { HardwonError } from "../../../core/errors.ts";
import type { ProjectIdentity } from "../../../core/records/project.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult } from "../output.ts";

interface PauseOptions extends GlobalOptions {
  project?: string | true;
}

export function addPauseCommands(program: Command): void {
  program
    .command("pause")
    .description("Stop hooks from capturing or saying anything, until `hardwon resume`.")
    .option("--project [folder]", "only in this project, or the one in that folder")
    .action(switching(pauseEverywhere, exclude));
  program
    .command("resume")
    .description("Undo `hardwon pause`.")
    .option("--project [folder]", "take this project back in, or the one in that folder")
    .action(switching(resumeEverywhere, include));
}

function switching(everywhere: () => void, inProject: (identity: ProjectIdentity) => void) {
  return async (_options: unknown, command: Command): Promise<void> => {
    const options = command.optsWithGlobals<PauseOptions>();
    if (options.project === undefined) everywhere();
    else inProject(await projectIn(options.project === true ? process.cwd() : options.project));
    printResult(
      { paused: isPausedEverywhere(), excluded: exclusions().map(({ name }) => name) },
      render,
      options,
    );
  };
}

async function projectIn(folder: string): Promise<ProjectIdentity> {
  const workspaces = localWorkspaces();
  if (await workspaces.isFolder(folder)) return workspaces.identify(folder);
  throw new HardwonError(
    "invalid_input",
    `--project: there is no folder at ${folder}.`,
    "Give the folder of a checkout, or none for this one.",
  );
}

function render({ paused, excluded }: { paused: boolean; excluded: string[] }): string {
  const running = excluded.length > 0 ? "Hooks are on in other projects." : "Hooks are on.";
  return [
    ...excluded.map((name) => `Hooks are paused in ${name}, until \`hardwon resume --project\` there.`),
    paused ? "Hooks are paused everywhere, until: hardwon resume" : running,
  ].join("\n");
}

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
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";

interface PauseOptions extends GlobalOptions {
  project?: string | true;
}

export function runPause(options: PauseOptions): Promise<void> {
  return switchHooks(options, pauseEverywhere, exclude);
}

export function runResume(options: PauseOptions): Promise<void> {
  return switchHooks(options, resumeEverywhere, include);
}

async function switchHooks(
  options: PauseOptions,
  everywhere: () => void,
  inProject: (identity: ProjectIdentity) => void,
): Promise<void> {
  if (options.project === undefined) everywhere();
  else inProject(await projectIn(options.project === true ? process.cwd() : options.project));
  printResult(
    { paused: isPausedEverywhere(), excluded: exclusions().map(({ name }) => name) },
    render,
    options,
  );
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

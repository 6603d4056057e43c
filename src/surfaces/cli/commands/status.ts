import { exclusions, isPausedEverywhere } from "../../../adapters/pauses.ts";
import { count } from "../../../core/wording.ts";
import type { OutputOf } from "../../../operations/catalogue.ts";
import { extractionStatus, storeTotals } from "../../../operations/contracts/index.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { hostsInUse } from "../../setup/host-settings.ts";
import { describeHost, type HostState, hostState } from "../../setup/host-state.ts";
import { withFreshMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { paint } from "../paint.ts";

interface Status extends OutputOf<"store_totals"> {
  /** Writes that have not reached the store yet. */
  spooled: number;
  /** Whether hooks are paused everywhere, and the projects that they leave out. */
  paused: boolean;
  excluded: string[];
  hosts: HostState[];
  effects: OutputOf<"lesson_effects">["lessons"];
  extraction: OutputOf<"extraction_status">;
}

export async function runStatus({
  project,
  ...options
}: GlobalOptions & { project?: string }): Promise<void> {
  const status = await withFreshMemory<Status>(options, { cwd: undefined, project }, async (memory) => ({
    ...(await memory.call("store_totals")),
    effects: (await memory.lessonEffects()).lessons,
    extraction: await memory.extractionStatus({ project }),
    spooled: destinationOf(options).spool().count(),
    hosts: hostsInUse().map(hostState),
    paused: isPausedEverywhere(),
    excluded: exclusions().map(({ name }) => name),
  }));
  printResult(status, showStatus, options);
}

function showStatus({ spooled, paused, excluded, hosts, effects, extraction, ...totals }: Status): string {
  const repeats = effects.map(
    ({ title, failures_before, failures_since }) =>
      `${`${failures_before}`.padStart(8)} ${`${failures_since}`.padStart(6)}  ${title}`,
  );
  return [
    storeTotals.render(totals),
    hosts
      .map((state) => `${state.host}: ${describeHost(state)} ${state.problem?.fix ?? ""}`.trim())
      .join("\n"),
    paused && "Hooks are paused, and capture nothing until `hardwon resume`.",
    excluded.length > 0 && `Hooks leave out ${excluded.join(", ")}, until \`hardwon resume --project\`.`,
    spooled > 0 &&
      `${count(spooled, "write has", "writes have")} not reached the store yet. \`hardwon doctor\` says why.`,
    repeats.length > 0 &&
      [
        paint("bold", "Sessions that hit each lesson's error"),
        paint("dim", "  before  since"),
        ...repeats,
      ].join("\n"),
    (extraction.model !== null || extraction.pending + extraction.failed + extraction.spend.calls > 0) &&
      extractionStatus.render(extraction),
  ]
    .filter(Boolean)
    .join("\n\n");
}

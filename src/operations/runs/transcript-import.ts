import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Machine } from "../../core/ports/machine.ts";
import { count } from "../../core/wording.ts";
import { applyVerdicts, chooseTranscripts, embedPending, importTranscripts } from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

const path = z.string().min(1, "must not be empty");

export const transcriptImport = defineOperation({
  name: "transcript_import",
  summary: "Import agent transcripts, in formats detected by content. Only what is new is added.",
  role: "agent",
  // No `cwd`: the folder that an import is started in says nothing about where its runs took place.
  input: z.strictObject({
    paths: z
      .array(path)
      .optional()
      .describe("Files or folders. Left out, the history of Claude Code, Codex and Gemini"),
    outcomes: path.optional().describe("A CSV or JSON file of verdicts"),
    project: ownerFields.project.describe("Overrides each run's own project"),
    user_id: ownerFields.user_id,
    agent_id: ownerFields.agent_id,
  }),
  output: z.object({
    runs: z.number(),
    tool_calls: z.number(),
    failed_calls: z.number(),
    duplicates: z.number().describe("Runs that held nothing new"),
    updated: z.number().describe("Runs that have grown"),
    verdicts: z.number().describe("Runs whose outcome the file of verdicts changed"),
    skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
  }),
  command: { words: "transcripts", positional: ["paths"] },

  async handle(context, input) {
    const chosen = await chooseTranscripts(machineOf(context).transcripts, input);
    const { project, owner } = await locate(context, input, chosen.files.length === 0 ? "read" : "write");
    const overrides = { ...owner, project: project ?? undefined };
    const { runIds, ...counts } = await importTranscripts(context, chosen, overrides);
    for (const warning of chosen.warnings()) context.warn(warning);
    const verdicts = chosen.verdicts ? await applyVerdicts(context, chosen.verdicts, runIds) : 0;
    if (counts.runs + counts.updated > 0) await embedPending(context);
    return { ...counts, verdicts };
  },

  render: ({ runs, tool_calls, failed_calls, duplicates, updated, verdicts, skipped }) =>
    [
      `Imported ${count(runs, "new run")} and ${count(tool_calls, "tool call")} (${count(failed_calls, "failure")}).`,
      updated > 0 && `${count(updated, "run")} had grown.`,
      duplicates > 0 && `${count(duplicates, "run")} held nothing new.`,
      verdicts > 0 && `${count(verdicts, "run")} got a verdict.`,
      ...skipped.map((skip) => `Skipped ${skip.path}: ${skip.reason}`),
    ]
      .filter(Boolean)
      .join("\n"),
});

function machineOf({ machine }: Context): Machine {
  if (machine) return machine;
  throw new HardwonError(
    "unavailable",
    "transcript_import reads files, which a server doesn't do for its callers.",
    "Run it on the computer that has the transcripts, or send each run with trajectory_record.",
  );
}

import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { NewEvent } from "../../core/ports/run-records.ts";
import { type RecordedRun, type RunEvent, SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import { appendMemories, type MemoryDraft } from "../append-memories.ts";
import { type FreshEvent, isPending } from "./new-events.ts";

type RunOwner = Pick<RecordedRun, "id" | "source" | "session_id" | "project_id" | "user_id" | "agent_id">;

/**
 * Writes screened events at the end of a run, each as a memory, and returns the memories' ids. An event with no
 * time takes that of the one before it, or `since`. A call that gains its result moves to the end, where
 * readers look for what is new.
 */
export async function appendEvents(
  context: Context,
  run: RunOwner,
  fresh: readonly FreshEvent[],
  since: string | undefined,
): Promise<string[]> {
  const { runs } = context.store;
  const { id: run_id, source, session_id, project_id, user_id, agent_id } = run;
  const drafts: MemoryDraft[] = [];
  const rows: NewEvent[] = [];
  let position = await runs.lastPosition(run_id);
  let at = since;

  for (const { event, completes } of fresh) {
    const id = newId("mem");
    const content = contentOf(event);
    at = event.at ?? at;
    drafts.push({
      ...content,
      ...{ id, source, session_id, project_id, user_id, agent_id },
      observation_date: at,
      derived_from: completes && [completes.memory_id],
    });
    rows.push({
      run_id,
      memory_id: id,
      position: ++position,
      key: event.key,
      fingerprint: event.fingerprint ?? null,
      pending: isPending(event),
      ...(event.type === "step" && {
        step: { ...event, output_from: content.text.length - event.output.length },
      }),
    });
  }
  await appendMemories(context, drafts);
  await runs.removeEvents(fresh.flatMap(({ completes }) => completes?.memory_id ?? []));
  await runs.addEvents(rows);
  return rows.map((row) => row.memory_id);
}

function contentOf(event: RunEvent): MemoryDraft {
  if (event.type === "message") {
    const origin = event.role === "user" ? "person" : "model";
    return { kind: "episode", text: event.text, role: event.role, origin };
  }
  const { tool, ok, aborted, output } = event;
  return {
    kind: "episode",
    text: output === "" ? callText(event) : `${callText(event)}\n${output}`,
    role: "tool",
    origin: "tool",
    metadata: { tool, ok, ...(aborted && { aborted }) },
  };
}

function callText({ tool, input }: ToolCall): string {
  const command = (input as { command?: unknown } | null | undefined)?.command;
  if (tool === SHELL_TOOL && typeof command === "string") return `$ ${command}`;
  return `${tool} ${typeof input === "string" ? input : JSON.stringify(input ?? {})}`;
}

import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { CodeChangeDetails } from "../../core/records/memory.ts";
import type { Owner } from "../../core/records/owner.ts";
import { reviewText } from "../../screening/index.ts";
import { appendMemories } from "../retain/append-memories.ts";
import { embedPending } from "../retain/embed-pending.ts";
import { handles } from "./code-names.ts";

export interface NewChange {
  details: CodeChangeDetails;
  owner: Owner;
  observation_date: string | undefined;
}

/** Stores a change as a memory of its own, so that it is recalled, retracted and erased like any other. */
export async function recordChange(
  context: Context,
  { details, owner, observation_date }: NewChange,
): Promise<string> {
  if (details.reverts !== null) await requireChange(context, details.reverts, owner);
  const text = describeChange(details);
  const [finding] = reviewText(text);
  if (finding) {
    context.warn({
      code: "quarantined",
      message: `The change is stored, but will not be shown. ${finding.message}`,
    });
  }

  const memory = await inTransaction(context, async (transaction) => {
    const [stored] = (await appendMemories(transaction, [
      {
        kind: "episode",
        text,
        state: finding ? "quarantined" : "visible",
        origin: context.actor.role === "maintainer" ? "person" : "model",
        source: "code_change",
        observation_date,
        ...owner,
      },
    ])) as [StoredMemory];
    await transaction.store.changes.insert(stored.id, details, handlesOf(stored.id, details));
    return stored;
  });
  if (!finding) await embedPending(context, [memory]);
  return memory.id;
}

async function requireChange({ store }: Context, id: string, { project_id }: Owner): Promise<void> {
  const filter = { project_id: project_id ?? undefined, or_no_project: true };
  if ((await store.changes.find([handles.change(id)], filter)).length > 0) return;
  throw new HardwonError(
    "not_found",
    `reverts: this project has no recorded change with the id ${id}.`,
    "code_archaeology lists a file's changes with their ids. A revert made with git is noticed without being recorded.",
  );
}

function handlesOf(id: string, { files, symbols, reverts }: CodeChangeDetails): string[] {
  return [
    handles.change(id),
    ...files.map(handles.file),
    ...symbols.flatMap(handles.symbol),
    ...(reverts === null ? [] : [handles.revertOf(reverts)]),
  ];
}

function describeChange({
  files,
  symbols,
  intent,
  constraints,
  impact,
  rejected,
}: CodeChangeDetails): string {
  return [
    `Changed ${[...files, ...symbols].join(", ")}: ${intent}`,
    ...constraints.map((constraint) => `Constraint: ${constraint}`),
    ...impact.map((effect) => `Impact: ${effect}`),
    ...rejected.map(({ approach, reason }) => `Rejected: ${approach} (${reason})`),
  ].join("\n");
}

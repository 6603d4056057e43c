import type { Context } from "../../core/context.ts";
import type { CodeChange } from "../../core/records/code-change.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { reportContradiction } from "../../evolution/counter-evidence.ts";
import { type Proposal, propose } from "../../evolution/propose.ts";
import { handles } from "../../experience/code/code-names.ts";
import { revertTaboo } from "../../experience/code/revert-taboo.ts";

/** A taboo for each recorded code change that was reverted. Reverting the revert brings the change back, and counts against it. */
export async function learnFromReverts(context: Context, filter: OwnerFilter): Promise<Proposal[]> {
  const { cases, changes, lessons, memories } = context.store;
  const find = (ids: readonly string[]): Promise<CodeChange[]> => changes.find(ids.map(handles.change), {});
  const reverts = await find(await cases.reverts(filter));
  const undone = await find(reverts.flatMap((revert) => revert.reverts ?? []));
  const proposals: Proposal[] = [];
  for (const revert of reverts) {
    const change = undone.find(({ id }) => id === revert.reverts);
    if (!change || change.reverts !== null) continue;
    const key = `reverted:${change.id}`;
    const [memory] = await memories.get([revert.id]);
    const standing = await lessons.byKey(memory?.project_id ?? null, key);
    const restoring = reverts.find((other) => other.reverts === revert.id);
    if (restoring && standing)
      await reportContradiction(context, standing.id, { session_id: restoring.id, shows: "success" });
    if (!restoring && !standing)
      proposals.push(await propose(context, { ...(await revertTaboo(context, change, revert)), key }));
  }
  return proposals;
}

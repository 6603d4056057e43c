import type { Context } from "../../../core/context.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { LessonDraft, Source } from "../../../core/records/lesson-content.ts";
import type { CodeChange } from "../../../core/records/memory.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { excerpt } from "../../../core/wording.ts";
import { type Proposal, propose, reportContradiction } from "../../../gate/index.ts";
import { handles, keysNamedIn, lastKnownFacts, projectConditions } from "../../../memory/index.ts";
import { code } from "../../drafting/examples.ts";
import { ANOTHER_WAY } from "../verdicts/word-taboo.ts";
import { LONGEST_TASK } from "../verdicts/word-way.ts";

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

const MOST_PLACES = 5;

/** A taboo against what `change` set out to do, with the reason that `revert` gives. */
async function revertTaboo(context: Context, change: CodeChange, revert: CodeChange): Promise<LessonDraft> {
  const [made, undone] = (await context.store.memories.get([change.id, revert.id])) as [
    StoredMemory,
    StoredMemory,
  ];
  const { project_id, project } = undone;
  const facts = project_id === null ? {} : await lastKnownFacts(context, { id: project_id });
  const held = [{ ...facts, ...(project !== null && { project }) }];
  const [intent = "", reason = ""] = [change.intent, revert.intent].map((text) =>
    excerpt(text, LONGEST_TASK),
  );
  const places = [...change.files, ...change.symbols].slice(0, MOST_PLACES).map(code);
  const source = ({ id, session_id }: StoredMemory): Source => ({
    session_id: session_id ?? id,
    memory_id: id,
  });
  return {
    content: {
      kind: "taboo",
      title: `Avoid: ${excerpt(intent, 120)}`,
      symptom: `This change to ${places.join(", ")} was reverted: ${intent}`,
      root_cause: [reason, ...revert.impact, ...revert.rejected.map((each) => each.reason)].join("; "),
      steps: [ANOTHER_WAY, ...revert.constraints.map((constraint) => `Keep to this: ${constraint}`)],
      preconditions: projectConditions({
        held,
        elsewhere: [],
        relevant: keysNamedIn([intent, reason], facts),
      }),
      trigger: { calls: [], signatures: [], tasks: [intent] },
    },
    project_id,
    origin: "rule",
    sources: [
      { ...source(made), shows: "statement", quote: change.intent },
      { ...source(undone), shows: "failure" },
    ],
  };
}

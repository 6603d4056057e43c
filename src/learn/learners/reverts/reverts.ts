import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { Source } from "../../../core/records/lesson-content.ts";
import type { CodeChange } from "../../../core/records/memory.ts";
import { excerpt } from "../../../core/wording.ts";
import { handles, keysNamedIn, lastKnownFacts, projectConditions } from "../../../memory/index.ts";
import { ANOTHER_WAY } from "../../drafting/draft-taboo.ts";
import { code, LONGEST_TASK } from "../../drafting/examples.ts";
import type { Draft, Evidence, Learner } from "../../learner.ts";

/** A taboo for each recorded code change that was reverted. Reverting the revert brings the change back, and counts against it. */
export const reverts: Learner = {
  name: "reverts",
  version: "1",
  origin: "rule",

  async *learn(evidence, { filter }) {
    const { cases, changes, lessons, memories } = evidence.store;
    const find = (ids: readonly string[]): Promise<CodeChange[]> => changes.find(ids.map(handles.change), {});
    const all = await find(await cases.reverts(filter));
    const undone = await find(all.flatMap((revert) => revert.reverts ?? []));
    for (const revert of all) {
      const change = undone.find(({ id }) => id === revert.reverts);
      if (!change || change.reverts !== null) continue;
      const key = `reverted:${change.id}`;
      const [memory] = await memories.get([revert.id]);
      const standing = await lessons.byKey(memory?.project_id ?? null, key);
      const restoring = all.find((other) => other.reverts === revert.id);
      if (restoring && standing)
        yield {
          type: "contradiction",
          lesson_id: standing.id,
          source: { session_id: restoring.id, shows: "success" },
        };
      if (!restoring && !standing)
        yield { type: "draft", draft: await revertTaboo(evidence, key, change, revert) };
    }
  },
};

const MOST_PLACES = 5;

/** A taboo against what `change` set out to do, with the reason that `revert` gives. */
async function revertTaboo(
  evidence: Evidence,
  key: string,
  change: CodeChange,
  revert: CodeChange,
): Promise<Draft> {
  const [made, undone] = (await evidence.store.memories.get([change.id, revert.id])) as [
    StoredMemory,
    StoredMemory,
  ];
  const { project_id, project } = undone;
  const facts = project_id === null ? {} : await lastKnownFacts(evidence, { id: project_id });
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
    key,
    sources: [
      { ...source(made), shows: "statement", quote: change.intent },
      { ...source(undone), shows: "failure" },
    ],
  };
}

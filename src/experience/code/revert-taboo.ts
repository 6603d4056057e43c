import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { CodeChange } from "../../core/records/code-change.ts";
import type { LessonDraft, Source } from "../../core/records/lesson-content.ts";
import { excerpt } from "../../core/wording.ts";
import { code } from "../../reflection/learning/examples.ts";
import { keysNamedIn } from "../../reflection/learning/keys-named-in.ts";
import { projectConditions } from "../../reflection/learning/lesson-conditions.ts";
import { ANOTHER_WAY } from "../../reflection/tasks/word-taboo.ts";
import { LONGEST_TASK } from "../../reflection/tasks/word-way.ts";
import { lastKnownFacts } from "../../storage/project-facts.ts";

const MOST_PLACES = 5;

/** A taboo against what `change` set out to do, with the reason that `revert` gives. */
export async function revertTaboo(
  context: Context,
  change: CodeChange,
  revert: CodeChange,
): Promise<LessonDraft> {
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

import type { Context } from "../../src/core/context.ts";
import type { LessonContent, LessonDraft } from "../../src/core/records/lesson-content.ts";
import type { Hardwon, OpenOptions } from "../../src/index.ts";
import { invoke } from "../../src/operations/invoke.ts";
import { bindOperations, type Operations } from "../../src/sdk/bind-operations.ts";
import { openContext } from "./open-memory.ts";

export const XPATH = {
  title: "Use a full XPath when an element can't be located",
  symptom: "element can't be located",
  steps: ["Copy the full XPath from the inspector", "Locate the element by it"],
  preconditions: {
    must: ["renderer = dom"],
    must_not: ["renderer in (canvas, webgl)"],
    typical_env: { renderer: "dom" },
  },
};

export const ON_DOM = { query: "Error: element can't be located", environment: { renderer: "dom" } };
export const ON_LINUX = { must: ["os = linux"], must_not: [], typical_env: { os: "linux" } };

/** One store in the project "shop", seen in each role, with a clock that the test moves. */
export async function openGate(options: OpenOptions = {}) {
  let time = Date.parse("2026-03-01T00:00:00Z");
  const context = await openContext({ now: () => new Date(time), ...options });
  const as = (role: Context["actor"]["role"], name: string = role): Operations =>
    bindOperations((operation, input) =>
      invoke({ ...context, actor: { name, role }, defaults: { project: "shop" } }, operation, input),
    );
  return {
    context,
    as,
    maintainer: as("maintainer"),
    agent: as("agent"),
    passDays(days: number) {
      time += days * 86_400_000;
    },
  };
}

type Caller = Operations | Hardwon;

export async function canary(maintainer: Caller, changes = {}) {
  const { id } = await maintainer.playbookSave({ ...XPATH, ...changes });
  return maintainer.lessonApprove({ id });
}

export async function active(maintainer: Caller, changes = {}) {
  const { id } = await canary(maintainer, changes);
  return maintainer.lessonPromote({ id, force: true, reason: "set up" });
}

/** Records a session that failed with `error`. */
export function recordFailure(
  caller: Caller,
  session_id: string,
  error = ON_DOM.query,
  command = "node e2e.js",
) {
  return caller.trajectoryRecord({
    session_id,
    task: "Get the checks green",
    steps: [{ tool: "shell", input: { command }, output: error, ok: false }],
    outcome: "failed",
  });
}

/** What the rules would hand to the gate, resting on sessions that this records. */
export async function derivedDraft(
  { maintainer, context }: { maintainer: Caller; context: Context },
  sessions: string[],
  changes: Partial<LessonContent> = {},
): Promise<LessonDraft> {
  for (const session of sessions) {
    if ((await context.store.runs.bySession(session)).length === 0) await recordFailure(maintainer, session);
  }
  const [run] = await context.store.runs.bySession(sessions[0] ?? "");
  return {
    key: "locating",
    origin: "rule",
    project_id: run?.project_id ?? null,
    content: { kind: "playbook", ...XPATH, ...changes },
    sources: sessions.map((session_id) => ({ session_id })),
  };
}

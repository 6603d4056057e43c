import type { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import {
  approve,
  atGate,
  confirm,
  type Decision,
  decideOn,
  decisionHistory,
  findLesson,
  presentLesson,
  promote,
  reject,
  restore,
  revert,
  type Target,
  undoDecision,
  versionsChangedBy,
} from "../../gate/index.ts";
import { closeByHand, settleConflict } from "../../memory/index.ts";
import type { Handler, OutputOf } from "../catalogue.ts";
import { confine } from "../confine.ts";
import { type actionSchema, decisionUndo as undoContract } from "../contracts/decisions.ts";
import { locate } from "../locate.ts";

type Action = z.output<typeof actionSchema>;

const LESSON_STEPS = { approve, reject, promote, confirm, restore, rollback: revert };

export const decisionTake: Handler<"decision_take"> = async (
  outer,
  { actions, idempotency_key: key, project },
) => {
  const project_id = (await locate(outer, { project }, "read")).project?.id;
  return atGate(outer, async (context) => {
    const history = key === undefined ? [] : await decisionHistory(context);
    const earlier = history.find((one) => one.key === key && one.by === context.actor.name);
    if (earlier) {
      for (const { id } of earlier.changes) await confine(context, undoContract, { id, project });
      return present(context, earlier);
    }
    const { decision } = await decideOn(context, { targets: actions.map(targetOf), key }, async (inner) => {
      for (const action of actions.slice(0, -1)) await refuseBranching(inner, action, project_id);
      for (const action of actions) await take(inner, action, project_id);
    });
    return present(context, decision);
  });
};

export const decisionUndo: Handler<"decision_undo"> = async (context, { decision_id, project }) => {
  const allow = (inner: Context, { id }: Target): Promise<unknown> =>
    confine(inner, undoContract, { id, project });
  return present(context, await undoDecision(context, decision_id, allow));
};

function targetOf({ action, id }: Action): Target {
  return { id, subject: action === "settle" ? "conflict" : action === "close" ? "item" : "lesson" };
}

function take(context: Context, step: Action, project_id: string | undefined): Promise<unknown> {
  switch (step.action) {
    case "settle":
      return settleConflict(context, step.id, step.keep_both ?? false, step.against);
    case "close":
      return closeByHand(context, step.id, { project_id }, step.reason ?? null);
    default:
      return LESSON_STEPS[step.action](context, { ...step, project_id });
  }
}

/** A patch's branch is in git, where a later step that fails could not take it back. */
async function refuseBranching(context: Context, { action, id }: Action, project_id?: string): Promise<void> {
  if (!["approve", "restore", "rollback"].includes(action)) return;
  if ((await findLesson(context, { id, project_id })).kind !== "patch") return;
  throw new HardwonError(
    "invalid_input",
    `Releasing or rolling back a patch changes a git branch, so it must be a decision's last step (${id}).`,
    "Decide on one patch at a time.",
  );
}

async function present(context: Context, decision?: Decision): Promise<OutputOf<"decision_take">> {
  const changes = decision?.changes ?? [];
  const idsOf = (name: Target["subject"]): string[] =>
    changes.flatMap(({ subject, id }) => (subject === name ? id : []));
  const versions = decision ? await versionsChangedBy(context, decision) : [];
  return {
    decision_id: decision?.id ?? null,
    lessons: versions.map((version) => presentLesson(context, version)),
    items: idsOf("item"),
    conflicts: idsOf("conflict"),
  };
}

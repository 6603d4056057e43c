import { ChevronLeft } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type CallError, call } from "../api/call.ts";
import type { Card, Lesson } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { EditDialog } from "../lessons/edit-dialog.tsx";
import { nextStepOf } from "../lessons/next-step.ts";
import { referenceTo } from "../lessons/reference.ts";
import { count } from "../parts/format.ts";
import { ReasonDialog } from "../parts/reason-dialog.tsx";
import { Caution, Failure } from "../parts/states.tsx";
import { useKeys } from "../parts/use-keys.ts";
import { Link } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";

export interface DecisionProps {
  card: Card;
  onDecided(lesson: Lesson): void;
  onEdited(lesson: Lesson): void;
}

/** The bar with which a candidate is approved, rejected or edited, by mouse or by key. */
export function Decision({
  card: { lesson, similar, approvable },
  onDecided,
  onEdited,
}: DecisionProps): ReactNode {
  const [dialog, setDialog] = useState<"reject" | "edit">();
  const approval = useChange((alone: boolean) =>
    approve(alone).catch((error: CallError) => {
      // The queue is read again after a conflict, and this card may go with it.
      if (error.code === "conflict") notify("Not approved", error.message);
      throw error;
    }),
  );
  const waiting = lesson.status === "candidate";
  const close = (): void => setDialog(undefined);

  /** `alone` also rejects the candidates that are grouped with it. */
  async function approve(alone: boolean, override?: { reason: string; override: true }): Promise<void> {
    const approved = await call("lesson_approve", { ...referenceTo(lesson), ...override });
    if (alone) await rejectSimilar(`A near-duplicate of ${lesson.id}, which was approved`);
    const title = alone ? `Approved, and rejected ${count(similar.length, "similar candidate")}` : "Approved";
    notify(title, nextStepOf(approved), approved.warnings);
    onDecided(approved);
  }

  async function reject(reason: string, wholeGroup: boolean): Promise<void> {
    if (wholeGroup) await rejectSimilar(reason);
    const rejected = await call("lesson_reject", { ...referenceTo(lesson), reason });
    notify(`Rejected ${count(wholeGroup ? similar.length + 1 : 1, "candidate")}`, reason, rejected.warnings);
    onDecided(rejected);
  }

  async function rejectSimilar(reason: string): Promise<void> {
    for (const other of similar) await call("lesson_reject", { ...referenceTo(other), reason });
  }

  const able = waiting && !approval.isPending;
  const actions = {
    e: able ? () => setDialog("edit") : undefined,
    r: able ? () => setDialog("reject") : undefined,
    a: able && approvable ? () => approval.mutate(false) : undefined,
    g: able && approvable && similar.length > 0 ? () => approval.mutate(true) : undefined,
  };
  useKeys(actions);

  return (
    <>
      <div className="bar-top">
        <Link to="/review" className="back narrow-only">
          <ChevronLeft /> Queue
        </Link>
        <p className="muted small grow clip wide-only">
          {waiting && approvable ? (
            <>
              <kbd>J</kbd> <kbd>K</kbd> move through the queue
            </>
          ) : (
            nextStepOf(lesson)
          )}
        </p>
        <Link
          to={`/lessons/${lesson.id}`}
          params={{ version: lesson.version }}
          className="button quiet wide-only"
        >
          History
        </Link>
        {similar.length > 0 && (
          <Action
            name={`Approve, and reject ${similar.length} similar`}
            shortcut="G"
            act={actions.g}
            look="for-group"
          />
        )}
        <Action name="Edit" shortcut="E" act={actions.e} />
        <Action name="Reject" shortcut="R" act={actions.r} />
        <Action name="Approve" shortcut="A" act={actions.a} look="primary" />
      </div>
      {!approvable && (
        <div className="narrow-only">
          <Caution text={nextStepOf(lesson)} />
        </div>
      )}
      {approval.error && approval.error.code !== "forbidden" && <Failure error={approval.error} />}
      {approval.error?.code === "forbidden" && (
        <ReasonDialog
          title="Approve your own proposal?"
          subject={lesson.title}
          text={`${approval.error.message} Another maintainer should approve it. An override is audited.`}
          verb="Override and approve"
          take={(reason) => approve(approval.variables ?? false, { reason, override: true })}
          onClose={approval.reset}
        />
      )}
      {dialog === "edit" && <EditDialog lesson={lesson} onSaved={onEdited} onClose={close} />}
      {dialog === "reject" && (
        <ReasonDialog
          title="Reject the lesson"
          subject={lesson.title}
          text="It won't be proposed again without new evidence."
          verb="Reject"
          danger
          option={
            similar.length > 0 ? `Also reject ${count(similar.length, "similar candidate")}` : undefined
          }
          take={reject}
          onClose={close}
        />
      )}
    </>
  );
}

interface ActionProps {
  name: string;
  shortcut: string;
  look?: "primary" | "for-group";
  act: (() => void) | undefined;
}

function Action({ name, shortcut, look, act }: ActionProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${look ?? ""}`}
      aria-keyshortcuts={shortcut}
      disabled={!act}
      onClick={act}
    >
      {name} <kbd>{shortcut}</kbd>
    </button>
  );
}

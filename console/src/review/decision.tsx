import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { type Action, decide, isReady, type Outcome } from "../api/decisions.ts";
import { nextStepOf } from "../api/for-people.ts";
import type { Card, Lesson } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { EditDialog } from "../lessons/edit-dialog.tsx";
import { referenceTo } from "../lessons/reference.ts";
import { DecideButton } from "../parts/decide-button.tsx";
import { count } from "../parts/format.ts";
import { useOffset } from "../parts/pager.tsx";
import { ReasonDialog } from "../parts/reason-dialog.tsx";
import { Caution, Failure } from "../parts/states.tsx";
import { useKept } from "../parts/use-kept.ts";
import { useKeys } from "../parts/use-keys.ts";
import { addressOf, Link, useProject } from "../shell/address.tsx";
import { type Row, rowOf, Wording } from "./several-dialog.tsx";

export interface DecisionProps {
  card: Card;
  onDecided(outcome: Outcome): void;
  onEdited(lesson: Lesson): void;
  /** Asks for these to be decided together. */
  onSeveral(rows: Row[]): void;
  /** Leaves a card that no longer waits. */
  onNext(): void;
}

/** A rejection holds the group as it was when it was asked for, so that a newcomer can't join it unseen. */
type OpenDialog = { name: "edit" } | { name: "reject"; similar: Card["similar"] };

/** The bar with which a candidate is approved, rejected or edited, by mouse or by key. */
export function Decision({ card, onDecided, onEdited, onSeveral, onNext }: DecisionProps): ReactNode {
  const { lesson, similar, approvable } = card;
  const [project, offset] = [useProject(), useOffset()];
  const [dialog, setDialog] = useKept<OpenDialog>(`dialog ${lesson.id} ${lesson.version}`);
  const close = (): void => setDialog(undefined);
  const address = addressOf(`/review/${lesson.id}`, { project, version: lesson.version, offset });
  const approval = useChange(() => approve());

  async function approve(override?: { reason: string; override: true }): Promise<void> {
    const detail = ({ lessons }: Outcome): string =>
      nextStepOf(lessons.find(({ version }) => version === lesson.version) ?? { next_step: "" });
    const action: Action = { action: "approve", ...referenceTo(lesson), ...override };
    onDecided(await decide([action], { title: "Approved", detail, names: [lesson], address }));
  }

  async function reject(reason: string, others: Card["similar"]): Promise<void> {
    const names = [lesson, ...others];
    const actions = names.map((each): Action => ({ action: "reject", ...referenceTo(each), reason }));
    const title = `Rejected ${count(names.length, "candidate")}`;
    const outcome = await decide(actions, { title, detail: () => reason, names, address });
    close();
    onDecided(outcome);
  }

  const waiting = lesson.status === "candidate";
  const group = (): Row[] => [
    rowOf(card, "approve"),
    ...similar.map((other): Row => ({ ...other, choice: "reject" })),
  ];
  const actions = {
    e: () => setDialog({ name: "edit" }),
    r: waiting ? () => setDialog({ name: "reject", similar }) : undefined,
    a: waiting && approvable ? () => isReady() && approval.mutate() : undefined,
    g: waiting && approvable && similar.length > 0 ? () => onSeveral(group()) : undefined,
  };
  useKeys(actions);

  return (
    <>
      <div className="bar-top">
        <Link to="/review" params={{ offset }} className="back narrow-only">
          <ChevronLeft /> Queue
        </Link>
        <p className="muted small grow clip wide-only">
          <kbd>J</kbd> <kbd>K</kbd> move through the queue
        </p>
        <Link
          to={`/lessons/${lesson.id}`}
          params={{ version: lesson.version }}
          className="button quiet wide-only"
        >
          History
        </Link>
        {similar.length > 0 && (
          <Step
            name={`Approve, and reject ${similar.length} similar…`}
            shortcut="G"
            act={actions.g}
            look="for-group"
          />
        )}
        <Step name="Edit" shortcut="E" act={actions.e} />
        <Step name="Reject" shortcut="R" act={actions.r} />
        <Step name="Approve" shortcut="A" act={actions.a} look="primary" />
      </div>
      {waiting && !approvable && <Caution text={nextStepOf(lesson)} />}
      {!waiting && (
        <Caution text={`This version no longer waits for review. ${nextStepOf(lesson)}`}>
          <button type="button" className="button" onClick={onNext}>
            Go on
          </button>
        </Caution>
      )}
      {approval.error && approval.error.code !== "forbidden" && (
        <Failure error={approval.error} retry={() => approval.mutate()} />
      )}
      {approval.error?.code === "forbidden" && (
        <ReasonDialog
          title="Approve your own proposal?"
          subject={lesson.title}
          text="Under the team policy, another maintainer should approve what you wrote. An override is audited."
          verb="Override and approve"
          take={(reason) => approve({ reason, override: true })}
          onClose={approval.reset}
        />
      )}
      {dialog?.name === "edit" && <EditDialog lesson={lesson} onSaved={onEdited} onClose={close} />}
      {dialog?.name === "reject" && (
        <ReasonDialog
          title="Reject the lesson"
          subject={lesson.title}
          text={
            lesson.origin === "person" && lesson.based_on !== null
              ? "If this edit replaced a candidate, that one returns to the queue."
              : "It won't be proposed again without new evidence."
          }
          verb="Reject"
          danger
          option={
            dialog.similar.length > 0
              ? `Also reject ${count(dialog.similar.length, "similar candidate")}`
              : undefined
          }
          take={(reason, wholeGroup) => reject(reason, wholeGroup ? dialog.similar : [])}
          onClose={close}
        >
          {dialog.similar.length > 0 && (
            <ul className="divided small">
              {dialog.similar.map((other) => (
                <li key={`${other.id} ${other.version}`}>
                  <Wording {...other} />
                </li>
              ))}
            </ul>
          )}
        </ReasonDialog>
      )}
    </>
  );
}

interface StepProps {
  name: string;
  shortcut: string;
  look?: "primary" | "for-group";
  act: (() => void) | undefined;
}

function Step({ name, shortcut, look, act }: StepProps): ReactNode {
  return (
    <DecideButton className={`button ${look ?? ""}`} aria-keyshortcuts={shortcut} act={act}>
      {name} <kbd>{shortcut}</kbd>
    </DecideButton>
  );
}

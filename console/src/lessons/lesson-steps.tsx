import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { decide, type Outcome } from "../api/decisions.ts";
import { nextStepOf } from "../api/for-people.ts";
import type { Lesson } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { DecideButton } from "../parts/decide-button.tsx";
import { count } from "../parts/format.ts";
import { ReasonDialog } from "../parts/reason-dialog.tsx";
import { Failure } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { useKept } from "../parts/use-kept.ts";
import { go, Link, setParams } from "../shell/address.tsx";
import { useViewer } from "../shell/viewer.ts";
import { EditDialog } from "./edit-dialog.tsx";
import { referenceTo } from "./reference.ts";

interface LessonStepsProps {
  lesson: Lesson;
  /** The sessions that were shown this version. */
  seenBy: number;
  /** Said in place of its usual standing. */
  standing?: string | undefined;
}

const DONE = { promote: "Promoted", confirm: "Confirmed", rollback: "Rolled back", restore: "Restored" };

/** Where a version stands, with the steps that a maintainer can take from there. */
export function LessonSteps({ lesson, seenBy, standing }: LessonStepsProps): ReactNode {
  const { role } = useViewer();
  const { id, version, status, project, symptom, title } = lesson;
  const [dialog, setDialog] = useKept<"edit" | "promote">(`steps ${id} ${version}`);
  const close = (): void => setDialog(undefined);
  const step = useChange((action: keyof typeof DONE) => take(action));
  const released = status === "canary" || status === "active";

  async function take(
    action: keyof typeof DONE,
    details?: { reason: string; force: boolean },
  ): Promise<void> {
    // The page stays on this version, even if another one is in use afterwards.
    setParams({ version }, { replace: true });
    const detail = ({ lessons }: Outcome): string => {
      if (action !== "rollback")
        return nextStepOf(lessons.find((each) => each.version === version) ?? lesson);
      const back = lessons.find((each) => each.status === "canary" || each.status === "active");
      return `${count(seenBy, "session")} saw it.${back ? ` Agents get version ${back.version} again.` : ""}`;
    };
    await decide([{ action, ...referenceTo(lesson), ...details }], {
      title: DONE[action],
      detail,
      names: [lesson],
    });
  }

  const button = (name: ReactNode, act: () => void, style = ""): ReactNode => (
    <DecideButton className={`button ${style}`} act={act}>
      {name}
    </DecideButton>
  );

  return (
    <>
      <div className="standing">
        <p className="grow">
          <Prose text={standing ?? nextStepOf(lesson)} />
          {role !== "maintainer" && (
            <span className="muted"> With the {role} role you can read it, but not change it.</span>
          )}
        </p>
        <Link
          to="/try"
          params={{ q: (symptom ?? title).slice(0, 1000), ...(project && { project }) }}
          className="button"
        >
          Try it
        </Link>
        {role === "maintainer" && (
          <>
            {button("Edit", () => setDialog("edit"))}
            {status === "candidate" && button("Review", () => go(`/review/${id}`, { version }), "primary")}
            {status === "canary" && button("Promote", () => setDialog("promote"))}
            {released && button("Still holds", () => step.mutate("confirm"))}
            {released &&
              button(
                <>
                  <Undo2 /> Roll back
                </>,
                () => step.mutate("rollback"),
                "danger",
              )}
            {["rolled_back", "demoted", "expired"].includes(status) &&
              button("Restore", () => step.mutate("restore"))}
          </>
        )}
      </div>
      {step.error && (
        <Failure error={step.error} retry={() => step.variables && step.mutate(step.variables)} />
      )}
      {dialog === "edit" && (
        <EditDialog
          lesson={lesson}
          onClose={close}
          onSaved={(edited) => go(`/review/${id}`, { version: edited.version })}
        />
      )}
      {dialog === "promote" && (
        <ReasonDialog
          title="Promote the lesson"
          subject={title}
          text="It becomes active without waiting for its outcomes to prove it."
          verb="Promote"
          option="Even if no session has seen it yet"
          onClose={close}
          take={(reason, force) => take("promote", { reason, force })}
        />
      )}
    </>
  );
}

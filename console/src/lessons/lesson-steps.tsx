import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/call.ts";
import type { Lesson } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { count } from "../parts/format.ts";
import { ReasonDialog } from "../parts/reason-dialog.tsx";
import { Failure } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { go, Link, setParams } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";
import { useViewer } from "../shell/viewer.ts";
import { EditDialog } from "./edit-dialog.tsx";
import { nextStepOf } from "./next-step.ts";
import { referenceTo } from "./reference.ts";

/** Where a version stands, with the steps that a maintainer can take from there. */
export function LessonSteps({ lesson }: { lesson: Lesson }): ReactNode {
  const { role } = useViewer();
  const [dialog, setDialog] = useState<"edit" | "promote">();
  const step = useChange((take: (lesson: Lesson) => Promise<void>) => {
    // The page stays on this version, even if another one is in use afterwards.
    setParams({ version: lesson.version }, { replace: true });
    return take(lesson);
  });
  const { id, version, status, project, symptom, title } = lesson;
  const released = status === "canary" || status === "active";
  const close = (): void => setDialog(undefined);
  const button = (name: ReactNode, onClick: () => void, style = ""): ReactNode => (
    <button type="button" className={`button ${style}`} disabled={step.isPending} onClick={onClick}>
      {name}
    </button>
  );

  return (
    <>
      <div className="standing">
        <p className="grow">
          <Prose text={nextStepOf(lesson)} />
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
            {released && button("Still holds", () => step.mutate(confirm))}
            {released &&
              button(
                <>
                  <Undo2 /> Roll back
                </>,
                () => step.mutate(rollBack),
                "danger",
              )}
            {["rolled_back", "demoted", "expired"].includes(status) &&
              button("Restore", () => step.mutate(restore))}
          </>
        )}
      </div>
      {step.error && <Failure error={step.error} />}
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
          take={async (reason, force) =>
            tell("Promoted", await call("lesson_promote", { ...referenceTo(lesson), reason, force }))
          }
        />
      )}
    </>
  );
}

async function rollBack(lesson: Lesson): Promise<void> {
  const { exposed_sessions, warnings } = await call("lesson_rollback", referenceTo(lesson));
  notify(
    "Rolled back",
    `${count(exposed_sessions.length, "session")} saw it. Restore gives it a new canary.`,
    warnings,
  );
}

async function restore(lesson: Lesson): Promise<void> {
  tell("Restored", await call("lesson_restore", referenceTo(lesson)));
}

async function confirm(lesson: Lesson): Promise<void> {
  tell("Confirmed", await call("lesson_confirm", referenceTo(lesson)));
}

function tell(done: string, lesson: Lesson): void {
  notify(done, nextStepOf(lesson), lesson.warnings);
}

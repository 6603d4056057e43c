import type { ReactNode } from "react";
import type { Lesson } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { go } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";

interface MakeLessonProps {
  /** Proposing the same thing again gives the same lesson. */
  propose(): Promise<Lesson>;
  project: string | undefined;
}

/** Drafts a lesson, and opens it where it can be edited and decided. */
export function MakeLesson({ propose, project }: MakeLessonProps): ReactNode {
  const step = useChange(propose);
  const open = ({ id, status }: Lesson): void =>
    go(`/${status === "candidate" ? "review" : "lessons"}/${id}`, { project });
  return (
    <button
      type="button"
      className="button compact"
      disabled={step.isPending}
      onClick={() =>
        step.mutate(undefined, {
          onSuccess: open,
          onError: ({ message }) => notify("No lesson was made", message),
        })
      }
    >
      Make a lesson
    </button>
  );
}

import type { ReactNode } from "react";
import type { CallError } from "../api/call.ts";
import { thenRest } from "../api/decisions.ts";
import { refreshAfterChange } from "../api/queries.ts";
import { DecideButton } from "../parts/decide-button.tsx";
import { notify } from "../shell/notices.tsx";

interface Wording {
  verb: string;
  done: string;
}

interface ToggleProps {
  on: boolean;
  off: Wording;
  back: Wording;
  /** Setting it twice is the same as once. */
  set(on: boolean): Promise<unknown>;
}

/** A step that is undone by its opposite. */
export function Toggle({ on, off, back, set }: ToggleProps): ReactNode {
  const { verb, done } = on ? off : back;
  const take = (to: boolean, report: () => void): void =>
    void thenRest(set(to))
      .then(report, ({ message, hint }: CallError) => notify(message, hint))
      .finally(refreshAfterChange);
  const undo = { name: "Undo", act: () => take(on, () => notify("Undone")) };
  return (
    <DecideButton className="button compact" act={() => take(!on, () => notify(done, "", [], undo))}>
      {verb}
    </DecideButton>
  );
}

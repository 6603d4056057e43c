import type { ReactNode } from "react";
import { useChange } from "../api/use-operation.ts";
import { Dialog } from "./dialog.tsx";
import { Field, Form } from "./form.tsx";
import { Failure } from "./states.tsx";
import { Prose } from "./text.tsx";

interface ReasonDialogProps {
  title: string;
  /** The lesson's title, since the dialog hides it. */
  subject: string;
  text: string;
  verb: string;
  danger?: boolean;
  /** The wording of a box to tick, if the step has a choice. */
  option?: string | undefined;
  take(reason: string, ticked: boolean): Promise<void>;
  onClose(): void;
}

/** Asks why before a step is taken, and stays open if the step is refused. */
export function ReasonDialog({
  title,
  subject,
  text,
  verb,
  danger,
  option,
  take,
  onClose,
}: ReasonDialogProps): ReactNode {
  const step = useChange(({ reason = "", option }: Partial<Record<string, string>>) =>
    take(reason, option !== undefined),
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={(values) => step.isPending || step.mutate(values, { onSuccess: onClose })}>
        <div>
          <p className="title clamp">
            <Prose text={subject} />
          </p>
          <p className="muted">
            <Prose text={text} />
          </p>
        </div>
        <Field label="Reason" hint="It goes into the audit log.">
          <input name="reason" required maxLength={2000} autoComplete="off" />
        </Field>
        {option && (
          <label className="row">
            <input type="checkbox" name="option" />
            {option}
          </label>
        )}
        {step.error && <Failure error={step.error} />}
        <button
          type="submit"
          className={`button last ${danger ? "danger" : "primary"}`}
          disabled={step.isPending}
        >
          {verb} <kbd>↵</kbd>
        </button>
      </Form>
    </Dialog>
  );
}

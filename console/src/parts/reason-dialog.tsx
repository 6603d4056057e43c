import type { ReactNode } from "react";
import { useChange } from "../api/use-operation.ts";
import { Dialog } from "./dialog.tsx";
import { Field, Form } from "./form.tsx";
import { Failure } from "./states.tsx";
import { Prose } from "./text.tsx";
import { useKept } from "./use-kept.ts";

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
  /** What else the step touches. */
  children?: ReactNode;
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
  children,
}: ReasonDialogProps): ReactNode {
  const [typed = "", setTyped] = useKept<string>(`reason ${title} ${subject}`);
  const step = useChange(async ({ option }: Partial<Record<string, string>>) => {
    await take(typed, option !== undefined);
    setTyped(undefined);
  });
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
          <input
            name="reason"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            required
            maxLength={2000}
            autoComplete="off"
          />
        </Field>
        {option && (
          <label className="row">
            <input type="checkbox" name="option" />
            {option}
          </label>
        )}
        {children}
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

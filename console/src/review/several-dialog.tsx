import type { ReactNode } from "react";
import { lessonView } from "../../../src/core/records/lesson-view.ts";
import { type Action, decide, type Outcome } from "../api/decisions.ts";
import type { Card } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { type Reference, referenceTo } from "../lessons/reference.ts";
import { Badge } from "../parts/badge.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Field, Form, type Values } from "../parts/form.tsx";
import { count, label } from "../parts/format.ts";
import { Caution, Failure } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { useKept } from "../parts/use-kept.ts";
import { Quotes } from "./evidence.tsx";

const CHOICES = ["approve", "reject", "leave"] as const;
const MOST_QUOTES = 2;

export type Choice = (typeof CHOICES)[number];

/** A candidate as it was when the dialog opened, and what is to become of it. */
export interface Row extends Reference {
  title: string;
  text: string;
  choice: Choice;
  /** Only one whose whole card is at hand can be approved. */
  approvable?: boolean;
  quotes?: Card["quotes"];
  /** What a reviewer must not miss, such as that it may do harm. */
  cautions?: string[];
}

export function rowOf({ lesson, approvable, quotes, waits_because }: Card, choice: Choice): Row {
  return {
    ...referenceTo(lesson),
    title: lesson.title,
    text: lessonView(lesson).content,
    choice: choice === "approve" && !approvable ? "leave" : choice,
    approvable,
    quotes: quotes.slice(0, MOST_QUOTES),
    cautions: [
      ...lesson.flags.map(({ code, message }) =>
        code === "harm" ? `It may do harm. ${waits_because}` : message,
      ),
      ...(approvable ? [] : ["It failed a check, so it can't be approved."]),
    ],
  };
}

interface SeveralDialogProps {
  rows: readonly Row[];
  /** False once someone else has decided or edited it. */
  stillWaits(row: Reference): boolean;
  onChange(rows: Row[]): void;
  onDecided(outcome: Outcome): void;
  onClose(): void;
}

/** Shows every candidate that a decision will touch, and takes it in one transaction. */
export function SeveralDialog({
  rows,
  stillWaits,
  onChange,
  onDecided,
  onClose,
}: SeveralDialogProps): ReactNode {
  const chosen = (choice: Choice): Row[] => rows.filter((row) => row.choice === choice && stillWaits(row));
  const [approved, rejected] = [chosen("approve"), chosen("reject")];
  const summary = (approve: string, reject: string): string =>
    label(
      [
        approved.length > 0 && `${approve} ${approved.length}`,
        rejected.length > 0 && `${reject} ${rejected.length}`,
      ]
        .filter(Boolean)
        .join(", "),
    );

  const [typed = "", setTyped] = useKept<string>(`reason ${rows.map(({ id }) => id)}`);
  const step = useChange(async (values: Values) => {
    const reason = typed.trim() || undefined;
    const override = values.override !== undefined;
    const actions = [
      ...rejected.map((row): Action => ({ action: "reject", ...referenceTo(row), reason })),
      ...approved.map((row): Action => ({ action: "approve", ...referenceTo(row), reason, override })),
    ];
    const detail = (): string =>
      approved.length > 0 ? "What was approved is now on trial." : (reason ?? "");
    onDecided(await decide(actions, { title: summary("approved", "rejected"), detail, names: rows }));
    setTyped(undefined);
  });
  const isEmpty = approved.length + rejected.length === 0;
  const isOwn = step.error?.code === "forbidden" || step.variables?.override !== undefined;

  return (
    <Dialog title={`Decide on ${count(rows.length, "candidate")}`} wide onClose={onClose}>
      <Form onSubmit={(values) => step.isPending || isEmpty || step.mutate(values)}>
        {/* It takes the focus, so it comes first: a long list opens at its top. */}
        <Field label="Reason" hint="It goes into the audit log.">
          <input
            name="reason"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            required={isOwn}
            maxLength={2000}
            autoComplete="off"
          />
        </Field>
        <ul className="divided">
          {rows.map((row) => (
            <li key={`${row.id} ${row.version}`} className="stack tight">
              <div className="row several-row">
                <Wording {...row} />
                {stillWaits(row) ? (
                  <select
                    aria-label={`What becomes of ${row.title}`}
                    value={row.choice}
                    onChange={({ target }) =>
                      onChange(
                        rows.map((other) =>
                          other === row ? { ...row, choice: target.value as Choice } : other,
                        ),
                      )
                    }
                  >
                    {CHOICES.filter((choice) => choice !== "approve" || row.approvable).map((choice) => (
                      <option key={choice} value={choice}>
                        {choice === "leave" ? "Leave waiting" : label(choice)}
                      </option>
                    ))}
                  </select>
                ) : (
                  <Badge tone="warn">Changed meanwhile</Badge>
                )}
              </div>
              {row.cautions?.map((text) => (
                <Caution key={text} text={text} />
              ))}
              <Quotes quotes={row.quotes ?? []} />
            </li>
          ))}
        </ul>
        {isOwn && (
          <label className="row">
            <input type="checkbox" name="override" />
            Approve my own proposals too. The override is audited
          </label>
        )}
        {step.error && <Failure error={step.error} />}
        <div className="row dialog-foot">
          <p className="muted small grow wide-only">All of it happens, or none. It can be undone.</p>
          <button type="submit" className="button primary" disabled={step.isPending || isEmpty}>
            {isEmpty ? "Nothing is chosen" : summary("approve", "reject")} <kbd>Ctrl ↵</kbd>
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

/** All that a candidate says, the title first. */
export function Wording({ text }: { text: string }): ReactNode {
  const [title = "", ...rest] = text.split("\n");
  return (
    <div className="grow">
      <p className="title">
        <Prose text={title} />
      </p>
      <p className="muted small wording">
        <Prose text={rest.join("\n")} />
      </p>
    </div>
  );
}

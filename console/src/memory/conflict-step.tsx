import type { ReactNode } from "react";
import type { CallError } from "../api/call.ts";
import { decide } from "../api/decisions.ts";
import type { OutputOf } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { DecideButton } from "../parts/decide-button.tsx";
import { label, projectName } from "../parts/format.ts";
import { Failure } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { notify } from "../shell/notices.tsx";
import { RecordLink } from "./links.tsx";

type Step = OutputOf<"conflict_list">["plan"][number];
type Choice = Step["statements"][number] & { both?: boolean };

export function ConflictStep({ step, maySettle }: { step: Step; maySettle: boolean }): ReactNode {
  const { entity, predicate, kind, action, reason, needs_review, statements } = step;
  const settle = useChange(({ id, text, both }: Choice) =>
    decide([{ action: "settle", id, against: step.memory_ids, keep_both: both }], {
      title: "Settled",
      detail: () => (both ? "Both stand." : `This stands: ${text}`),
      names: [{ id, title: text }],
    }).catch((error: CallError) => {
      // The list is read again after a refusal, and this row may go with it.
      if (error.code === "conflict") notify("Not settled", "Someone else has settled it meanwhile.");
      throw error;
    }),
  );
  const [first] = statements;
  const choice = (name: string, chosen: Choice): ReactNode =>
    needs_review &&
    maySettle && (
      <DecideButton className="button compact" act={() => settle.mutate(chosen)}>
        {name}
      </DecideButton>
    );

  return (
    <li>
      <div className="row wrap">
        <p className="grow">
          <span className="title">
            {entity} · {predicate}
          </span>{" "}
          {first?.project && <span className="muted small">in {projectName(first.project)}</span>}
        </p>
        {kind && <Badge>{label(kind)}</Badge>}
        {needs_review ? (
          <Badge tone="warn">Needs a decision</Badge>
        ) : (
          <Badge tone="accent">{label(action.toLowerCase())}</Badge>
        )}
      </div>
      {statements.map((statement) => (
        <div key={statement.id} className="row statement">
          <div className="grow">
            <RecordLink id={statement.id} className="quiet-link clamp">
              <Prose text={statement.text} />
            </RecordLink>
            <p className="meta small">
              <span>Stated by a {statement.stated_by}</span>
              <Time at={statement.observation_date} />
            </p>
          </div>
          {choice("This one is right", statement)}
        </div>
      ))}
      <div className="row">
        <p className="muted small grow">{reason}</p>
        {first && choice("Both are right", { ...first, both: true })}
      </div>
      {settle.error && <Failure error={settle.error} />}
    </li>
  );
}

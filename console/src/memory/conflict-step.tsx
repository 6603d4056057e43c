import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { label, projectName } from "../parts/format.ts";
import { Failure } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { notify } from "../shell/notices.tsx";
import { RecordLink } from "./links.tsx";

type Step = OutputOf<"conflict_list">["plan"][number];
type Statement = Step["statements"][number];

export function ConflictStep({ step, maySettle }: { step: Step; maySettle: boolean }): ReactNode {
  const { entity, predicate, kind, action, reason, needs_review, statements } = step;
  const settle = useChange(async ({ id, text, both }: Statement & { both?: boolean }) => {
    await call("conflict_settle", { id, keep_both: both });
    notify("Settled", both ? "Both stand." : `This stands: ${text}`);
  });
  const [first] = statements;
  const choice = (name: string, chosen: Statement & { both?: boolean }): ReactNode =>
    needs_review &&
    maySettle && (
      <button
        type="button"
        className="button compact"
        disabled={settle.isPending}
        onClick={() => settle.mutate(chosen)}
      >
        {name}
      </button>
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

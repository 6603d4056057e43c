import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { useChange, useOperation } from "../api/use-operation.ts";
import { amount, count } from "../parts/format.ts";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Empty, Failure, Loaded } from "../parts/states.tsx";
import { setParams, useParams, useProject } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";
import { useViewer } from "../shell/viewer.ts";
import { ConflictStep } from "./conflict-step.tsx";

const PAGE = 20;
/** Each page of an audit reads every message again, so it has few of them. */
const AUDIT_PAGE = 200;

export function Conflicts(): ReactNode {
  const [{ role }, { project, ...params }, offset] = [useViewer(), useParams(), useOffset()];
  const audit = Boolean(params.audit);
  const limit = audit ? AUDIT_PAGE : PAGE;
  const list = useOperation("conflict_list", { project, audit, limit, offset }, { costly: audit });
  return (
    <>
      <div className="toolbar">
        <p className="muted grow">
          {audit
            ? "Among recorded facts, and those that imported messages would add."
            : "Among recorded facts. Imported messages have none until an audit has read them."}
        </p>
        <button
          type="button"
          className="button"
          onClick={() => setParams({ audit: audit ? null : 1, offset: null })}
        >
          {audit ? "Only recorded facts" : "Audit every message"}
        </button>
      </div>
      <Loaded
        from={list}
        wait={audit ? "Reading every message. One project is quicker than all." : undefined}
      >
        {({ plan, ...counts }) =>
          counts.total === 0 ? (
            <Empty
              Icon={Scale}
              title="No conflicts"
              text={`Compared ${count(counts.facts, "fact")}, and nothing is left to resolve.`}
            />
          ) : (
            <>
              <PlanBar counts={counts} audit={audit} />
              <ul className="rows">
                {plan.map((step) => (
                  <ConflictStep
                    key={`${step.memory_ids} ${step.predicate}`}
                    step={step}
                    maySettle={role === "maintainer" && !audit}
                  />
                ))}
              </ul>
              <OffsetPager size={limit} total={counts.total} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

interface PlanBarProps {
  counts: Omit<OutputOf<"conflict_list">, "plan">;
  audit: boolean;
}

function PlanBar({ counts: { total, needs_review, facts, plan_hash }, audit }: PlanBarProps): ReactNode {
  const [{ role }, project] = [useViewer(), useProject()];
  const apply = useChange(async () => {
    const { plan, warnings } = await call("conflict_apply", { project, audit, plan_hash });
    notify("The plan was applied", `It had ${count(plan.length, "step")}. Nothing was deleted.`, warnings);
    setParams({ audit: null, offset: null }, { replace: true });
  });
  const applicable = audit || total > needs_review;
  return (
    <>
      <div className="standing">
        <p className="grow">
          {count(total, "conflict")} among {count(facts, "fact")}
          {needs_review > 0 && `, ${amount(needs_review)} for a maintainer to decide`}.
          {applicable && (
            <span className="muted"> Applying marks what is outdated, and deletes nothing.</span>
          )}
        </p>
        {applicable && role !== "reader" && (
          <button
            type="button"
            className="button primary"
            disabled={apply.isPending}
            onClick={() => apply.mutate()}
          >
            Apply the plan
          </button>
        )}
      </div>
      {apply.error && <Failure error={apply.error} />}
    </>
  );
}

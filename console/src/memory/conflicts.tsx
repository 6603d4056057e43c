import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { useChange, useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { count, label } from "../parts/format.ts";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Empty, Failure, Loaded } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { useProject } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";
import { useViewer } from "../shell/viewer.ts";
import { RecordLink } from "./links.tsx";

const PAGE = 15;

type Step = OutputOf<"conflict_resolve">["plan"][number];

export function Conflicts(): ReactNode {
  const [{ role }, project, offset] = [useViewer(), useProject(), useOffset()];
  const audit = useOperation("conflict_resolve", { project, scope: "audit" }, { costly: true });
  const apply = useChange(async () => {
    const { plan, warnings } = await call("conflict_resolve", { project, scope: "audit", dry_run: false });
    notify("The plan was applied", `It had ${count(plan.length, "step")}. Nothing was deleted.`, warnings);
  });

  return (
    <Loaded
      from={audit}
      wait="Comparing everything that was stated. One project is quicker than all of them."
    >
      {({ plan, facts }) =>
        plan.length === 0 ? (
          <Empty
            Icon={Scale}
            title="No conflicts"
            text={`Compared ${count(facts, "fact")}, and nothing is left to resolve.`}
          />
        ) : (
          <>
            <div className="standing">
              <p className="grow">
                {count(plan.length, "step")} from comparing {count(facts, "fact")}. Applying marks what is
                outdated, and deletes nothing.
              </p>
              {role !== "reader" && (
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
            <ul className="rows">
              {plan.slice(offset, offset + PAGE).map((step) => (
                <PlanStep key={`${step.memory_ids} ${step.predicate}`} step={step} />
              ))}
            </ul>
            <OffsetPager size={PAGE} total={plan.length} />
          </>
        )
      }
    </Loaded>
  );
}

function PlanStep({
  step: { entity, predicate, kind, action, reason, needs_review, memory_ids },
}: {
  step: Step;
}): ReactNode {
  return (
    <li>
      <div className="row wrap">
        <span className="title grow">
          {entity} · {predicate}
        </span>
        {needs_review && <Badge tone="warn">Needs a decision</Badge>}
        {kind && <Badge>{label(kind)}</Badge>}
        <Badge tone="accent">{label(action.toLowerCase())}</Badge>
      </div>
      <p className="muted">{reason}</p>
      {memory_ids.map((id) => (
        <Statement key={id} id={id} contested={needs_review} />
      ))}
    </li>
  );
}

/** A step names each side twice, as a fact and as its source. The fact is shown, and leads to the source. */
function Statement({ id, contested }: { id: string; contested: boolean }): ReactNode {
  const { role } = useViewer();
  const { data: memory, error } = useOperation("memory_get", { id, project: useProject() });
  const settle = useChange(async () =>
    notify("Settled", (await call("conflict_settle", { id })).plan[0]?.reason),
  );
  if (error) return <Failure error={error} />;
  if (memory?.kind !== "fact") return null;
  return (
    <>
      <div className="row small statement">
        <span className="muted fixed">
          <Time at={memory.observation_date} />
        </span>
        <RecordLink id={id} className="quiet-link grow">
          <Prose text={memory.text} />
        </RecordLink>
        {contested && role === "maintainer" && (
          <button
            type="button"
            className="button compact"
            disabled={settle.isPending}
            onClick={() => settle.mutate()}
          >
            This one is right
          </button>
        )}
      </div>
      {settle.error && <Failure error={settle.error} />}
    </>
  );
}

import { History, X } from "lucide-react";
import type { ReactNode } from "react";
import { STANDINGS } from "../../../src/core/records/precedent.ts";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Filter, useChoice } from "../parts/filter.tsx";
import { SearchBox } from "../parts/form.tsx";
import { amount, count } from "../parts/format.ts";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { setParams, useParams } from "../shell/address.tsx";
import { PrecedentCard } from "./precedent-card.tsx";
import { Toggle } from "./toggle.tsx";

const PAGE = 20;
const SHOWN = ["not_ended", "unexplained", "fixed_or_not"] as const;
const ENDINGS = { not_ended: "open", unexplained: "unexplained", fixed_or_not: undefined } as const;
const OF_FIXES = STANDINGS.filter((standing) => standing !== "unexplained");

export function PrecedentList({ project }: { project: string | undefined }): ReactNode {
  const { q, key, id } = useParams();
  const [standing, offset] = [useChoice("standing", OF_FIXES), useOffset()];
  const show = useChoice("show", SHOWN);
  const ending = id ? undefined : show ? ENDINGS[show] : "fixed";
  const filter = { query: q?.trim() || undefined, key, id, standing };
  const list = useOperation(
    "precedent_list",
    { ...filter, ending, project, offset, limit: PAGE },
    { keep: true },
  );
  const isFiltered = Object.values(filter).some(Boolean) || show !== undefined;
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search errors and fixes" />
        {(key ?? id) && (
          <button
            type="button"
            className="button"
            onClick={() => setParams({ key: null, id: null, offset: null })}
          >
            {id ? "One precedent" : "One error"} <X aria-label="Show all" />
          </button>
        )}
        <Filter name="show" any="Fixed" options={SHOWN} />
        <Filter name="standing" any="Any standing" options={OF_FIXES} />
      </div>
      <Loaded from={list}>
        {(data) => (
          <>
            <Standing list={data} project={project} />
            {data.precedents.map((precedent) => (
              <PrecedentCard key={precedent.id} precedent={precedent} project={project} />
            ))}
            {data.total === 0 && (
              <Empty
                Icon={History}
                title={isFiltered ? "No precedent matches" : "No precedents yet"}
                text={
                  isFiltered
                    ? "Try Not ended, or Unexplained for errors that went away with no recorded cause."
                    : "`hardwon learn` finds them in past sessions, and hooks add each new session's."
                }
              />
            )}
            <OffsetPager size={PAGE} total={data.total} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Standing({
  list,
  project,
}: {
  list: OutputOf<"precedent_list">;
  project: string | undefined;
}): ReactNode {
  const { enabled, outcomes } = list;
  const score = ({ helped, failed }: typeof outcomes.shown, whose: string): string | false =>
    helped + failed > 0 &&
    `${whose}, the next try worked in ${amount(helped)} of ${count(helped + failed, "case")}.`;
  return (
    <div className="standing">
      <p className="grow">
        <strong>
          {enabled ? "Precedents are on for this project." : "Precedents are off: agents get none of these."}
        </strong>{" "}
        <span className="muted">
          {score(outcomes.shown, "Where one was shown")} {score(outcomes.held_out, "In the holdout")}
        </span>
      </p>
      <Toggle
        on={enabled}
        off={{ verb: "Turn off", done: "Turned off" }}
        back={{ verb: "Turn on", done: "Turned on" }}
        set={(on) => call("precedent_enable", { project, off: !on })}
      />
    </div>
  );
}

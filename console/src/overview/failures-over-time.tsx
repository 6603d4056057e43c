import type { ReactNode } from "react";
import type { Overview } from "../../../src/core/records/overview.ts";
import { costOf } from "../../../src/core/records/overview-wording.ts";
import { type Column, Columns } from "../charts/columns.tsx";
import { Legend } from "../charts/plot.tsx";
import { amount, count, date } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";

const PERIOD_NAMES: Partial<Record<number, string>> = { 1: "day", 7: "week" };

export function FailuresOverTime({ overview }: { overview: Overview }): ReactNode {
  const { periods, period_days } = overview;
  if (overview.failed_calls === 0 || periods.length < 2) return null;
  const columns = periods.map(
    ({ from, sessions, failed_calls, repeated_calls }): Column => ({
      label: date(`${from}T00:00:00.000Z`),
      note: `${count(failed_calls, "failed call")} in ${count(sessions, "session")}, ${amount(repeated_calls)} repeated`,
      parts: [
        { tone: "accent", value: repeated_calls },
        { tone: "plain", value: failed_calls - repeated_calls },
      ],
    }),
  );
  return (
    <Panel
      title={`Failed calls, ${period_days in PERIOD_NAMES ? `each ${PERIOD_NAMES[period_days]}` : `every ${period_days} days`}`}
      aside={<Legend of={{ "Met in an earlier session": "accent", New: "plain" }} />}
    >
      <Columns summary={costOf(overview)} columns={columns} />
    </Panel>
  );
}

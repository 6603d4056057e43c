import type { ReactNode } from "react";
import type { Overview } from "../../../src/core/records/overview.ts";
import { Bar } from "../charts/bar.tsx";
import { amount, count } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";

export function HelpGiven({ overview }: { overview: Overview }): ReactNode {
  const { project, precedents, lessons, briefings, know_how } = overview;
  return (
    <div className="thirds">
      <Panel title="Precedents" aside="After a failure">
        <Funnel Offered={precedents.offered} Retried={precedents.retried} Worked={precedents.worked} />
      </Panel>
      <Panel title="Lessons" aside="Where they bore on the work">
        <Funnel Offered={lessons.offered} Followed={lessons.followed} Worked={lessons.worked} />
      </Panel>
      <Panel title="Briefings" aside="At a session's start">
        <p className="muted">
          {briefings === 0 ? "None has" : count(briefings, "has", "have")} been given. The next draws on{" "}
          <Link to="/precedents/know-how" params={{ project }} className="link underlined">
            {count(know_how.length, "working command")}
          </Link>
          .
        </p>
      </Panel>
    </div>
  );
}

function Funnel(stages: { Offered: number; Worked: number } & Record<string, number>): ReactNode {
  if (stages.Offered === 0) {
    return (
      <p className="muted">
        <Prose text="None has reached an agent yet. `hardwon init` connects one." />
      </p>
    );
  }
  return (
    <div className="bars small">
      {Object.entries(stages).map(([name, total]) => (
        <Bar
          key={name}
          name={name}
          tone={name === "Worked" ? "good" : "plain"}
          share={total / stages.Offered}
          figure={amount(total)}
        />
      ))}
    </div>
  );
}

import { type ReactNode, useState } from "react";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { amount, count, percent } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { ReasonDialog } from "../parts/reason-dialog.tsx";
import { notify } from "../shell/notices.tsx";
import { useViewer } from "../shell/viewer.ts";

type Learner = OutputOf<"health_report">["learners"][number];

export function Learners({ learners }: { learners: readonly Learner[] }): ReactNode {
  const { role, projects } = useViewer();
  const [chosen, choose] = useState<string>();
  const mayRollBack = role === "maintainer" && projects === null;
  if (learners.length === 0) return null;

  async function rollBack(version: string, reason: string): Promise<void> {
    const { rolled_back, dropped, facts } = await call("learner_rollback", { version, reason });
    notify(
      `Rolled back ${version}`,
      `${count(rolled_back, "lesson")} in use and ${count(dropped, "waiting draft")} went${facts > 0 ? `, with ${count(facts, "fact")}` : ""}.`,
    );
  }

  return (
    <Panel title="Learners" aside="How each one's lessons have fared">
      <table className="flush">
        <thead>
          <tr>
            <th className="lead">Learner</th>
            <th className="number wide-only">Drafted</th>
            <th className="number wide-only">Waiting</th>
            <th className="number wide-only">Released</th>
            <th className="number">In use</th>
            <th className="number">Worked</th>
            <th className="number wide-only">Facts</th>
            {mayRollBack && <td />}
          </tr>
        </thead>
        <tbody>
          {learners.map(
            ({ version, drafted, waiting, in_use, uses, released, rejected, success_rate, facts }) => (
              <tr key={version}>
                <td className="lead mono">{version}</td>
                <td className="number wide-only">{amount(drafted)}</td>
                <td className="number wide-only">{amount(waiting)}</td>
                <td className="number wide-only">
                  {released + rejected === 0 ? "–" : `${amount(released)} of ${amount(released + rejected)}`}
                </td>
                <td className="number">{amount(in_use)}</td>
                <td className="number">
                  {success_rate === null ? "–" : `${percent(success_rate)} of ${amount(uses)}`}
                </td>
                <td className="number wide-only">{amount(facts)}</td>
                {mayRollBack && (
                  <td>
                    <button
                      type="button"
                      className="button compact danger"
                      aria-label={`Roll back ${version}`}
                      disabled={in_use + waiting + facts === 0}
                      onClick={() => choose(version)}
                    >
                      Roll back
                    </button>
                  </td>
                )}
              </tr>
            ),
          )}
        </tbody>
      </table>
      {chosen && (
        <ReasonDialog
          title="Roll back a learner"
          subject={chosen}
          text="In every project, its lessons stop reaching agents, and its drafts and facts are withdrawn. A lesson can be restored on its own page."
          verb="Roll back"
          danger
          take={(reason) => rollBack(chosen, reason)}
          onClose={() => choose(undefined)}
        />
      )}
    </Panel>
  );
}

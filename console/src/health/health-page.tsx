import type { ReactNode } from "react";
import type { OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Legend } from "../charts/plot.tsx";
import { RateLines } from "../charts/rate-lines.tsx";
import { describeDecay } from "../lessons/decay.ts";
import { amount, count, date, percent } from "../parts/format.ts";
import { Page, Panel, Stat } from "../parts/page.tsx";
import { Caution, Loaded } from "../parts/states.tsx";
import { useProject } from "../shell/address.tsx";
import { useViewer } from "../shell/viewer.ts";
import { Findings } from "./findings.tsx";
import { Learners } from "./learners.tsx";
import { ModelSpend } from "./model-spend.tsx";
import { RepeatFailures } from "./repeat-failures.tsx";

type Report = OutputOf<"health_report">;

export function HealthPage(): ReactNode {
  const report = useOperation("health_report", { project: useProject() }, { costly: true });
  const { projects } = useViewer();
  return (
    <Page title="Health" lead="Whether the lessons still help, and which ones need attention.">
      <Loaded from={report}>{(data) => <HealthReport report={data} />}</Loaded>
      <RepeatFailures />
      {projects === null && <ModelSpend />}
    </Page>
  );
}

function HealthReport({ report }: { report: Report }): ReactNode {
  const { dogma, degrading, over_abstraction, stale, queue } = report;
  const rate = (share: number): string => (dogma.problems === 0 ? "–" : percent(share));
  const troubled = new Set([...degrading, ...over_abstraction, ...stale].map(({ id }) => id));
  return (
    <>
      {dogma.flagged && <Caution text={dogma.next_step} />}
      <div className="stats">
        <Stat
          name="Reuse"
          value={rate(dogma.reuse_rate)}
          note={`of ${count(dogma.problems, "problem")} used a lesson`}
        />
        <Stat name="Exploration" value={rate(dogma.exploration_rate)} note="of solved problems used none" />
        <Stat name="Need attention" value={amount(troubled.size)} note="decaying, over-abstract or stale" />
        <Stat
          name="Waiting for review"
          value={amount(queue.pending)}
          note={queue.oldest ? `the oldest since ${date(queue.oldest)}` : "the queue is empty"}
        />
      </div>
      <ReuseOverTime dogma={dogma} />
      <div className="thirds">
        <Findings
          title="Decaying"
          none="No lesson's success rate has fallen."
          findings={degrading}
          describe={describeDecay}
        />
        <Findings
          title="Over-abstract"
          none="Every lesson covers the cases that it came from."
          findings={over_abstraction}
          describe={({ covered, total }) =>
            `It fires on ${covered} of the ${count(total, "case")} that it came from. Edit it to fit, or split it.`
          }
        />
        <Findings
          title="Stale"
          none="No released lesson is in doubt."
          findings={stale}
          describe={({ reason }) => `${reason} Say that it still holds, edit it or roll it back.`}
        />
      </div>
      <Learners learners={report.learners} />
    </>
  );
}

function ReuseOverTime({ dogma }: Pick<Report, "dogma">): ReactNode {
  const { periods, earlier, later } = dogma;
  const [first, last] = [periods[0], periods.at(-1)];
  const title = "Reuse against exploration";
  if (!first || !last || first === last) {
    return (
      <Panel title={title}>
        <p className="muted">Too few problems have been reported to show a trend.</p>
      </Panel>
    );
  }
  const summary = `From the earlier half to the later, reuse went from ${percent(earlier.reuse_rate)} to ${percent(later.reuse_rate)}, and exploration from ${percent(earlier.exploration_rate)} to ${percent(later.exploration_rate)}.`;
  const points = (rate: "reuse_rate" | "exploration_rate"): { x: number; rate: number; label: string }[] =>
    periods.map((period, index) => ({
      x: index / (periods.length - 1),
      rate: period[rate],
      label: date(period.from),
    }));
  return (
    <Panel title={title} aside={<Legend of={{ Reuse: "accent", Exploration: "warn" }} />}>
      <RateLines
        summary={summary}
        from={date(first.from)}
        to={date(last.from)}
        lines={[
          { name: "Exploration", tone: "warn", points: points("exploration_rate") },
          { name: "Reuse", tone: "accent", points: points("reuse_rate") },
        ]}
      />
      <p className="muted small">
        {summary} {!dogma.flagged && dogma.next_step}
      </p>
    </Panel>
  );
}

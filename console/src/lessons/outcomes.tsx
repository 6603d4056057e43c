import { type ReactNode, useMemo } from "react";
import type { Exposure } from "../api/types.ts";
import { Bar } from "../charts/bar.tsx";
import { Columns } from "../charts/columns.tsx";
import { Legend } from "../charts/plot.tsx";
import { type RateLine, RateLines } from "../charts/rate-lines.tsx";
import type { Tone } from "../parts/badge.tsx";
import { amount, count, date, dateAndTime, percent } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { setParams, useParams } from "../shell/address.tsx";
import {
  asFollowed,
  byFact,
  byPeriod,
  DAY,
  hasEnded,
  successRate,
  type Tally,
  tally,
} from "./tally-outcomes.ts";

const PERIODS = 60;
const MOST_VALUES = 8;
const NOTABLY_WORSE = 0.25;

/** How a version has fared. `partial` says that older sessions were left out. */
export function Outcomes({
  exposures,
  partial,
}: {
  exposures: readonly Exposure[];
  partial: boolean;
}): ReactNode {
  const uses = exposures.filter(({ arm }) => arm === "shown" || arm === "unoffered").map(asFollowed);
  if (exposures.length === 0) {
    return (
      <Panel title="Outcomes">
        <p className="muted">
          No session has met this version yet. Its outcomes are plotted here once one has.
        </p>
      </Panel>
    );
  }
  return (
    <>
      {uses.length > 0 && <OverTime uses={uses} partial={partial} />}
      <AgainstHoldout trial={exposures.filter((each) => each.randomised && hasEnded(each))} />
      <ByEnvironment uses={uses.filter(hasEnded)} />
    </>
  );
}

function OverTime({ uses, partial }: { uses: readonly Exposure[]; partial: boolean }): ReactNode {
  const summary = `${partial ? "The latest " : ""}${count(uses.length, "session")}: ${inWords(tally(uses))}.`;
  const { length, periods } = byPeriod(uses, PERIODS);
  const columns = periods.map((period) => ({
    label: (length < DAY ? dateAndTime : date)(period.from),
    note: inWords(period),
    parts: [
      { tone: "good" as const, value: period.succeeded },
      { tone: "bad" as const, value: period.deviated },
      { tone: "plain" as const, value: period.undecided },
    ],
  }));
  return (
    <Panel
      title="Outcomes over time"
      aside={<Legend of={{ Succeeded: "good", Deviated: "bad", "No verdict": "plain" }} />}
    >
      <Columns summary={summary} columns={columns} />
      <p className="muted small">{summary}</p>
    </Panel>
  );
}

function AgainstHoldout({ trial }: { trial: readonly Exposure[] }): ReactNode {
  const [first, last] = [trial[0], trial.at(-1)];
  if (!first || !last) {
    return (
      <Panel title="Canary against holdout">
        <p className="muted">
          No result to compare. Under the team policy, a canary is kept from a share of sessions.
        </p>
      </Panel>
    );
  }
  const arms = [
    { name: "Canary", tone: "accent", arm: "shown" },
    { name: "Holdout", tone: "plain", arm: "held_out" },
  ] as const;
  return (
    <Panel title="Canary against holdout" aside={<Legend of={{ Canary: "accent", Holdout: "plain" }} />}>
      <RateLines
        summary="The running success rate of each arm"
        from={dateAndTime(first.at)}
        to={dateAndTime(last.at)}
        lines={arms.map((each) => ({ ...each, points: runningRate(trial, each.arm) }))}
      />
      <div className="bars">
        {arms.map(({ name, tone, arm }) => (
          <SuccessBar
            key={name}
            name={name}
            tone={tone}
            of={tally(trial.filter((each) => each.arm === arm))}
          />
        ))}
      </div>
      <p className="muted small">The share of each arm's tasks that had succeeded, as the trial went on.</p>
    </Panel>
  );
}

function ByEnvironment({ uses }: { uses: readonly Exposure[] }): ReactNode {
  const facts = useMemo(() => byFact(uses), [uses]);
  const chosen = useParams().fact;
  const fact = facts.find(({ key }) => key === chosen) ?? facts[0];
  if (!fact) return null;
  const usual = successRate(tally(uses));
  const picker = (
    <select
      aria-label="Fact"
      value={fact.key}
      onChange={({ target }) => setParams({ fact: target.value }, { replace: true })}
    >
      {facts.map(({ key }) => (
        <option key={key}>{key}</option>
      ))}
    </select>
  );
  return (
    <Panel title="Outcomes by environment" aside={picker}>
      <div className="bars">
        {fact.values.slice(0, MOST_VALUES).map((each) => (
          <SuccessBar
            key={each.value}
            name={each.value}
            tone={successRate(each) < usual - NOTABLY_WORSE ? "bad" : "good"}
            of={each}
          />
        ))}
      </div>
      {fact.values.length > MOST_VALUES && (
        <p className="muted small">{count(fact.values.length - MOST_VALUES, "rarer value")} left out.</p>
      )}
    </Panel>
  );
}

function SuccessBar({ name, tone, of }: { name: string; tone: Tone; of: Tally }): ReactNode {
  const [rate, ended] = [successRate(of), of.succeeded + of.deviated];
  return (
    <Bar
      name={name}
      tone={tone}
      share={rate}
      figure={ended === 0 ? "none yet" : `${percent(rate)} of ${amount(ended)}`}
    />
  );
}

function runningRate(trial: readonly Exposure[], arm: Exposure["arm"]): RateLine["points"] {
  const points: RateLine["points"] = [];
  let successes = 0;
  for (const [index, exposure] of trial.entries()) {
    if (exposure.arm !== arm) continue;
    if (exposure.outcome === "succeeded") successes++;
    points.push({
      x: index / (trial.length - 1 || 1),
      rate: successes / (points.length + 1),
      label: dateAndTime(exposure.at),
    });
  }
  return points;
}

function inWords({ succeeded, deviated, undecided }: Tally): string {
  return `${amount(succeeded)} succeeded, ${amount(deviated)} deviated, ${amount(undecided)} without a verdict`;
}

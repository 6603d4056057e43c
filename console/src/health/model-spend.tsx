import type { ReactNode } from "react";
import { useOperation } from "../api/use-operation.ts";
import { Columns } from "../charts/columns.tsx";
import { amount, count, date } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";

export function ModelSpend(): ReactNode {
  const spend = useOperation("model_spend", {});
  return (
    <Panel title="Model spend" aside="Tokens a day, in all projects">
      <Loaded from={spend}>
        {({ model, cap, days }) => {
          const total = (of: "tokens" | "calls"): number => days.reduce((sum, day) => sum + day[of], 0);
          const setUp = model
            ? `The model is ${model}, with ${cap === null ? "no cap" : `a cap of ${amount(cap)} tokens a day`}.`
            : "No model is configured here.";
          if (total("calls") === 0)
            return (
              <p className="muted">
                Nothing in the last {days.length} days. {setUp}
              </p>
            );
          const summary = `${count(total("tokens"), "token")} in ${count(total("calls"), "call")} over ${days.length} days.`;
          const columns = days.map(({ day, tokens, calls }) => ({
            // Noon without a zone keeps the day the same wherever it is read.
            label: date(`${day}T12:00`),
            note: `${count(tokens, "token")} in ${count(calls, "call")}`,
            parts: [{ tone: "accent" as const, value: tokens }],
          }));
          return (
            <>
              <Columns summary={summary} columns={columns} />
              <p className="muted small">
                {summary} {setUp}
              </p>
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

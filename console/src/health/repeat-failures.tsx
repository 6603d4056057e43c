import type { ReactNode } from "react";
import { useOperation } from "../api/use-operation.ts";
import { Bar } from "../charts/bar.tsx";
import { amount, count, date, projectName } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { Link, setParams, useParams } from "../shell/address.tsx";

const AT_FIRST = 8;
const AT_MOST = 500;

export function RepeatFailures(): ReactNode {
  const { project, effects: asked } = useParams();
  const limit = Math.min(Number(asked) || AT_FIRST, AT_MOST);
  const effects = useOperation("lesson_effects", { project, limit }, { keep: true });
  return (
    <Panel
      title="Repeat failures"
      aside="Sessions that hit each lesson's error, before its release and since"
    >
      <Loaded from={effects}>
        {({ lessons, total }) => {
          if (total === 0) return <p className="muted">No learned lesson is in use yet.</p>;
          const most = Math.max(1, ...lessons.flatMap((each) => [each.failures_before, each.failures_since]));
          return (
            <>
              <ul className="divided">
                {lessons.map(({ id, title, project, released_at, failures_before, failures_since }) => (
                  <li key={id + released_at} className="effect">
                    <div>
                      <Link to={`/lessons/${id}`} className="title clamp">
                        <Prose text={title} />
                      </Link>
                      <p className="muted small">
                        {project === null ? "Shared" : projectName(project)} · released {date(released_at)}
                      </p>
                    </div>
                    <div className="bars small">
                      <Bar
                        name="Before"
                        tone="plain"
                        share={failures_before / most}
                        figure={amount(failures_before)}
                      />
                      <Bar
                        name="Since"
                        tone="accent"
                        share={failures_since / most}
                        figure={amount(failures_since)}
                      />
                    </div>
                  </li>
                ))}
              </ul>
              {lessons.length < Math.min(total, AT_MOST) && (
                <button
                  type="button"
                  className="button"
                  onClick={() => setParams({ effects: limit * 3 }, { replace: true })}
                >
                  Show more of {count(total, "lesson")}
                </button>
              )}
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

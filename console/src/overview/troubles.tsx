import type { ReactNode } from "react";
import type { Trouble } from "../../../src/core/records/overview.ts";
import { ANSWER_NAMES, isAnswered, troubleName } from "../../../src/core/records/overview-wording.ts";
import { Spark } from "../charts/spark.tsx";
import { Badge, type Tone } from "../parts/badge.tsx";
import { count, label } from "../parts/format.ts";
import { Prose, Time } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";
import { useViewer } from "../shell/viewer.ts";

const ANSWERS: Record<Trouble["answer"], { tone: Tone; means: string }> = {
  lesson: { tone: "good", means: "A lesson in use answers it." },
  precedent: { tone: "good", means: "An agent is shown how it was ended before." },
  waiting: { tone: "accent", means: "A lesson for it waits for review." },
  held: { tone: "warn", means: "Its fix is not known to be harmless. Make it a lesson if it is." },
  off: { tone: "warn", means: "A fix is on record, and precedents are off for this project." },
  dead_end: { tone: "plain", means: "No session got past it. An agent is told what was tried." },
  none: { tone: "plain", means: "No fix on record carries over to the next time." },
};

interface TroublesProps {
  project: string | null;
  troubles: readonly Trouble[];
}

export function Troubles({ project, troubles }: TroublesProps): ReactNode {
  const { role } = useViewer();
  return (
    <ul className="divided">
      {troubles.map((trouble) => {
        const { key, answer, lesson, precedent, failed_calls, sessions, by_period, last_seen } = trouble;
        const name = <span className="mono clamp">{troubleName(trouble)}</span>;
        return (
          <li key={key} className="trouble">
            <div className="stack tight">
              {role === "maintainer" ? (
                <Link
                  to="/precedents"
                  params={{
                    project,
                    key,
                    show: isAnswered(trouble) ? null : "fixed_or_not",
                    unfiled: Number(project === null),
                  }}
                  className="quiet-link"
                >
                  {name}
                </Link>
              ) : (
                name
              )}
              <div className="marked small">
                <Badge tone={ANSWERS[answer].tone}>{label(ANSWER_NAMES[answer])}</Badge>
                {answer === "precedent" && precedent ? (
                  <span className="muted mono clip level">{gistOf(precedent.text)}</span>
                ) : lesson ? (
                  <Link to={`/lessons/${lesson.id}`} params={{ project }} className="muted quiet-link clamp">
                    <Prose text={lesson.title} />
                  </Link>
                ) : (
                  <span className="muted">{ANSWERS[answer].means}</span>
                )}
              </div>
            </div>
            <div className="recurrence muted small">
              <Spark values={by_period} />
              <span>
                last <Time at={last_seen} />
              </span>
            </div>
            <p className="cost">
              <strong>{count(failed_calls, "call")}</strong>
              <span className="muted small">{count(sessions, "session")}</span>
            </p>
          </li>
        );
      })}
    </ul>
  );
}

/** What a precedent did, in a line: the code that it wrote, or else the call that it ran. */
function gistOf(text: string): string {
  const written = text.match(/^\+.*/gm)?.map((line) => line.slice(1).trim());
  return written?.join(" ") ?? /^(?:Ran|Then this).*/m.exec(text)?.[0] ?? "";
}

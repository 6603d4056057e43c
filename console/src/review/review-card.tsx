import type { ReactNode } from "react";
import type { Card } from "../api/types.ts";
import { Advice, Checks, Conditions } from "../lessons/lesson-content.tsx";
import { LessonHeading } from "../lessons/lesson-heading.tsx";
import { Badge, type Tone } from "../parts/badge.tsx";
import { count, label } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";
import { Decision, type DecisionProps } from "./decision.tsx";
import { Diff, FailureAndFix, WouldFire } from "./evidence.tsx";

const MOST_SIMILAR = 20;
const RISK_TONES: Record<Card["risk"], Tone> = { low: "plain", medium: "warn", high: "bad" };

export function ReviewCard(props: DecisionProps): ReactNode {
  const { card } = props;
  const { lesson, risk, recurrence, diff } = card;
  return (
    <article className="review-card">
      <Decision {...props} />
      <div className="page stack">
        <LessonHeading lesson={lesson} flags={lesson.flags}>
          <Badge tone={RISK_TONES[risk]}>{label(risk)} risk</Badge>
          {recurrence > 1 && <Badge>Seen {count(recurrence, "time")}</Badge>}
        </LessonHeading>
        <div className="with-aside">
          <div className="stack">
            {diff !== null && <Diff diff={diff} />}
            <Advice lesson={lesson} />
            <FailureAndFix card={card} />
            <WouldFire card={card} />
          </div>
          <div className="stack review-aside">
            <Checks lesson={lesson} />
            <Conditions lesson={lesson} />
            <Similar card={card} />
          </div>
        </div>
      </div>
    </article>
  );
}

function Similar({ card: { similar } }: { card: Card }): ReactNode {
  if (similar.length === 0) return null;
  return (
    <Panel title="Similar candidates" aside={similar.length}>
      <ul className="choices small">
        {similar.slice(0, MOST_SIMILAR).map(({ id, version, title }) => (
          <li key={`${id} ${version}`}>
            <Link to={`/review/${id}`} params={{ version }}>
              <span className="clamp">
                <Prose text={title} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

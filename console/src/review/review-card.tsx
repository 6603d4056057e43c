import type { ReactNode } from "react";
import type { Card } from "../api/types.ts";
import { Advice, Checks, Conditions } from "../lessons/lesson-content.tsx";
import { LessonHeading } from "../lessons/lesson-heading.tsx";
import { Badge, type Tone } from "../parts/badge.tsx";
import { count, label } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { useOffset } from "../parts/pager.tsx";
import { Caution } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";
import { Decision, type DecisionProps } from "./decision.tsx";
import { Diff, FailureAndFix, Quotes, WouldFire } from "./evidence.tsx";

const MOST_SIMILAR = 20;
const RISK_TONES: Record<Card["risk"], Tone> = { low: "plain", medium: "warn", high: "bad" };

export function ReviewCard(props: DecisionProps): ReactNode {
  const { card } = props;
  const { lesson, risk, recurrence, diff, quotes, waits_because } = card;
  const harm = lesson.flags.some(({ code }) => code === "harm");
  const others = lesson.flags.filter(
    ({ code, message }) => !["harm", "out_of_date"].includes(code) && message !== waits_because,
  );
  return (
    <article className="review-card">
      <Decision {...props} />
      <div className="page stack">
        <LessonHeading lesson={lesson} flags={others}>
          <Badge tone={RISK_TONES[risk]}>{label(risk)} risk</Badge>
          {recurrence > 1 && <Badge>Seen {count(recurrence, "time")}</Badge>}
        </LessonHeading>
        {lesson.status === "candidate" &&
          (harm || lesson.flags.length > others.length ? (
            <Caution text={`Why it waits: ${harm ? "it may do harm. " : ""}${waits_because}`} />
          ) : (
            <p className="muted">
              <Prose text={`Why it waits: ${waits_because}`} />
            </p>
          ))}
        <div className="with-aside">
          <div className="stack">
            {diff !== null && <Diff diff={diff} from={card.diff_from} />}
            <Advice lesson={lesson} />
            {quotes.length > 0 && (
              <Panel title="What the model quoted" aside="Each quote was found in the record">
                <Quotes quotes={quotes} />
              </Panel>
            )}
            {(quotes.length === 0 || card.fix) && <FailureAndFix card={card} />}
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
  const offset = useOffset();
  if (similar.length === 0) return null;
  return (
    <Panel title="Similar candidates" aside={similar.length}>
      <ul className="choices small">
        {similar.slice(0, MOST_SIMILAR).map(({ id, version, title }) => (
          <li key={`${id} ${version}`}>
            <Link to={`/review/${id}`} params={{ version, offset }}>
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

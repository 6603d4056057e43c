import type { ReactNode } from "react";
import type { Card } from "../api/types.ts";
import { SessionLink } from "../memory/links.tsx";
import { Badge } from "../parts/badge.tsx";
import { amount, count, keyed } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Highlighted } from "../parts/text.tsx";

const CHANGES: Partial<Record<string, string>> = { "+": "good", "-": "bad" };

export function Diff({ diff }: { diff: string }): ReactNode {
  return (
    <Panel title="Changes from the last version">
      <pre className="diff">
        {keyed(diff.split("\n")).map(([key, line]) => (
          <span key={key} className={CHANGES[line.charAt(0)]}>
            {line}
          </span>
        ))}
      </pre>
    </Panel>
  );
}

export function FailureAndFix({ card: { lesson, failure, fix } }: { card: Card }): ReactNode {
  const quotes = [...new Set(lesson.sources.flatMap(({ quote }) => quote ?? []))];
  // A fact rests on something that was said, and the card carries that as its failure.
  const stated = lesson.kind === "fact";
  const moments = [
    { name: stated ? "Statement" : "Failure", tone: stated ? "plain" : "bad", moment: failure },
    { name: "Fix", tone: "good", moment: fix },
  ] as const;
  return (
    <Panel
      title="What really happened"
      aside={lesson.evidence.length > 0 && count(lesson.evidence.length, "session")}
    >
      {!failure && !fix && (
        <p className="muted">No recorded failure or fix backs it, so judge it on its wording.</p>
      )}
      {moments.map(
        ({ name, tone, moment }) =>
          moment && (
            <figure key={name} className="stack tight">
              <figcaption className="row">
                <Badge tone={tone}>{name}</Badge>
                <span className="small clip">
                  {moment.session_id && <SessionLink id={moment.session_id} />}
                </span>
              </figcaption>
              <pre>
                <Highlighted text={moment.text} quotes={quotes} />
              </pre>
            </figure>
          ),
      )}
    </Panel>
  );
}

export function WouldFire({ card: { would_fire } }: { card: Card }): ReactNode {
  const { count: fired, of, examples } = would_fire;
  return (
    <Panel title="Would have fired" aside={of > 0 && `${amount(fired)} of ${count(of, "case")}`}>
      {fired === 0 && (
        <p className="muted">
          {of === 0 ? "There is no recorded case to try it on." : "On none of the recorded cases."}
        </p>
      )}
      <ul className="divided small">
        {keyed(examples).map(([key, { session_id, text }]) => (
          <li key={key}>
            <p className="mono clamp" title={text}>
              {text}
            </p>
            <p className="clip">{session_id && <SessionLink id={session_id} />}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

import type { ReactNode } from "react";
import type { Card } from "../api/types.ts";
import { RecordLink, SessionLink } from "../memory/links.tsx";
import { Badge, type Tone } from "../parts/badge.tsx";
import { Folded } from "../parts/folded.tsx";
import { amount, count, keyed, label } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Highlighted } from "../parts/text.tsx";

const CHANGES: Partial<Record<string, string>> = { "+": "good", "-": "bad" };

export function Diff({ diff, from }: { diff: string; from: number | null }): ReactNode {
  return (
    <Panel title={`Changes from version ${from}`}>
      <Folded lines={diff.split("\n")} matters={(line) => line.charAt(0) in CHANGES}>
        {(line) => <span className={`change ${CHANGES[line.charAt(0)] ?? ""}`}>{line}</span>}
      </Folded>
    </Panel>
  );
}

export function FailureAndFix({ card: { lesson, failure, preparations, fix } }: { card: Card }): ReactNode {
  const session = failure?.session_id ?? fix?.session_id;
  const others = lesson.evidence.length - 1;
  // A fact or a rule rests on something that was said, and the card carries that as its failure.
  const stated = lesson.kind === "fact" || lesson.kind === "rule";
  return (
    <Panel
      title="What really happened"
      aside={
        session && (
          <>
            In <SessionLink id={session} />
            {others > 0 && `, and ${count(others, "other session")}`}
          </>
        )
      }
    >
      {!failure && !fix && (
        <p className="muted">No recorded failure or fix backs it, so judge it on its wording.</p>
      )}
      {failure && <Moment name={stated ? "Said" : "Failure"} tone={stated ? "plain" : "bad"} of={failure} />}
      {keyed(preparations).map(([key, step]) => (
        <Moment key={key} name="Fix" tone="good" of={step} />
      ))}
      {fix && <Moment name={preparations.length > 0 ? "Retry" : "Fix"} tone="good" of={fix} />}
    </Panel>
  );
}

/** What a model cited, each quote marked within the words around it. */
export function Quotes({ quotes }: Pick<Card, "quotes">): ReactNode {
  return keyed(quotes).map(([key, { memory_id, session_id, speaker, text, quotes: marked }]) => (
    <figure key={key} className="moment">
      <figcaption>
        <Badge>{label(speaker)}</Badge>
      </figcaption>
      <div className="grow">
        <pre>
          <Highlighted text={text} quotes={marked} />
        </pre>
        <p className="meta small">
          {session_id && (
            <span>
              <SessionLink id={session_id} />
            </span>
          )}
          <span>
            <RecordLink id={memory_id} quote={marked[0]}>
              In full
            </RecordLink>
          </span>
        </p>
      </div>
    </figure>
  ));
}

interface MomentProps {
  name: string;
  tone: Tone;
  of: NonNullable<Card["fix"]>;
}

/** A step's call, its quotes and how it ended. The rest of its output is folded away. */
function Moment({ name, tone, of: { text, quotes } }: MomentProps): ReactNode {
  const lines = text.trimEnd().split("\n");
  const quoted = quotes.flatMap((quote) => quote.split("\n")).filter((quote) => quote.trim() !== "");
  const marked = new Set(quoted.map((quote) => lines.findIndex((line) => line.includes(quote))));
  return (
    <figure className="moment">
      <figcaption>
        <Badge tone={tone}>{name}</Badge>
      </figcaption>
      <Folded
        lines={lines}
        matters={(_line, index) => index === 0 || marked.has(index) || index === lines.length - 1}
      >
        {(line) => <Highlighted text={line} quotes={quoted} />}
      </Folded>
    </figure>
  );
}

export function WouldFire({ card: { lesson, would_fire } }: { card: Card }): ReactNode {
  const { count: fired, of, examples } = would_fire;
  const texts = [...new Set(examples.map(({ text }) => text))];
  const sessionsOf = (text: string): string[] => [
    ...new Set(examples.flatMap((each) => (each.text === text ? (each.session_id ?? []) : []))),
  ];
  return (
    <Panel title="Would have fired" aside={of > 0 && `${amount(fired)} of ${count(of, "case")}`}>
      {fired === 0 && (
        <p className="muted">
          {of === 0 ? "There is no recorded case to try it on." : "On none of the recorded cases."}
        </p>
      )}
      <ul className="divided small">
        {texts.map((text) => (
          <li key={text}>
            <p className="mono">{text}</p>
            <p className="meta">
              {sessionsOf(text).map((id) => (
                // A session that only asked for lessons may have left nothing to read.
                <span key={id}>{lesson.evidence.includes(id) ? <SessionLink id={id} /> : id}</span>
              ))}
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

import type { ReactNode } from "react";
import type { Lesson } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { SessionLink } from "../memory/links.tsx";
import { Status } from "../parts/badge.tsx";
import { amount, count, label } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Caution, Loaded } from "../parts/states.tsx";
import { Time } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";

const MOST_SESSIONS = 8;
const MOST_EVENTS = 50;

export function Versions({ versions, shown }: { versions: readonly Lesson[]; shown: Lesson }): ReactNode {
  return (
    <Panel title="Versions">
      <ul className="choices">
        {versions.map(({ id, version, status, proposed_at }) => (
          <li key={version}>
            <Link
              to={`/lessons/${id}`}
              params={{ version }}
              className="row"
              aria-current={version === shown.version}
            >
              v{version}
              <span className="muted small grow">
                <Time at={proposed_at} />
              </span>
              <Status status={status} />
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Sessions({ lesson: { evidence } }: { lesson: Lesson }): ReactNode {
  if (evidence.length === 0) return null;
  return (
    <Panel title="Evidence" aside={count(evidence.length, "session")}>
      <ul className="stack tight small">
        {evidence.slice(0, MOST_SESSIONS).map((session) => (
          <li key={session} className="clip">
            <SessionLink id={session} />
          </li>
        ))}
        {evidence.length > MOST_SESSIONS && (
          <li className="muted">and {amount(evidence.length - MOST_SESSIONS)} more</li>
        )}
      </ul>
    </Panel>
  );
}

export function AuditTrail({ id }: { id: string }): ReactNode {
  const log = useOperation("audit_log", { id, limit: MOST_EVENTS });
  return (
    <Panel title="Audit trail" aside={log.data?.intact && "Chain intact"}>
      <Loaded from={log}>
        {({ events, intact, broken_at }) => (
          <>
            {!intact && <Caution text={`The log was altered at event ${broken_at}.`} />}
            <ol className="timeline">
              {events.toReversed().map(({ sequence, at, actor, action, payload }) => (
                <li key={sequence}>
                  {label(action.replace(/^lesson_/, ""))}
                  {typeof payload?.version === "number" && <span className="muted"> v{payload.version}</span>}
                  {typeof payload?.reason === "string" && <blockquote>{payload.reason}</blockquote>}
                  <p className="meta small">
                    <span>{actor}</span>
                    <Time at={at} exact />
                  </p>
                </li>
              ))}
            </ol>
            {events.length === MOST_EVENTS && (
              <p className="muted small">
                <code>hardwon audit {id}</code> has the earlier events.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

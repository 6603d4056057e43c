import type { ReactNode } from "react";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { label } from "../parts/format.ts";
import { Panel, Properties } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { Highlighted, Time } from "../parts/text.tsx";
import { Link, useParams } from "../shell/address.tsx";
import { FactHistory } from "./fact-timeline.tsx";
import { RecordLink, SessionLink } from "./links.tsx";

const MOST_LINKS = 20;

export function MemoryRecord({ id }: { id: string }): ReactNode {
  const { project, quote } = useParams();
  const record = useOperation("memory_get", { id, project });
  return (
    <Loaded from={record}>
      {(memory) => (
        <div className="with-aside">
          <div className="stack">
            <Panel title={label(memory.kind)} aside={memory.outdated && <Badge tone="warn">Outdated</Badge>}>
              <pre ref={revealQuote}>
                <Highlighted text={memory.text} quotes={quote ? [quote] : []} />
              </pre>
            </Panel>
            {memory.kind === "fact" && <FactHistory subject={{ id }} />}
          </div>
          <Panel title="Details">
            <Properties
              of={{
                Observed: (
                  <>
                    <Time at={memory.observation_date} exact />
                    {memory.observation_date_assumed && " (assumed)"}
                  </>
                ),
                Recorded: <Time at={memory.recorded_at} exact />,
                Origin: label(memory.origin),
                Speaker: memory.speaker ?? memory.role,
                Project: memory.project,
                User: memory.user_id,
                Session: memory.session_id && <SessionLink id={memory.session_id} />,
                Source: memory.source,
                "Drawn from": linksTo(memory.links.sources),
                "Source of": linksTo(memory.links.derived),
              }}
            />
          </Panel>
        </div>
      )}
    </Loaded>
  );
}

function linksTo(ids: readonly string[]): ReactNode {
  if (ids.length === 0) return null;
  return (
    <ul className="small">
      {ids.slice(0, MOST_LINKS).map((id) => (
        <li key={id} className="clip target">
          {id.startsWith("mem_") && <RecordLink id={id}>{id}</RecordLink>}
          {id.startsWith("les_") && (
            <Link to={`/lessons/${id}`} className="link">
              {id}
            </Link>
          )}
          {!/^(mem|les)_/.test(id) && id}
        </li>
      ))}
      {ids.length > MOST_LINKS && <li className="muted">and {ids.length - MOST_LINKS} more</li>}
    </ul>
  );
}

function revealQuote(text: HTMLElement | null): void {
  text?.querySelector("mark")?.scrollIntoView({ block: "center" });
}

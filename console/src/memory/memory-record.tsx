import type { ReactNode } from "react";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { amount, label } from "../parts/format.ts";
import { Panel, Properties } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { Highlighted, Prose, Time } from "../parts/text.tsx";
import { Link, useParams, useProject } from "../shell/address.tsx";
import { FactHistory } from "./fact-timeline.tsx";
import { RecordLink, SessionLink } from "./links.tsx";

const MOST_LINKS = 20;
const LONGEST_SHOWN = 300;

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
              {memory.outdated_parts && <p className="meta">Outdated: {memory.outdated_parts.join(" ")}</p>}
            </Panel>
            {memory.kind === "fact" && <FactHistory subject={{ id }} />}
            <Related title="Drawn from" ids={memory.links.sources} />
            <Related title="Source of" ids={memory.links.derived} />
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
              }}
            />
          </Panel>
        </div>
      )}
    </Loaded>
  );
}

function Related({ title, ids }: { title: string; ids: readonly string[] }): ReactNode {
  if (ids.length === 0) return null;
  return (
    <Panel title={title} aside={ids.length > MOST_LINKS && `${MOST_LINKS} of ${amount(ids.length)}`}>
      <ul className="divided">
        {ids.slice(0, MOST_LINKS).map((id) => (
          <li key={id}>
            <Reference id={id} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** A memory or a lesson by its words. Anything else, and anything that can't be read, goes by its id. */
function Reference({ id }: { id: string }): ReactNode {
  const input = { id, project: useProject() };
  const memory = useOperation("memory_get", input, { enabled: id.startsWith("mem_") }).data;
  const lesson = useOperation("lesson_get", input, { enabled: id.startsWith("les_") }).data;
  if (memory) {
    return (
      <RecordLink id={id} className="quiet-link clamp">
        <Badge>{label(memory.kind)}</Badge> {memory.text.slice(0, LONGEST_SHOWN)}
      </RecordLink>
    );
  }
  if (!lesson) return <span className="muted mono">{id}</span>;
  return (
    <Link to={`/lessons/${id}`} className="quiet-link clamp">
      <Badge tone="accent">Lesson</Badge> <Prose text={lesson.title} />
    </Link>
  );
}

function revealQuote(text: HTMLElement | null): void {
  text?.querySelector("mark")?.scrollIntoView({ block: "center" });
}

import type { ReactNode } from "react";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { SearchBox } from "../parts/form.tsx";
import { projectName } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Loaded } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { Link, useParams, useProject } from "../shell/address.tsx";
import { RecordLink } from "./links.tsx";
import { Latest } from "./memory-search.tsx";

const MOST_ENTRIES = 200;

export function FactTimeline(): ReactNode {
  const { project, entity = "" } = useParams();
  return (
    <>
      <div className="toolbar">
        <SearchBox name="entity" label="Follow a thing over time, such as api or api.port" />
      </div>
      {entity.trim() ? (
        <FactHistory subject={{ entity }} />
      ) : (
        <Latest filter={{ project, kinds: ["fact"] }} />
      )}
    </>
  );
}

export function FactHistory({ subject }: { subject: { id: string } | { entity: string } }): ReactNode {
  const facts = useOperation("fact_history", { ...subject, project: useProject() }, { keep: true });
  const cut = (facts.data?.history.length ?? 0) > MOST_ENTRIES;
  return (
    <Panel title="Timeline" aside={cut ? `The newest ${MOST_ENTRIES}` : "Newest first"}>
      <Loaded from={facts}>
        {({ history }) =>
          history.length === 0 ? (
            <p className="muted">Nothing has been stated about it.</p>
          ) : (
            <ol className="timeline">
              {history
                .slice(-MOST_ENTRIES)
                .toReversed()
                .map((fact) => (
                  <li key={fact.id}>
                    <p className="row wrap">
                      <span className={fact.outdated ? "muted" : "title"}>
                        <Prose text={fact.text} />
                      </span>
                      <Currency {...fact} />
                    </p>
                    <p className="meta small">
                      <Time at={fact.observation_date} />
                      {fact.project && <span>{projectName(fact.project)}</span>}
                      <span>Stated by a {fact.stated_by}</span>
                      <span>
                        <RecordLink id={fact.source_id} quote={fact.value}>
                          Source
                        </RecordLink>
                      </span>
                    </p>
                  </li>
                ))}
            </ol>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Currency({ outdated, disputed }: { outdated: boolean; disputed: boolean }): ReactNode {
  if (outdated) return <Badge>Outdated</Badge>;
  if (!disputed) return <Badge tone="good">Current</Badge>;
  return (
    <Link
      to="/memory/conflicts"
      title="Another statement contradicts it, and nobody has decided between them"
    >
      <Badge tone="warn">Disputed</Badge>
    </Link>
  );
}

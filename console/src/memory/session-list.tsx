import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { count, projectName, sessionName } from "../parts/format.ts";
import { CursorPager } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { Link, useParams } from "../shell/address.tsx";

const PAGE = 30;

export function SessionList(): ReactNode {
  const { project, cursor } = useParams();
  const page = useOperation("session_list", { project, cursor, limit: PAGE }, { keep: true });
  return (
    <Loaded from={page}>
      {({ sessions, next_cursor }) =>
        sessions.length === 0 ? (
          <Empty
            Icon={MessagesSquare}
            title="No sessions yet"
            text="`hardwon learn` imports them from your agents' transcripts."
          />
        ) : (
          <>
            <ul className="rows">
              {sessions.map(
                ({
                  session_id,
                  project,
                  user_id,
                  goal,
                  opening,
                  memories,
                  ended_at,
                  open_items,
                  summary_state,
                }) => (
                  <li key={JSON.stringify([session_id, project, user_id])}>
                    <div className="row">
                      <Link
                        to="/memory/sessions/one"
                        params={{ id: session_id, in: project, user: user_id }}
                        className="cover clip grow"
                      >
                        <Prose text={goal ?? (opening || session_id)} />
                      </Link>
                      {open_items > 0 && <Badge tone="warn">{open_items} open</Badge>}
                    </div>
                    <p className="meta small">
                      <span title={session_id}>{sessionName(session_id)}</span>
                      {project && <span>{projectName(project)}</span>}
                      <span>{count(memories, "memory", "memories")}</span>
                      <Time at={ended_at} />
                      {summary_state !== "none" && (
                        <span>{summary_state === "current" ? "Summarised" : "Its summary is behind"}</span>
                      )}
                    </p>
                  </li>
                ),
              )}
            </ul>
            <CursorPager next={next_cursor} />
          </>
        )
      }
    </Loaded>
  );
}

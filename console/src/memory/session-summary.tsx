import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { useChange, useOperation } from "../api/use-operation.ts";
import { keyed, label } from "../parts/format.ts";
import { Panel, Properties } from "../parts/page.tsx";
import { Caution, Failure, Loaded } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { useParams } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";
import { useViewer } from "../shell/viewer.ts";
import { Anchors } from "./links.tsx";
import { SessionSteps } from "./session-steps.tsx";

export function SessionSummary(): ReactNode {
  const { id: session_id = "", user: user_id, ...params } = useParams();
  const { role } = useViewer();
  const session = { session_id, user_id, project: params.in ?? params.project };
  const summary = useOperation("summary_get", session);
  const summarise = useChange(async () => {
    const { version, warnings } = await call("session_summarize", {
      ...session,
      rebuild: summary.data?.needs_rebuild,
    });
    notify("Summarised", `The summary is at version ${version}.`, warnings);
  });

  return (
    <>
      <div className="row">
        <h2 className="grow">{session_id}</h2>
        {role !== "reader" && (
          <button
            type="button"
            className="button"
            disabled={summarise.isPending}
            onClick={() => summarise.mutate()}
          >
            {summary.data ? "Update the summary" : "Summarise"}
          </button>
        )}
      </div>
      {summarise.error && <Failure error={summarise.error} />}
      <Panel title="Summary" aside={summary.data && `Version ${summary.data.version}, unreviewed`}>
        {summary.error?.code === "not_found" ? (
          <p className="muted">It has none yet.</p>
        ) : (
          <Loaded from={summary}>{(data) => <Factors {...data} />}</Loaded>
        )}
      </Panel>
      <SessionSteps session={session} />
    </>
  );
}

function Factors({ summary, needs_rebuild, behind }: OutputOf<"summary_get">): ReactNode {
  const factors = Object.entries(summary).filter(([, items]) => items.length > 0);
  const lists = factors.map(([factor, items]) => [
    label(factor),
    <ul key={factor} className="stack tight">
      {keyed(items).map(([key, { text, anchors }]) => (
        <li key={key}>
          <Prose text={text} /> <Anchors anchors={anchors} />
        </li>
      ))}
    </ul>,
  ]);
  return (
    <>
      {needs_rebuild && (
        <Caution text="Some of its sources were retracted or erased. Update it to read the session again." />
      )}
      {behind && <Caution text="This summary is behind: the session went on after it was written." />}
      {lists.length === 0 ? (
        <p className="muted">Nothing in the session was worth noting.</p>
      ) : (
        <Properties of={Object.fromEntries(lists)} />
      )}
    </>
  );
}

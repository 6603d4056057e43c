import { GitCommitHorizontal, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { Form, SearchBox } from "../parts/form.tsx";
import { count, keyed, projectName } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Caution, Empty, Loaded } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { setParams, useParams } from "../shell/address.tsx";
import { useViewer } from "../shell/viewer.ts";

const MOST_CHANGES = 100;

export function CodeHistory(): ReactNode {
  const { project, file = "", cwd } = useParams();
  const { local } = useViewer();
  const asked = file.trim() !== "";
  const history = useOperation(
    "code_archaeology",
    { project, file, cwd, limit: MOST_CHANGES },
    { enabled: asked, keep: true },
  );
  return (
    <>
      <div className="toolbar">
        <SearchBox name="file" label="A file's path, such as src/cart.ts" />
        {local && (
          <Form className="row" onSubmit={setParams}>
            <input
              name="cwd"
              aria-label="Repository folder"
              placeholder="Repository folder"
              defaultValue={cwd}
            />
            <button type="submit" className="button">
              Read git too
            </button>
          </Form>
        )}
      </div>
      {asked ? (
        <Loaded from={history}>
          {(data) => (
            <>
              {cwd && !data.read_git && !history.isPlaceholderData && (
                <Caution text={`\`${cwd}\` is in no git repository, so only recorded changes are shown.`} />
              )}
              {new Set(data.chain.flatMap((change) => change.project ?? [])).size > 1 && (
                <Caution text="Several projects have a file of this name, and their constraints are listed together. Choose a project to see its own." />
              )}
              <Changes {...data} />
            </>
          )}
        </Loaded>
      ) : (
        <Empty
          Icon={GitCommitHorizontal}
          title="Why is this file as it is?"
          text={`Name a file to see its changes${cwd ? `, with its commits in \`${cwd}\`` : ""}, the constraints on it and the approaches that were rejected.`}
        />
      )}
    </>
  );
}

function Changes({ chain, omitted, constraints, rejected }: OutputOf<"code_archaeology">): ReactNode {
  if (chain.length === 0)
    return (
      <Empty
        Icon={SearchX}
        title="No change to it is known"
        text="Give the path from the repository's root."
      />
    );
  return (
    <div className="with-aside">
      <Panel
        title="Changes"
        aside={omitted > 0 ? `${count(omitted, "older change")} left out` : "Newest first"}
      >
        <ol className="timeline">
          {chain.map(
            ({ id, intent, observation_date, commit, symbols, source, reverts, reverted_by, project }) => (
              <li key={id}>
                <p>
                  <Prose text={intent} /> {reverted_by && <Badge tone="bad">Reverted</Badge>}{" "}
                  {reverts && <Badge tone="warn">A revert</Badge>}
                </p>
                <p className="meta small">
                  <Time at={observation_date} />
                  {project && <span>{projectName(project)}</span>}
                  <span>{source === "git" ? "From a commit message" : "Recorded"}</span>
                  {commit && <span className="mono">{commit.slice(0, 8)}</span>}
                  {symbols.length > 0 && <span className="mono">{symbols.join(", ")}</span>}
                </p>
              </li>
            ),
          )}
        </ol>
      </Panel>
      <div className="stack">
        <Notes title="Constraints" notes={constraints} />
        <Notes
          title="Rejected approaches"
          notes={rejected.map(({ approach, reason }) => `${approach}: ${reason}`)}
        />
      </div>
    </div>
  );
}

function Notes({ title, notes }: { title: string; notes: readonly string[] }): ReactNode {
  return (
    <Panel title={title}>
      {notes.length === 0 && <p className="muted">None recorded.</p>}
      <ul className="divided">
        {keyed(notes).map(([key, note]) => (
          <li key={key}>
            <Prose text={note} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

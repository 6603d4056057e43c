import { type ReactNode, useRef } from "react";
import { useOperation } from "../api/use-operation.ts";
import { readFacts, writeFacts } from "../parts/environment-text.ts";
import { Field } from "../parts/form.tsx";
import { dateAndTime, keyed, projectName } from "../parts/format.ts";
import { Page } from "../parts/page.tsx";
import { Caution } from "../parts/states.tsx";
import { setParams, useProject } from "../shell/address.tsx";
import { useProjectNames, useViewer } from "../shell/viewer.ts";
import { Answer } from "./answer.tsx";
import { MOMENTS, type Trial, useTrial } from "./use-trial.ts";

const TEXT_FIELDS: Partial<Record<Trial["moment"], { label: string; placeholder: string }>> = {
  after_call: { label: "Error", placeholder: "Paste what the call printed" },
  prompt: { label: "Prompt", placeholder: "What the person asks for" },
  lookup: { label: "Error or task", placeholder: "What the agent gives playbook_recall" },
};

export function TryPage(): ReactNode {
  const { typed, settled, change } = useTrial();
  const [{ projects }, chosen] = [useViewer(), useProject()];
  const project = chosen ?? projects?.[0];
  const editor = useRef<HTMLTextAreaElement>(null);
  const { unread } = readFacts(settled.facts);
  const textField = TEXT_FIELDS[typed.moment];

  function supply(key: string): void {
    change({ facts: `${typed.facts.trimEnd()}\n${key} = `.trimStart() });
    editor.current?.focus();
  }

  // Only an agent that looks a lesson up can answer a condition in prose.
  const answer = (prose: string, holds: boolean): void =>
    change({ moment: "lookup", confirm: { ...typed.confirm, [prose]: holds } });

  return (
    <Page
      title="Try it"
      lead="See what an agent would be told, word for word, and what holds the rest back. Nothing is recorded."
    >
      <div className="with-form">
        <div className="panel stack">
          <div className="pair">
            <Field label="When">
              <select
                value={typed.moment}
                onChange={({ target }) => change({ moment: target.value as Trial["moment"] })}
              >
                {Object.entries(MOMENTS).map(([moment, name]) => (
                  <option key={moment} value={moment}>
                    {name}
                  </option>
                ))}
              </select>
            </Field>
            <PlacePicker project={project} />
          </div>
          {typed.moment.endsWith("_call") && (
            <Field label="Command">
              <input
                className="mono"
                spellCheck={false}
                placeholder="npm test"
                value={typed.command}
                onChange={({ target }) => change({ command: target.value })}
              />
            </Field>
          )}
          {textField && (
            <Field label={textField.label}>
              <textarea
                className="mono tall"
                spellCheck={false}
                placeholder={textField.placeholder}
                value={typed.text}
                onChange={({ target }) => change({ text: target.value })}
              />
            </Field>
          )}
          <Field
            label="Environment"
            hint="One fact a line, over the project's last known facts. null means absent."
          >
            <textarea
              ref={editor}
              className="mono tall"
              spellCheck={false}
              placeholder={"os = linux\ndep.react = 18.3.1"}
              value={typed.facts}
              onChange={({ target }) => change({ facts: target.value })}
            />
          </Field>
          {unread.length > 0 && (
            <Caution text={`Left out, since it isn't \`key = value\`: ${unread.join("; ")}`} />
          )}
          <RecentRequests project={project} replay={change} />
        </div>
        <div className="stack" aria-live="polite">
          <Answer trial={settled} project={project} answers={{ confirm: typed.confirm, supply, answer }} />
        </div>
      </div>
    </Page>
  );
}

function PlacePicker({ project }: { project: string | undefined }): ReactNode {
  const { projects } = useViewer();
  const names = new Set([...useProjectNames(), ...(project ? [project] : [])]);
  return (
    <Field label="Happens in">
      <select value={project ?? ""} onChange={({ target }) => setParams({ project: target.value })}>
        {projects === null && <option value="">No project</option>}
        {[...names].map((name) => (
          <option key={name} value={name}>
            {projectName(name)}
          </option>
        ))}
      </select>
    </Field>
  );
}

function RecentRequests({
  project,
  replay,
}: {
  project: string | undefined;
  replay(changes: Partial<Trial>): void;
}): ReactNode {
  const requests = useOperation("request_list", { project }).data?.requests ?? [];
  if (requests.length === 0) return null;

  function choose(index: string): void {
    const request = requests[Number(index)];
    if (!request) return;
    const { project: itsProject, ...facts } = request.environment;
    const isCall = request.kind === "call";
    const asked = isCall ? { command: request.query } : { text: request.query, command: "" };
    replay({
      ...asked,
      moment: isCall ? "before_call" : "after_call",
      facts: writeFacts(facts),
      confirm: {},
    });
    if (project === undefined && typeof itsProject === "string") setParams({ project: itsProject });
  }

  return (
    <Field label="Or replay a recent request">
      <select value="" onChange={({ target }) => choose(target.value)}>
        <option value="">Choose one…</option>
        {keyed(requests).map(([index, { at, query }]) => (
          <option key={index} value={index}>
            {dateAndTime(at)}: {query.slice(0, 60)}
          </option>
        ))}
      </select>
    </Field>
  );
}

import { FlaskConical } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useOperation } from "../api/use-operation.ts";
import { readFacts, writeFacts } from "../parts/environment-text.ts";
import { Field } from "../parts/form.tsx";
import { count, dateAndTime, keyed } from "../parts/format.ts";
import { Page } from "../parts/page.tsx";
import { Caution, Empty, Loaded } from "../parts/states.tsx";
import { useDraft } from "../parts/use-draft.ts";
import { setParams, useParams } from "../shell/address.tsx";
import { useProjectNames } from "../shell/viewer.ts";
import { Verdicts } from "./verdicts.tsx";

export function TryPage(): ReactNode {
  const { project, q: query = "", env = "", holds, fails } = useParams();
  const [[typed, type], [facts, typeFacts]] = [useDraft("q"), useDraft("env")];
  const confirm = { ...answered(holds, true), ...answered(fails, false) };
  const editor = useRef<HTMLTextAreaElement>(null);
  const { environment, unread } = readFacts(env);
  const asked = query.trim() !== "";
  const preview = useOperation(
    "playbook_preview",
    { query, project, environment, confirm },
    { enabled: asked, keep: true },
  );
  const used = asked ? preview.data?.environment : undefined;

  function supply(key: string): void {
    typeFacts(`${facts.trimEnd()}\n${key} = `.trimStart());
    editor.current?.focus();
  }

  function answer(prose: string, verdict: boolean): void {
    const answers = Object.entries({ ...confirm, [prose]: verdict });
    const saying = (wanted: boolean): string =>
      answers.flatMap(([condition, said]) => (said === wanted ? condition : [])).join("\n");
    setParams({ holds: saying(true), fails: saying(false) }, { replace: true });
  }

  return (
    <Page
      title="Try it"
      lead="See what an agent would be offered, and which clause blocks the rest. Nothing is recorded."
    >
      <div className="with-form">
        <div className="panel stack">
          <Field label="Error or task">
            <textarea
              className="mono tall"
              placeholder="Paste an error, or describe a task"
              value={typed}
              onChange={({ target }) => type(target.value)}
            />
          </Field>
          <PlacePicker />
          <Field
            label="Environment"
            hint="One fact a line, over the project's last known facts. null means absent."
          >
            <textarea
              ref={editor}
              className="mono tall"
              spellCheck={false}
              placeholder={"os = linux\ndep.react = 18.3.1"}
              value={facts}
              onChange={({ target }) => typeFacts(target.value)}
            />
          </Field>
          {unread.length > 0 && (
            <Caution text={`Left out, since it isn't \`key = value\`: ${unread.join("; ")}`} />
          )}
          {used && Object.keys(used).length > 0 && (
            <details>
              <summary>It went by {count(Object.keys(used).length, "fact")}</summary>
              <pre>{writeFacts(used)}</pre>
            </details>
          )}
          <RecentRequests />
        </div>
        <div className="stack" aria-live="polite">
          {asked ? (
            <Loaded from={preview}>
              {(data) => <Verdicts preview={data} answers={{ confirm, supply, answer }} />}
            </Loaded>
          ) : (
            <Empty
              Icon={FlaskConical}
              title="Start with an error"
              text="Related lessons appear as you type, each with the conditions that let it through or hold it back."
            />
          )}
        </div>
      </div>
    </Page>
  );
}

/** The address keeps the answers to conditions in prose as two lists, with one condition a line. */
function answered(conditions: string | undefined, verdict: boolean): Record<string, boolean> {
  return Object.fromEntries(conditions?.split("\n").map((condition) => [condition, verdict]) ?? []);
}

function PlacePicker(): ReactNode {
  const { project = "" } = useParams();
  return (
    <Field label="Happens in">
      <select value={project} onChange={({ target }) => setParams({ project: target.value })}>
        <option value="">No project (shared lessons only)</option>
        {useProjectNames().map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </Field>
  );
}

function RecentRequests(): ReactNode {
  const requests = useOperation("request_list", { project: useParams().project }).data?.requests ?? [];
  if (requests.length === 0) return null;

  function replay(index: string): void {
    const request = requests[Number(index)];
    if (!request) return;
    const { project, ...facts } = request.environment;
    setParams({
      q: request.query,
      env: writeFacts(facts),
      project: typeof project === "string" ? project : null,
    });
  }

  return (
    <Field label="Or replay a recent request">
      <select value="" onChange={({ target }) => replay(target.value)}>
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

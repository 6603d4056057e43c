import { Check, CircleCheck, CircleDashed, CircleHelp, CircleX, X } from "lucide-react";
import type { ReactNode } from "react";
import { parseCondition } from "../../../src/conditions/parse.ts";
import { lessonView } from "../../../src/core/records/lesson-view.ts";
import type { Lesson } from "../api/types.ts";
import { count, factText, keyed, label } from "../parts/format.ts";
import { Panel, Properties } from "../parts/page.tsx";
import { Prose } from "../parts/text.tsx";
import { useViewer } from "../shell/viewer.ts";

const FINDINGS_SHOWN = 2;
const VERDICTS = {
  passed: <CircleCheck className="good" />,
  failed: <CircleX className="bad" />,
  insufficient: <CircleDashed className="warn" />,
};

export function Advice({ lesson }: { lesson: Lesson }): ReactNode {
  const { symptom, cause, instead, steps, strategy, body } = lessonView(lesson);
  const withheld =
    useViewer().role !== "maintainer" && lesson.status !== "canary" && lesson.status !== "active";
  if (!withheld && !(symptom || cause || steps.length > 0 || strategy || body)) return null;
  const verbatim = lesson.kind === "patch" || lesson.kind === "skill";
  return (
    <Panel title="What it says">
      <Properties
        of={{
          Symptom: symptom && <Prose text={symptom} />,
          Cause: cause && <Prose text={cause} />,
          [instead ? "Instead" : "Steps"]: steps.length > 0 ? <Steps steps={steps} /> : null,
          Strategy: strategy && <code>{strategy}</code>,
          Text: body && (verbatim ? <pre>{body}</pre> : <Prose text={body} />),
        }}
      />
      {withheld && (
        <p className="muted">Only a maintainer can read the advice of a lesson that isn't released.</p>
      )}
    </Panel>
  );
}

function Steps({ steps }: { steps: readonly string[] }): ReactNode {
  return (
    <ol className="steps">
      {keyed(steps).map(([key, step]) => (
        <li key={key}>
          <Prose text={step} />
        </li>
      ))}
    </ol>
  );
}

export function Conditions({ lesson: { preconditions } }: { lesson: Lesson }): ReactNode {
  const { must = [], must_not = [], typical_env = {} } = preconditions ?? {};
  const typical =
    typeof typical_env === "string"
      ? typical_env
      : Object.entries(typical_env)
          .map(([key, value]) => `${key}: ${factText(value)}`)
          .join(" · ");
  return (
    <Panel title="Conditions">
      {!preconditions && <p className="muted">It has none.</p>}
      <Properties
        of={{
          "Only if": must.length > 0 && <Clauses clauses={must} icon={<Check className="good" />} />,
          "Not if": must_not.length > 0 && <Clauses clauses={must_not} icon={<X className="bad" />} />,
          Typically: typical && <span className="muted">{typical}</span>,
        }}
      />
    </Panel>
  );
}

function Clauses({ clauses, icon }: { clauses: readonly string[]; icon: ReactNode }): ReactNode {
  return (
    <ul className="row wrap">
      {keyed(clauses).map(([key, clause]) =>
        parseCondition(clause).kind === "prose" ? (
          <li key={key} className="clause unchecked">
            <CircleHelp className="warn" />
            <span>
              {clause} <span className="muted">(not checked by code: an agent must confirm it)</span>
            </span>
          </li>
        ) : (
          <li key={key} className="clause">
            {icon}
            {clause}
          </li>
        ),
      )}
    </ul>
  );
}

export function Checks({ lesson }: { lesson: Lesson }): ReactNode {
  return (
    <Panel title="Checks">
      <ul className="stack tight">
        {Object.entries(lesson.checks).map(([name, { verdict, findings }]) => (
          <li key={name} className="marked">
            {VERDICTS[verdict]}
            <div className="grow">
              <p className="row">
                <span className="grow">{label(name)}</span>
                <span className="muted">{verdict}</span>
              </p>
              <CheckFindings findings={findings.slice(0, FINDINGS_SHOWN)} />
              {findings.length > FINDINGS_SHOWN && (
                <details>
                  <summary className="small">
                    {count(findings.length - FINDINGS_SHOWN, "more finding")}
                  </summary>
                  <CheckFindings findings={findings.slice(FINDINGS_SHOWN)} />
                </details>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function CheckFindings({ findings }: { findings: Lesson["flags"] }): ReactNode {
  return keyed(findings).map(([key, { message, quote }]) => (
    <div key={key} className="finding muted small">
      <Prose text={message} />
      {quote && <blockquote className="mono">{quote}</blockquote>}
    </div>
  ));
}

import { CircleCheck, CircleHelp, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { OutputOf } from "../api/types.ts";
import { Status } from "../parts/badge.tsx";
import { keyed, label } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Caution } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";

type Preview = OutputOf<"playbook_preview">;
type Match = Preview["blocked"][number] & Partial<Preview["applicable"][number]>;

/** How the person can settle a clause that is unknown. */
export interface Answers {
  confirm: Record<string, boolean>;
  answer(prose: string, holds: boolean): void;
  supply(key: string): void;
}

interface VerdictsProps {
  preview: Preview;
  /** The ids of what the agent gets. */
  given: readonly string[];
  answers: Answers;
}

export function Verdicts({ preview, given, answers }: VerdictsProps): ReactNode {
  const lists = {
    "Lessons given": preview.applicable.filter(({ id }) => given.includes(id)),
    "Related, and not given at this moment": preview.applicable.filter(({ id }) => !given.includes(id)),
    Blocked: preview.blocked,
    "Waiting for review": preview.pending,
  };
  const shown = Object.entries(lists).filter(([, matches]) => matches.length > 0);
  return shown.map(([title, matches]) => (
    <Panel key={title} title={title} aside={matches.length}>
      <ul className="divided">
        {matches.map((match) => (
          <Verdict key={match.id} match={match} answers={answers} />
        ))}
      </ul>
    </Panel>
  ));
}

function Verdict({ match, answers }: { match: Match; answers: Answers }): ReactNode {
  const { id, version, title, status, clauses, cautions = [], differences = [] } = match;
  return (
    <li className="stack tight">
      <div className="marked">
        <Link to={`/lessons/${id}`} params={{ version }} className="title grow">
          <Prose text={title} />
        </Link>
        <Status status={status} />
      </div>
      {keyed(clauses).map(([key, clause]) => (
        <Clause key={key} clause={clause} answers={answers} />
      ))}
      {cautions.map((caution) => (
        <Caution key={caution} text={caution} />
      ))}
      {differences.length > 0 && <Caution text={`It applies, but ${differences.join("; ")}.`} />}
    </li>
  );
}

function Clause({ clause, answers }: { clause: Match["clauses"][number]; answers: Answers }): ReactNode {
  const { key, condition, reason, explanation } = clause;
  const blocking = reason === "unknown" ? <CircleHelp className="warn" /> : <CircleX className="bad" />;
  return (
    <div className="marked small">
      {reason ? blocking : <CircleCheck className="good" />}
      <span className={reason ? "grow" : "grow muted"}>
        {label(explanation.charAt(0)) + explanation.slice(1)}
      </span>
      {key !== null && reason === "unknown" && (
        <button
          type="button"
          className="button compact"
          aria-label={`Supply ${key}`}
          onClick={() => answers.supply(key)}
        >
          Supply
        </button>
      )}
      {key === null &&
        [true, false].map((holds) => (
          <button
            key={`${holds}`}
            type="button"
            className="button compact"
            aria-pressed={answers.confirm[condition] === holds}
            onClick={() => answers.answer(condition, holds)}
          >
            {holds ? "True" : "False"}
          </button>
        ))}
    </div>
  );
}

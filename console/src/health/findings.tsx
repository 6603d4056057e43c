import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { amount } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";

const AT_A_TIME = 5;

interface FindingsProps<Finding> {
  title: string;
  /** What to say when there are none. */
  none: string;
  findings: readonly Finding[];
  describe(finding: Finding): string;
}

export function Findings<Finding extends { id: string; version: number; title: string }>({
  title,
  none,
  findings,
  describe,
}: FindingsProps<Finding>): ReactNode {
  const [shown, setShown] = useState(AT_A_TIME);
  return (
    <Panel title={title} aside={findings.length > 0 && amount(findings.length)}>
      {findings.length === 0 && (
        <p className="marked muted">
          <CircleCheck className="good" /> {none}
        </p>
      )}
      <ul className="divided">
        {findings.slice(0, shown).map((finding) => (
          <li key={`${finding.id} ${finding.version}`}>
            <Link to={`/lessons/${finding.id}`} params={{ version: finding.version }} className="title clamp">
              <Prose text={finding.title} />
            </Link>
            <p className="muted small">
              <Prose text={describe(finding)} />
            </p>
          </li>
        ))}
      </ul>
      {findings.length > shown && (
        <button type="button" className="button" onClick={() => setShown(shown * 2)}>
          Show more
        </button>
      )}
    </Panel>
  );
}

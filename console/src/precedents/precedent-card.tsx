import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import type { OutputOf } from "../api/types.ts";
import { RecordLink } from "../memory/links.tsx";
import { Badge, type Tone } from "../parts/badge.tsx";
import { amount, count, keyed, label } from "../parts/format.ts";
import { Caution } from "../parts/states.tsx";
import { Time } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";
import { MakeLesson } from "./make-lesson.tsx";
import { Toggle } from "./toggle.tsx";

type Precedent = OutputOf<"precedent_list">["precedents"][number];

const STANDINGS: Record<Precedent["standing"], { tone: Tone; why?: string }> = {
  offered: { tone: "good" },
  withdrawn: { tone: "plain" },
  held: { tone: "warn" },
  overruled: { tone: "bad", why: "A lesson drawn from it was rejected, demoted or rolled back." },
  unhelpful: { tone: "bad", why: "The next try failed in two more sessions than it helped." },
  unexplained: { tone: "plain" },
};
const CHANGES: Partial<Record<string, string>> = { "+": "good", "-": "bad" };

export function PrecedentCard({
  precedent,
  project,
}: {
  precedent: Precedent;
  project: string | undefined;
}): ReactNode {
  const { id, standing, ending, held, at, session_id, user_id, must, shown, helped, failed } = precedent;
  const why = held ?? STANDINGS[standing].why;
  const isUnended = ending === "open" && standing === "offered";
  return (
    <article className="panel" aria-label={precedent.error}>
      <header>
        <div className="row wrap small">
          {isUnended ? (
            <Badge>Not ended</Badge>
          ) : (
            <Badge tone={STANDINGS[standing].tone}>{label(standing)}</Badge>
          )}
          <p className="meta">
            <Link
              to="/memory/sessions/one"
              params={{ id: session_id, in: project, user: user_id, around: precedent.memory_id }}
              className="link"
            >
              Session of <Time at={at} />
            </Link>
            {user_id !== null && <span>only for {user_id}</span>}
            {shown > 0 && <span>shown to {count(shown, "session")}</span>}
            {helped + failed > 0 && (
              <span>
                helped {amount(helped)} of {amount(helped + failed)}
              </span>
            )}
          </p>
        </div>
        {ending !== "unexplained" && (
          <div className="row">
            <MakeLesson propose={() => call("precedent_propose", { id, project })} project={project} />
            <Toggle
              on={standing !== "withdrawn"}
              off={{ verb: "Withdraw", done: "Withdrawn, with other sessions' copies of this fix" }}
              back={{ verb: "Restore", done: "No longer withdrawn" }}
              set={(on) => call("precedent_withdraw", { id, project, off: on })}
            />
          </div>
        )}
      </header>
      {why && <Caution text={why} />}
      <div className="halves">
        <section className="stack tight">
          <h2 className="caption">
            <RecordLink id={precedent.memory_id} className="quiet-link">
              Failure
            </RecordLink>
          </h2>
          <pre className="lines">
            <span>{precedent.call}</span>
            <span className="said bad">{precedent.error}</span>
          </pre>
        </section>
        <Remedy precedent={precedent} />
      </div>
      {must.length > 0 && <p className="muted small">Only while {must.join(", and ")}</p>}
    </article>
  );
}

function Remedy({ precedent: { ending, deeds, detour, proof } }: { precedent: Precedent }): ReactNode {
  return (
    <section className="stack tight">
      <h2 className="caption">{ending === "open" ? "Tried in vain" : "What ended it"}</h2>
      {keyed(deeds).map(([key, deed]) =>
        deed.did === "call" ? (
          <pre key={key}>{deed.call}</pre>
        ) : (
          <pre key={key} className="lines">
            <span className="muted">{deed.file}</span>
            {keyed(deed.hunk.split("\n")).map(([place, line]) => (
              <span key={place}>
                <span className={`change ${CHANGES[line.charAt(0)] ?? ""}`}>{line}</span>
              </span>
            ))}
          </pre>
        ),
      )}
      {deeds.length === 0 && !proof?.changed && <p className="muted">Nothing that is on record.</p>}
      {detour && (
        <p className="muted small">
          The session went on with <code>{detour}</code>.
        </p>
      )}
      {proof?.changed && <pre>{proof.call}</pre>}
      {proof && (
        <p className="muted small">
          {proof.changed ? (
            "This changed call"
          ) : (
            <>
              Then <code>{proof.call}</code>
            </>
          )}{" "}
          {proof.passed ? "passed" : "got past that error"}.
        </p>
      )}
    </section>
  );
}

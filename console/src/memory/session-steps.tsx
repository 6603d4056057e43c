import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { InputOf, OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { useChoice } from "../parts/filter.tsx";
import { amount, dateAndTime, keyed, timeOfDay } from "../parts/format.ts";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { Link, setParams, useParams } from "../shell/address.tsx";
import { RecordLink } from "./links.tsx";

type Entry = OutputOf<"session_timeline">["entries"][number];
type Told = Extract<Entry, { type: "told" }>;
type Session = Pick<InputOf<"session_timeline">, "session_id" | "project" | "user_id">;

const PAGE = 50;
const VIEWS = ["told", "failed"] as const;

const OCCASIONS: Record<Told["occasion"], string> = {
  briefing: "Briefed",
  prompt: "Told for this prompt",
  caution: "Cautioned before a call",
  denial: "Denied a call",
  failure: "Told after this failure",
  repeat: "Told that a call keeps failing",
  edit: "Told before an edit",
};

/** A session in order, with what its agent was told between the steps. */
export function SessionSteps({ session }: { session: Session }): ReactNode {
  const { around } = useParams();
  const [only, offset] = [useChoice("only", VIEWS), useOffset()];
  const input = { ...session, only, offset, around, limit: PAGE };
  const timeline = useOperation("session_timeline", input, { keep: true });
  return (
    <Loaded from={timeline}>
      {({ entries, total, counts, offset }) => (
        <>
          <div className="toolbar">
            <h2 className="grow">
              Step by step
              {entries[0] && (
                <span className="muted">
                  {" "}
                  from <Time at={entries[0].at} />
                </span>
              )}
            </h2>
            <select
              aria-label="Steps to show"
              value={only ?? ""}
              onChange={({ target }) => setParams({ only: target.value, offset: null, around: null })}
            >
              <option value="">Everything</option>
              <option value="told">What it was told ({amount(counts.told)})</option>
              <option value="failed">Failures ({amount(counts.failed)})</option>
            </select>
          </div>
          {total === 0 ? (
            <Empty
              Icon={MessagesSquare}
              title={only === "told" ? "This agent was told nothing" : "Nothing here"}
              text="A session that ran before its agent was connected has only its own steps."
            />
          ) : (
            <ol className="rows">
              {entries.map((entry) =>
                entry.type === "told" ? (
                  <Advice key={entry.id} told={entry} project={session.project} />
                ) : (
                  <Step key={entry.id} step={entry} isSought={entry.id === around} />
                ),
              )}
            </ol>
          )}
          <OffsetPager size={PAGE} total={total} offset={offset} />
        </>
      )}
    </Loaded>
  );
}

function Step({ step, isSought }: { step: Exclude<Entry, Told>; isSought: boolean }): ReactNode {
  const { id, at, text, result, by, failed } = step;
  return (
    <li className="step" aria-current={isSought ? "step" : undefined} ref={isSought ? reveal : undefined}>
      <div>
        <Badge tone={failed ? "bad" : by === "person" ? "accent" : "plain"}>
          {failed ? "Failed" : { person: "Person", agent: "Agent", tool: "Call" }[by]}
        </Badge>
      </div>
      <div>
        <RecordLink id={id} className={`cover clamp ${by === "tool" ? "mono" : "longer"}`}>
          {by === "tool" ? text : <Prose text={text || "(empty)"} />}
        </RecordLink>
        {result && <p className={`mono ${failed ? "clamp said bad" : "clip muted"}`}>{result}</p>}
      </div>
      <time className="muted small wide-only" dateTime={at} title={dateAndTime(at)}>
        {timeOfDay(at)}
      </time>
    </li>
  );
}

function Advice({ told, project }: { told: Told; project: string | undefined }): ReactNode {
  const { occasion, query, items, omitted } = told;
  const words = items.flatMap(({ text }) => text ?? []).join("\n\n");
  return (
    <li className="told accent">
      <p className="row">
        <strong className="fixed">{OCCASIONS[occasion]}</strong>
        {query && <span className="muted mono clip">{query}</span>}
      </p>
      {keyed(items).map(([key, item]) => (
        <div key={key} className="stack tight">
          <p className="row wrap">
            <Source item={item} project={project} />
            <Result item={item} />
          </p>
          {item.text && occasion !== "briefing" && <pre>{item.text}</pre>}
        </div>
      ))}
      {occasion === "briefing" && words !== "" && (
        <details>
          <summary>In full</summary>
          <pre>{words}</pre>
        </details>
      )}
      {omitted > 0 && <p className="muted small">{amount(omitted)} more did not fit.</p>}
    </li>
  );
}

type Item = Told["items"][number];

function Source({ item, project }: { item: Item; project: string | undefined }): ReactNode {
  const { kind, id, version, title, sessions } = item;
  if (title === null) return <span className="muted">Something that has since been retracted or erased</span>;
  if (kind === "session") return title;
  const links: Partial<
    Record<Item["kind"], [name: string, to: string, params: Record<string, string | number | undefined>]>
  > = {
    lesson: [title, `/lessons/${id}`, { version }],
    precedent: ["A precedent", "/precedents", { id, project }],
    know_how: [title, "/precedents/know-how", { project }],
    recap: [title, "/memory/sessions/one", { id: sessions[0], in: project }],
  };
  const [name, to, params] = links[kind] ?? ["From memory", `/memory/records/${id}`, {}];
  return (
    <Link to={to} params={params} className="link">
      <Prose text={name} />
    </Link>
  );
}

function Result({ item: { followed, outcome } }: { item: Item }): ReactNode {
  if (followed === false) return <Badge>Not followed</Badge>;
  if (outcome === "succeeded")
    return <Badge tone="good">{followed ? "Followed, and worked" : "The next try worked"}</Badge>;
  if (outcome === "deviated")
    return <Badge tone="bad">{followed ? "Followed, and failed" : "The next try failed"}</Badge>;
  return outcome === "outage" && <Badge tone="warn">Met an outage</Badge>;
}

function reveal(step: HTMLElement | null): void {
  step?.scrollIntoView({ block: "center" });
}

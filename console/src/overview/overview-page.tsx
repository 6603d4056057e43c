import { LayoutDashboard } from "lucide-react";
import type { ReactNode } from "react";
import type { Overview } from "../../../src/core/records/overview.ts";
import { costOf, projectTitle } from "../../../src/core/records/overview-wording.ts";
import { useOperation } from "../api/use-operation.ts";
import { amount, count, percent, projectName } from "../parts/format.ts";
import { Page, Panel, Stat } from "../parts/page.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Link, setParams, useParams } from "../shell/address.tsx";
import { FailuresOverTime } from "./failures-over-time.tsx";
import { HelpGiven } from "./help-given.tsx";
import { Troubles } from "./troubles.tsx";

const AT_FIRST = 8;
const AT_MOST = 100;
const FOR_EACH_PROJECT = 3;

export function OverviewPage(): ReactNode {
  const { project, all } = useParams();
  const limit = all ? AT_MOST : AT_FIRST;
  const overview = useOperation("project_overview", { project, limit }, { costly: true, keep: Boolean(all) });
  return (
    <Page
      title="Overview"
      lead="What keeps going wrong, and what agents are told. Every figure is a count from the record."
    >
      <Loaded from={overview}>
        {({ projects }) => {
          const known = projects.filter(
            (each) => each.sessions + each.lessons.in_use + each.lessons.waiting > 0,
          );
          if (known.length > 1) return known.map((each) => <InBrief key={each.project} overview={each} />);
          return known[0] ? (
            <InFull overview={known[0]} canShowMore={!all} />
          ) : (
            <Empty
              Icon={LayoutDashboard}
              title="Nothing is on record yet"
              text="`hardwon learn` reads your agents' history, and `hardwon init` has each new session recorded."
            />
          );
        }}
      </Loaded>
    </Page>
  );
}

function InBrief({ overview }: { overview: Overview }): ReactNode {
  const { project, sessions, troubles } = overview;
  return (
    <section className="panel">
      <header>
        <h2>
          {project === null ? (
            projectTitle(project)
          ) : (
            <Link to="/" params={{ project }} className="link">
              {projectName(projectTitle(project))}
            </Link>
          )}
        </h2>
        <p className="muted small">
          {count(sessions, "session")}. {costOf(overview)}
        </p>
      </header>
      <Troubles project={project} troubles={troubles.slice(0, FOR_EACH_PROJECT)} />
    </section>
  );
}

function InFull({ overview, canShowMore }: { overview: Overview; canShowMore: boolean }): ReactNode {
  const { project, sessions, failed_calls, repeated_calls, recurring, troubles, unanswered } = overview;
  const { precedents, lessons } = overview;
  return (
    <>
      <div className="stats">
        <Stat name="Failed calls" value={amount(failed_calls)} note={`in ${count(sessions, "session")}`} />
        <Stat
          name="Repeats"
          value={amount(repeated_calls)}
          note={failed_calls > 0 && `${percent(repeated_calls / failed_calls)} of the failed calls`}
        />
        <Stat
          name="Fixes on record"
          value={amount(precedents.fixes)}
          note={precedents.enabled ? "offered as precedents" : "precedents are off here"}
        />
        <Stat
          name="Lessons in use"
          value={amount(lessons.in_use)}
          note={
            lessons.waiting > 0
              ? `and ${amount(lessons.waiting)} waiting for review`
              : "none waits for review"
          }
        />
      </div>
      <FailuresOverTime overview={overview} />
      <Panel
        title="What keeps going wrong"
        aside={recurring > 0 && `${count(recurring, "error")} met in several sessions`}
      >
        {recurring === 0 && <p className="muted">No error has come back in a second session.</p>}
        <Troubles project={project} troubles={troubles} />
        {canShowMore && recurring > troubles.length && (
          <button type="button" className="button" onClick={() => setParams({ all: 1 }, { replace: true })}>
            Show more
          </button>
        )}
      </Panel>
      {unanswered.length > 0 && (
        <Panel title="No answer yet" aside="An agent that meets these is given no fix">
          <Troubles project={project} troubles={unanswered} />
        </Panel>
      )}
      <HelpGiven overview={overview} />
    </>
  );
}

import { BookOpen, SearchX } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { Lesson, OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { STATUS_TONES, Status } from "../parts/badge.tsx";
import { Filter, useChoice } from "../parts/filter.tsx";
import { SearchBox } from "../parts/form.tsx";
import { amount, label, percent } from "../parts/format.ts";
import { Page } from "../parts/page.tsx";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { keep } from "../parts/use-kept.ts";
import { Link, useParams } from "../shell/address.tsx";

/** The list's last search, filters and page, for the way back from a lesson. */
export const LESSON_FILTERS = "lesson filters";

const PAGE = 50;
const NONE = <span className="muted">–</span>;
const STATUSES = Object.keys(STATUS_TONES) as Lesson["status"][];
const KINDS: Lesson["kind"][] = ["playbook", "taboo", "fact", "rule", "skill", "patch"];

export function LessonsPage(): ReactNode {
  const { project, q: query } = useParams();
  const filter = { query, status: useChoice("status", STATUSES), kind: useChoice("kind", KINDS) };
  const paging = { limit: PAGE, offset: useOffset(), newest_first: true };
  const list = useOperation("lesson_list", { project, ...filter, ...paging }, { keep: true });
  useEffect(() =>
    keep(LESSON_FILTERS, { q: query, status: filter.status, kind: filter.kind, offset: paging.offset }),
  );
  const nothing = Object.values(filter).some(Boolean) ? (
    <Empty Icon={SearchX} title="No lesson matches" text="Try fewer words, or clear a filter." />
  ) : (
    <Empty
      Icon={BookOpen}
      title="No lessons yet"
      text="Run `hardwon learn` to draw them from your agents' transcripts."
    />
  );

  return (
    <Page title="Lessons" lead="What has been learned, and where each lesson stands.">
      <div className="toolbar">
        <SearchBox label="Search lessons" />
        <Filter name="status" any="Any status" options={STATUSES} />
        <Filter name="kind" any="Any kind" options={KINDS} />
      </div>
      <Loaded from={list}>
        {({ lessons, total }) => (
          <>
            {total === 0 ? nothing : <LessonTable lessons={lessons} byStatus={filter.status !== undefined} />}
            <OffsetPager size={PAGE} total={total} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

interface LessonTableProps {
  lessons: OutputOf<"lesson_list">["lessons"];
  /** The versions in one status were asked for. Otherwise a row is the version that agents get, if there is one. */
  byStatus: boolean;
}

function LessonTable({ lessons, byStatus }: LessonTableProps): ReactNode {
  const rows = lessons.map(({ in_use, ...listed }) => {
    if (!in_use) return { ...listed, note: undefined };
    if (byStatus) return { ...listed, note: `agents get version ${in_use.version}` };
    const state =
      listed.status === "candidate" ? "waits for review" : `is ${label(listed.status).toLowerCase()}`;
    return { ...in_use, note: `version ${listed.version} ${state}` };
  });
  return (
    <table>
      <thead>
        <tr>
          <th className="lead">Lesson</th>
          <th>Status</th>
          <th className="wide-only">Kind</th>
          <th className="wide-only number">Evidence</th>
          <th className="wide-only number">Uses</th>
          <th className="wide-only number">Success</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, version, title, project, status, kind, evidence, uses, success_rate, note }) => (
          <tr key={`${id} ${version}`}>
            <td className="lead">
              <Link to={`/lessons/${id}`} params={{ version }} className="cover clamp">
                <Prose text={title} />
              </Link>
              <p className="muted small clip">
                {project ?? "Shared"}
                {version > 1 && ` · version ${version}`}
                {note && ` · ${note}`}
              </p>
            </td>
            <td>
              <Status status={status} />
            </td>
            <td className="wide-only muted">{label(kind)}</td>
            <td className="wide-only number">{evidence.length === 0 ? NONE : amount(evidence.length)}</td>
            <td className="wide-only number">{uses === 0 ? NONE : amount(uses)}</td>
            <td className="wide-only number">{success_rate === null ? NONE : percent(success_rate)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

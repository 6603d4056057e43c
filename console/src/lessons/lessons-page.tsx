import { BookOpen, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Lesson } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { STATUS_TONES, Status } from "../parts/badge.tsx";
import { Filter, useChoice } from "../parts/filter.tsx";
import { SearchBox } from "../parts/form.tsx";
import { amount, label, percent } from "../parts/format.ts";
import { Page } from "../parts/page.tsx";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { Link, useParams } from "../shell/address.tsx";

const PAGE = 50;
const NONE = <span className="muted">–</span>;
const STATUSES = Object.keys(STATUS_TONES) as Lesson["status"][];
const KINDS: Lesson["kind"][] = ["playbook", "taboo", "fact", "rule", "skill", "patch"];

export function LessonsPage(): ReactNode {
  const { project, q: query } = useParams();
  const filter = { query, status: useChoice("status", STATUSES), kind: useChoice("kind", KINDS) };
  const paging = { limit: PAGE, offset: useOffset(), newest_first: true };
  const list = useOperation("lesson_list", { project, ...filter, ...paging }, { keep: true });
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
            {total === 0 ? nothing : <LessonTable lessons={lessons} />}
            <OffsetPager size={PAGE} total={total} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function LessonTable({ lessons }: { lessons: readonly Lesson[] }): ReactNode {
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
        {lessons.map(({ id, version, title, project, status, kind, evidence, uses, success_rate }) => (
          <tr key={`${id} ${version}`}>
            <td className="lead">
              <Link to={`/lessons/${id}`} params={{ version }} className="cover clamp">
                <Prose text={title} />
              </Link>
              <p className="muted small clip">
                {project ?? "Shared"}
                {version > 1 && ` · version ${version}`}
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

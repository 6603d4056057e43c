import { ChevronLeft, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Exposure, Lesson } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Link, useParams } from "../shell/address.tsx";
import { Advice, Checks, Conditions } from "./lesson-content.tsx";
import { LessonHeading } from "./lesson-heading.tsx";
import { AuditTrail, Sessions, Versions } from "./lesson-record.tsx";
import { LessonSteps } from "./lesson-steps.tsx";
import { Outcomes } from "./outcomes.tsx";

const MOST_EXPOSURES = 2000;

export function LessonPage({ id }: { id: string }): ReactNode {
  const { project, version } = useParams();
  const history = useOperation("lesson_history", { id, project, limit: MOST_EXPOSURES });
  return (
    <div className="page stack">
      <Link to="/lessons" className="back">
        <ChevronLeft /> Lessons
      </Link>
      <Loaded from={history}>
        {({ versions, exposures }) => {
          const lesson = version
            ? versions.find((each) => `${each.version}` === version)
            : foremost(versions);
          if (!lesson)
            return (
              <Empty Icon={SearchX} title="No such version" text={`The newest is ${versions[0]?.version}.`} />
            );
          return <Version lesson={lesson} versions={versions} exposures={exposures} />;
        }}
      </Loaded>
    </div>
  );
}

/** The version that agents are given, or else the newest that wasn't rejected. */
function foremost(versions: readonly Lesson[]): Lesson | undefined {
  return (
    versions.find(({ status }) => status === "canary" || status === "active") ??
    versions.find(({ status }) => status !== "rejected") ??
    versions[0]
  );
}

function Version({
  lesson,
  versions,
  exposures,
}: {
  lesson: Lesson;
  versions: Lesson[];
  exposures: Exposure[];
}): ReactNode {
  return (
    <>
      <title>{`${lesson.title} · Hardwon`}</title>
      <LessonHeading
        lesson={lesson}
        flags={lesson.flags.filter(({ message }) => !lesson.next_step.includes(message))}
      >
        {lesson.proven && <Badge tone="good">Proven</Badge>}
      </LessonHeading>
      <LessonSteps key={lesson.version} lesson={lesson} />
      <div className="with-aside">
        <div className="stack">
          <Advice lesson={lesson} />
          <Conditions lesson={lesson} />
          <Outcomes
            exposures={exposures.filter(({ version }) => version === lesson.version)}
            partial={exposures.length === MOST_EXPOSURES}
          />
        </div>
        <div className="stack">
          <Checks lesson={lesson} />
          <Versions versions={versions} shown={lesson} />
          <Sessions lesson={lesson} />
          <AuditTrail id={lesson.id} />
        </div>
      </div>
    </>
  );
}

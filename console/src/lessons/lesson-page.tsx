import { ChevronLeft, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Exposure, Lesson } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { Caution, Empty, Loaded } from "../parts/states.tsx";
import { kept } from "../parts/use-kept.ts";
import { Diff } from "../review/evidence.tsx";
import { Link, type Params, useParams, useProject } from "../shell/address.tsx";
import { type Decay, describeDecay } from "./decay.ts";
import { Advice, Checks, Conditions } from "./lesson-content.tsx";
import { LessonHeading } from "./lesson-heading.tsx";
import { AuditTrail, Sessions, Versions } from "./lesson-record.tsx";
import { LessonSteps } from "./lesson-steps.tsx";
import { LESSON_FILTERS } from "./lessons-page.tsx";
import { Outcomes } from "./outcomes.tsx";

const MOST_EXPOSURES = 2000;

export function LessonPage({ id }: { id: string }): ReactNode {
  const { project, version } = useParams();
  const history = useOperation("lesson_history", { id, project, limit: MOST_EXPOSURES });
  return (
    <div className="page stack">
      <Link to="/lessons" params={kept<Params>(LESSON_FILTERS)} className="back">
        <ChevronLeft /> Lessons
      </Link>
      <Loaded from={history}>
        {({ versions, exposures, degrading }) => {
          const lesson = version
            ? versions.find((each) => `${each.version}` === version)
            : foremost(versions);
          if (!lesson)
            return (
              <Empty Icon={SearchX} title="No such version" text={`The newest is ${versions[0]?.version}.`} />
            );
          const decay = degrading.find((each) => each.version === lesson.version);
          return <Version lesson={lesson} versions={versions} exposures={exposures} decay={decay} />;
        }}
      </Loaded>
    </div>
  );
}

/** The version that agents are given, or else the newest that wasn't rejected. */
function foremost(versions: readonly Lesson[]): Lesson | undefined {
  return versions.find(isInUse) ?? versions.find(({ status }) => status !== "rejected") ?? versions[0];
}

function Version({
  lesson,
  versions,
  exposures,
  decay,
}: {
  lesson: Lesson;
  versions: Lesson[];
  exposures: Exposure[];
  decay: Decay | undefined;
}): ReactNode {
  const own = exposures.filter(({ version }) => version === lesson.version);
  return (
    <>
      <title>{`${lesson.title} · Hardwon`}</title>
      <LessonHeading
        lesson={lesson}
        flags={lesson.flags.filter(({ message }) => !lesson.next_step.includes(message))}
      >
        {decay ? <Badge tone="bad">Decaying</Badge> : lesson.proven && <Badge tone="good">Proven</Badge>}
      </LessonHeading>
      <LessonSteps
        key={lesson.version}
        lesson={lesson}
        seenBy={new Set(own.flatMap(({ arm, session_id }) => (arm === "shown" ? session_id : []))).size}
        standing={decay && `In use, but working less well. ${describeDecay(decay)}`}
      />
      <OtherVersion lesson={lesson} versions={versions} />
      <div className="with-aside">
        <div className="stack">
          <Advice lesson={lesson} />
          <Conditions lesson={lesson} />
          <Outcomes exposures={own} partial={exposures.length === MOST_EXPOSURES} />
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

/** Says when agents get another version than this, and how the two differ, or when an edit of this one waits. */
function OtherVersion({ lesson, versions }: { lesson: Lesson; versions: Lesson[] }): ReactNode {
  const { id, version } = lesson;
  const inUse = isInUse(lesson) ? undefined : versions.find(isInUse);
  const { data } = useOperation(
    "lesson_get",
    { id, version, project: useProject() },
    { enabled: inUse !== undefined },
  );
  const waiting = versions.find((each) => each.status === "candidate" && each !== lesson);
  const other = inUse ?? waiting;
  if (!other) return null;
  return (
    <>
      <Caution
        text={
          inUse
            ? `Agents get version ${inUse.version}, not this one.`
            : `Version ${other.version} waits for review.`
        }
      >
        <Link to={`/lessons/${id}`} params={{ version: other.version }} className="button">
          Open version {other.version}
        </Link>
      </Caution>
      {inUse && data?.diff && <Diff diff={data.diff} from={inUse.version} />}
    </>
  );
}

function isInUse({ status }: Lesson): boolean {
  return status === "canary" || status === "active";
}

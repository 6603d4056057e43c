import type { ReactNode } from "react";
import { lessonView } from "../../../src/core/records/lesson-view.ts";
import type { Lesson } from "../api/types.ts";
import { Badge, Status } from "../parts/badge.tsx";
import { label } from "../parts/format.ts";
import { Caution } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";

const AUTHORS: Record<Lesson["origin"], string> = {
  rule: "Derived from recorded runs",
  model: "Written by a model",
  person: "Written by a person",
  tool: "Taken from a tool",
};

interface LessonHeadingProps {
  lesson: Lesson;
  /** Those of its flags that the page doesn't state elsewhere. */
  flags: Lesson["flags"];
  children?: ReactNode;
}

/** A lesson's title, where it stands, and whatever it is flagged for. Children are further badges. */
export function LessonHeading({ lesson, flags, children }: LessonHeadingProps): ReactNode {
  return (
    <header className="stack tight">
      <div className="row wrap">
        <Status status={lesson.status} />
        <Badge>{label(lesson.kind)}</Badge>
        {children}
      </div>
      <h1>
        <Prose text={lessonView(lesson).title} />
      </h1>
      <p className="meta">
        <span>{lesson.project ?? "Shared by all projects"}</span>
        {lesson.user_id !== null && <span>Only for the user {lesson.user_id}</span>}
        <span>Version {lesson.version}</span>
        <span>{AUTHORS[lesson.origin]}</span>
        {lesson.learner && (
          <span>
            Learner: {lesson.learner.name}@{lesson.learner.version}
          </span>
        )}
        <Time at={lesson.proposed_at} />
      </p>
      {flags.map(({ code, message }) => (
        <Caution key={code + message} text={message} />
      ))}
    </header>
  );
}

import type { ReactNode } from "react";
import type { Card, Lesson, OutputOf } from "../api/types.ts";
import { Badge, Status } from "../parts/badge.tsx";
import { amount, count, label, projectName } from "../parts/format.ts";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";

export const QUEUE_PAGE = 40;

interface QueueProps {
  queue: OutputOf<"review_queue">;
  cards: readonly Card[];
  current: Card | undefined;
  decided: readonly Lesson[];
}

export function Queue({ queue, cards, current, decided }: QueueProps): ReactNode {
  const offset = useOffset();
  return (
    <section className="queue" aria-label="Queue">
      <header className="bar-top">
        <h2 className="grow">Review</h2>
        <span className="muted small">
          {amount(queue.pending)} waiting
          {queue.total_groups < queue.pending && `, in ${count(queue.total_groups, "group")}`}
        </span>
      </header>
      <ul className="choices waiting">
        {cards.map((card) => {
          const { lesson, recurrence, similar, approvable } = card;
          return (
            <li key={`${lesson.id} ${lesson.version}`} ref={card === current ? reveal : undefined}>
              <Link
                to={`/review/${lesson.id}`}
                params={{ version: lesson.version, offset }}
                aria-current={card === current}
              >
                <span className="clamp">
                  <Prose text={lesson.title} />
                </span>
                <span className="row">
                  <span className="muted small clip grow">
                    {[
                      label(lesson.kind),
                      lesson.version > 1 && `v${lesson.version}`,
                      recurrence > 1 && `seen ${recurrence}×`,
                      projectName(lesson.project ?? "shared"),
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </span>
                  {similar.length > 0 && <Badge>+{similar.length} similar</Badge>}
                  {!approvable && <Badge tone="bad">Failed</Badge>}
                </span>
              </Link>
            </li>
          );
        })}
      </ul>
      <OffsetPager size={QUEUE_PAGE} total={queue.total_groups} />
      <footer>
        <Shelf title="Needs another look" lessons={queue.flagged} />
        <Shelf title="Decided just now" lessons={decided} />
      </footer>
    </section>
  );
}

function Shelf({ title, lessons }: { title: string; lessons: readonly Lesson[] }): ReactNode {
  if (lessons.length === 0) return null;
  return (
    <details open>
      <summary>
        {title} <span className="tally">{amount(lessons.length)}</span>
      </summary>
      <ul className="choices">
        {lessons.map(({ id, version, status, title }) => (
          <li key={`${id} ${version}`}>
            <Link to={`/lessons/${id}`} params={{ version }} className="row">
              <span className="clip grow">
                <Prose text={title} />
              </span>
              <Status status={status} />
            </Link>
          </li>
        ))}
      </ul>
    </details>
  );
}

function reveal(item: HTMLElement | null): void {
  item?.scrollIntoView({ block: "nearest" });
}

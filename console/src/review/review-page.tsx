import { CheckCheck, Lock } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Card, Lesson, OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useKeys } from "../parts/use-keys.ts";
import { go, Link, setParams, useParams } from "../shell/address.tsx";
import { useViewer } from "../shell/viewer.ts";
import { QUEUE_PAGE, Queue } from "./queue.tsx";
import { ReviewCard } from "./review-card.tsx";

export function ReviewPage({ id }: { id: string | undefined }): ReactNode {
  const { role } = useViewer();
  const [{ project }, offset] = [useParams(), useOffset()];
  const [decided, setDecided] = useState<Lesson[]>([]);
  const queue = useOperation(
    "review_queue",
    { project, offset, limit: QUEUE_PAGE },
    { enabled: role === "maintainer" },
  );
  return (
    <>
      <title>Review · Hardwon</title>
      {role === "maintainer" ? (
        <Loaded from={queue}>
          {(data) => (
            <Sitting
              queue={data}
              id={id}
              decided={decided}
              onDecided={(lesson) => setDecided((earlier) => [lesson, ...earlier])}
            />
          )}
        </Loaded>
      ) : (
        <Empty
          Icon={Lock}
          title="Only a maintainer can review"
          text={`This token has the ${role} role. It can read lessons, try them and search memory, but it can't approve, reject, edit or roll back.`}
        >
          <Link to="/lessons" className="button">
            Browse the lessons
          </Link>
        </Empty>
      )}
    </>
  );
}

interface SittingProps {
  queue: OutputOf<"review_queue">;
  id: string | undefined;
  /** Newest first. */
  decided: readonly Lesson[];
  onDecided(lesson: Lesson): void;
}

/** One sitting at the queue. What was decided leaves the list at once, without waiting for it to be ranked again. */
function Sitting({ queue, id, decided, onDecided }: SittingProps): ReactNode {
  const [{ project, version }, offset] = [useParams(), useOffset()];
  const cards = queue.groups.filter(
    ({ lesson }) => !decided.some((each) => each.id === lesson.id && each.version === lesson.version),
  );
  const named = ({ lesson }: Card): boolean =>
    lesson.id === id && (!version || `${lesson.version}` === version);
  const place = id === undefined ? 0 : cards.findIndex(named);
  // A near-duplicate, a fresh edit or a lesson reached by a link may lead no group on this page.
  const reference = { id: id ?? "", project, version: Number(version) || undefined };
  const unlisted = useOperation("review_card", reference, { enabled: place < 0 });
  const card = cards[place] ?? unlisted.data;

  function open(lesson: Lesson | undefined): void {
    go(lesson ? `/review/${lesson.id}` : "/review", { version: lesson?.version, offset }, { replace: true });
    scrollTo(0, 0);
  }

  function moveOn(lesson: Lesson): void {
    onDecided(lesson);
    open((cards[place + 1] ?? cards[place - 1])?.lesson);
  }

  /** Past either end of a page, the keys turn it. */
  function move(by: 1 | -1): void {
    const [neighbour, turned] = [cards[place + by], offset + by * QUEUE_PAGE];
    if (neighbour) open(neighbour.lesson);
    else if (turned > -QUEUE_PAGE && turned < queue.total_groups)
      go("/review", { offset: Math.max(0, turned) });
  }

  useKeys({ j: () => move(1), k: () => move(-1) });
  useEffect(() => {
    if (queue.groups.length === 0 && offset > 0) setParams({ offset: null }, { replace: true });
  }, [queue, offset]);

  return (
    <div className={`review ${id === undefined ? "listing" : "reading"}`}>
      <Queue queue={queue} cards={cards} current={card} decided={decided} />
      <div className="review-detail">
        {card && (
          <ReviewCard
            key={`${card.lesson.id} ${card.lesson.version}`}
            card={card}
            onDecided={moveOn}
            onEdited={open}
          />
        )}
        {!card && id !== undefined && <Loaded from={unlisted}>{() => null}</Loaded>}
        {!card && id === undefined && queue.pending <= queue.groups.length && (
          <Empty
            Icon={CheckCheck}
            title="Nothing waits for review"
            text="Candidates arrive when `hardwon learn` finds something or an agent proposes a lesson."
          />
        )}
      </div>
    </div>
  );
}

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
  const queue = useOperation(
    "review_queue",
    { project, offset, limit: QUEUE_PAGE },
    { enabled: role === "maintainer" },
  );
  return (
    <>
      <title>Review · Hardwon</title>
      {role === "maintainer" ? (
        <Loaded from={queue}>{(data) => <Sitting queue={data} id={id} />}</Loaded>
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

/** One sitting at the queue. What was decided leaves the list at once, without waiting for it to be ranked again. */
function Sitting({ queue, id }: { queue: OutputOf<"review_queue">; id: string | undefined }): ReactNode {
  const [{ project, version }, offset] = [useParams(), useOffset()];
  const [decided, setDecided] = useState<Lesson[]>([]);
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
    setDecided((earlier) => [lesson, ...earlier]);
    open((cards[place + 1] ?? cards[place - 1])?.lesson);
  }

  useKeys({
    j: () => open((cards[place + 1] ?? card)?.lesson),
    k: () => open((cards[place - 1] ?? card)?.lesson),
  });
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
        {!card && id === undefined && (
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

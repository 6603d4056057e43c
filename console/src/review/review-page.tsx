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
  const [{ version }, offset] = [useParams(), useOffset()];
  const [decided, setDecided] = useState<Lesson[]>([]);
  const cards = queue.groups.filter(
    ({ lesson }) => !decided.some((each) => each.id === lesson.id && each.version === lesson.version),
  );
  const named = ({ lesson }: Card): boolean =>
    lesson.id === id && (!version || `${lesson.version}` === version);
  const place = id === undefined ? 0 : cards.findIndex(named);
  const card = cards[place];
  const open = (next: Pick<Card, "lesson"> | undefined): void =>
    go(
      next ? `/review/${next.lesson.id}` : "/review",
      { version: next?.lesson.version, offset },
      { replace: true },
    );

  useKeys({ j: () => open(cards[place + 1] ?? card), k: () => open(cards[place - 1] ?? card) });
  useEffect(() => {
    if (queue.groups.length === 0 && offset > 0) setParams({ offset: null }, { replace: true });
  }, [queue, offset]);

  const handlers = {
    onEdited: (lesson: Lesson): void => open({ lesson }),
    onDecided(lesson: Lesson): void {
      setDecided((earlier) => [lesson, ...earlier]);
      open(cards[place + 1] ?? cards[place - 1]);
    },
  };

  return (
    <div className={`review ${id === undefined ? "listing" : "reading"}`}>
      <Queue queue={queue} cards={cards} current={card} decided={decided} />
      <div className="review-detail">
        {card && <ReviewCard key={`${card.lesson.id} ${card.lesson.version}`} card={card} {...handlers} />}
        {!card && id !== undefined && <Unlisted key={`${id} ${version}`} id={id} {...handlers} />}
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

/** A lesson that leads no group on this page: a near-duplicate, a fresh edit, or one reached by a link. */
function Unlisted({
  id,
  ...handlers
}: { id: string } & Omit<Parameters<typeof ReviewCard>[0], "card">): ReactNode {
  const { project, version } = useParams();
  const card = useOperation("review_card", { id, project, version: Number(version) || undefined });
  return <Loaded from={card}>{(data) => <ReviewCard card={data} {...handlers} />}</Loaded>;
}

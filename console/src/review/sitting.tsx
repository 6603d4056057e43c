import { CheckCheck } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type Outcome, useTaken } from "../api/decisions.ts";
import type { Card, Lesson, OutputOf } from "../api/types.ts";
import { type Reading, useOperation } from "../api/use-operation.ts";
import { useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useKept } from "../parts/use-kept.ts";
import { useKeys } from "../parts/use-keys.ts";
import { go, useParams } from "../shell/address.tsx";
import { keyOf, QUEUE_PAGE, Queue } from "./queue.tsx";
import { ReviewCard } from "./review-card.tsx";
import { type Row, rowOf, SeveralDialog } from "./several-dialog.tsx";
import { extended, idsIn, inOrder, neighbourOf, useSteadyOrder } from "./steady-order.ts";

type Version = Pick<Lesson, "id" | "version">;

interface SittingProps {
  queue: OutputOf<"review_queue">;
  reading: Reading<OutputOf<"review_queue">>;
  id: string | undefined;
}

/** Work on one page of the queue. The card on screen changes only when its reader moves on. */
export function Sitting({ queue, reading, id }: SittingProps): ReactNode {
  const [{ project }, offset, taken] = [useParams(), useOffset(), useTaken()];
  const order = useSteadyOrder(`${project} ${offset}`, queue.groups);
  // What was just decided leaves the list at once, without waiting for the queue to be read again.
  const justDecided = taken.filter(({ at }) => at >= reading.dataUpdatedAt).flatMap(({ lessons }) => lessons);
  const cards = without(justDecided, inOrder(order, queue.groups));
  const { card, unlisted, release } = useShownCard(id, cards);
  const [selected = [], setSelected] = useKept<string[]>(`selected ${project} ${offset}`);
  const [several, setSeveral] = useKept<Row[]>(`several ${project} ${offset}`);

  function open(lesson: Version | undefined): void {
    if (!lesson) release();
    go(lesson ? `/review/${lesson.id}` : "/review", { version: lesson?.version, offset }, { replace: true });
    scrollTo(0, 0);
  }

  /** Goes to what has taken the card's place, or else to the next one that waits. */
  async function moveOn({ lessons }: Pick<Outcome, "lessons">): Promise<void> {
    if (!card) return;
    const rest = without(lessons, cards);
    const { id } = card.lesson;
    const heir =
      lessons.find((other) => other.id === id && other.status === "candidate") ??
      rest.find((other) => idsIn(other).includes(id))?.lesson;
    const next = heir ?? neighbourOf(order, rest, card, 1)?.lesson;
    const isLastPage = offset + queue.groups.length >= queue.total_groups;
    if (next || isLastPage) return open(next ?? rest.at(-1)?.lesson);
    // The first card of the following page has moved up into this one.
    const groups = without(lessons, (await reading.refetch()).data?.groups ?? []);
    const later = extended(order, groups);
    const moved = inOrder(later, groups);
    open((neighbourOf(later, moved, card, 1) ?? moved.at(-1))?.lesson);
  }

  /** Past either end of a page, the keys turn it. */
  function move(by: 1 | -1): void {
    const [neighbour, turned] = [card && neighbourOf(order, cards, card, by), offset + by * QUEUE_PAGE];
    if (neighbour) open(neighbour.lesson);
    else if (turned > -QUEUE_PAGE && turned < queue.total_groups)
      go("/review", { offset: Math.max(0, turned), from: by < 0 ? "end" : null });
  }

  function toggle(lesson: Version): void {
    const key = keyOf(lesson);
    setSelected(selected.includes(key) ? selected.filter((other) => other !== key) : [...selected, key]);
  }

  function stillWaits(row: Version): boolean {
    const members = [...cards, ...(card?.lesson.status === "candidate" ? [card] : [])].flatMap(
      ({ lesson, similar }) => [lesson, ...similar],
    );
    return members.some((member) => keyOf(member) === keyOf(row));
  }

  function afterSeveral(outcome: Outcome): void {
    const decided = outcome.lessons.map(keyOf);
    setSeveral(undefined);
    setSelected(selected.filter((key) => !decided.includes(key)));
    if (card && decided.includes(keyOf(card.lesson))) void moveOn(outcome);
  }

  useKeys({ j: () => move(1), k: () => move(-1), x: () => card && toggle(card.lesson) });
  useEffect(() => {
    if (queue.groups.length === 0 && offset > 0 && !card)
      go("/review", { offset: Math.max(0, offset - QUEUE_PAGE), from: "end" }, { replace: true });
  }, [queue, offset, card]);

  const picked = cards.filter(({ lesson }) => selected.includes(keyOf(lesson)));
  return (
    <div className={`review ${id === undefined ? "listing" : "reading"}`}>
      <Queue
        queue={queue}
        cards={cards}
        current={
          card &&
          cards.find(
            (other) => other === card || (!cards.includes(card) && idsIn(other).includes(card.lesson.id)),
          )
        }
        listing={id === undefined}
        selection={{
          picked,
          toggle,
          set: (chosen) => setSelected(chosen.map(({ lesson }) => keyOf(lesson))),
          decide: (choice) => setSeveral(picked.map((each) => rowOf(each, choice))),
        }}
      />
      <div className="review-detail">
        {card && (
          <ReviewCard
            key={keyOf(card.lesson)}
            card={card}
            onDecided={moveOn}
            onEdited={open}
            onSeveral={setSeveral}
            onNext={() => moveOn({ lessons: [] })}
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
      {several && (
        <SeveralDialog
          rows={several}
          stillWaits={stillWaits}
          onChange={setSeveral}
          onDecided={afterSeveral}
          onClose={() => setSeveral(undefined)}
        />
      )}
    </div>
  );
}

/**
 * The card that the address names, or else the one already on screen, or else the first. A near-duplicate, a fresh
 * edit or one that someone else has decided leads no group, and is read by itself.
 */
function useShownCard(
  id: string | undefined,
  cards: readonly Card[],
): { card: Card | undefined; unlisted: Reading<Card>; release(): void } {
  const { project, from, ...params } = useParams();
  const [shown, setShown] = useState<Card>();
  const held = id === undefined || id === shown?.lesson.id ? shown?.lesson : undefined;
  const wanted = { id: id ?? held?.id, version: Number(params.version) || held?.version };
  const fits = ({ lesson }: Card): boolean =>
    lesson.id === wanted.id && (wanted.version ?? lesson.version) === lesson.version;

  const listed = wanted.id === undefined ? cards.at(from === "end" ? -1 : 0) : cards.find(fits);
  const unlisted = useOperation(
    "review_card",
    { ...wanted, id: wanted.id ?? "", project },
    { enabled: !listed && wanted.id !== undefined },
  );
  const fresh = unlisted.isFetching && shown && fits(shown) ? undefined : unlisted.data;
  const card =
    listed ?? fresh ?? (shown && fits(shown) && unlisted.error?.code !== "not_found" ? shown : undefined);
  if (card && card !== shown) setShown(card);
  return { card, unlisted, release: () => setShown(undefined) };
}

/** `cards` without those whose lead is among `decided` and waits no more. */
function without(decided: readonly (Version & Pick<Lesson, "status">)[], cards: readonly Card[]): Card[] {
  const gone = decided.filter(({ status }) => status !== "candidate").map(keyOf);
  return cards.filter(({ lesson }) => !gone.includes(keyOf(lesson)));
}

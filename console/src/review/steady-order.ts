import { useEffect, useMemo } from "react";
import type { Card } from "../api/types.ts";
import { useKept } from "../parts/use-kept.ts";

export const ORDER = "queue order";

/** Lessons' ids in the order in which this page of the queue first showed them, each group's members together. */
type Order = readonly string[];

/**
 * The server ranks the queue afresh on every reading. Someone who is working through it needs it to hold still, so
 * each lesson keeps its place, through edits and undos too, and newcomers join the end.
 */
export function useSteadyOrder(page: string, groups: readonly Card[]): Order {
  const [known, setKnown] = useKept<{ page: string; ids: Order }>(ORDER);
  const earlier = known?.page === page ? known.ids : undefined;
  const ids = useMemo(() => extended(earlier ?? [], groups), [earlier, groups]);
  useEffect(() => {
    if (ids.length !== earlier?.length) setKnown({ page, ids });
  });
  return ids;
}

export function extended(order: Order, groups: readonly Card[]): Order {
  return [...new Set([...order, ...groups.flatMap(idsIn)])];
}

export function inOrder(order: Order, groups: readonly Card[]): Card[] {
  return groups
    .map((card) => ({ card, place: placeOf(order, card) }))
    .sort((a, b) => a.place - b.place)
    .map(({ card }) => card);
}

/** The card before or after one that may itself have left the list. */
export function neighbourOf(
  order: Order,
  cards: readonly Card[],
  current: Card,
  by: 1 | -1,
): Card | undefined {
  const index = cards.indexOf(current);
  if (index >= 0) return cards[index + by];
  const place = order.indexOf(current.lesson.id);
  const others = cards.filter((card) => !idsIn(card).includes(current.lesson.id));
  return by === 1
    ? others.find((card) => placeOf(order, card) > place)
    : others.findLast((card) => placeOf(order, card) < place);
}

export function idsIn({ lesson, similar }: Card): string[] {
  return [lesson.id, ...similar.map(({ id }) => id)];
}

function placeOf(order: Order, card: Card): number {
  return Math.min(...idsIn(card).map((id) => order.indexOf(id)));
}

import { type ReactNode, useEffect, useRef } from "react";
import { undo, useTaken } from "../api/decisions.ts";
import type { Card, Lesson, OutputOf } from "../api/types.ts";
import { Badge, Status } from "../parts/badge.tsx";
import { DecideButton } from "../parts/decide-button.tsx";
import { amount, count, keyed, label, projectName } from "../parts/format.ts";
import { OffsetPager, useOffset } from "../parts/pager.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";
import type { Choice } from "./several-dialog.tsx";

export const QUEUE_PAGE = 40;

export function keyOf({ id, version }: Pick<Lesson, "id" | "version">): string {
  return `${id} ${version}`;
}

/** The cards that are ticked, to be decided together. */
interface Selection {
  picked: readonly Card[];
  toggle(lesson: Lesson): void;
  set(cards: readonly Card[]): void;
  decide(choice: Choice): void;
}

interface QueueProps {
  queue: OutputOf<"review_queue">;
  cards: readonly Card[];
  current: Card | undefined;
  /** On a phone the list shows only then. */
  listing: boolean;
  selection: Selection;
}

export function Queue({ queue, cards, current, listing, selection }: QueueProps): ReactNode {
  const [offset, item] = [useOffset(), useRef<HTMLLIElement>(null)];
  const place = current && `${keyOf(current.lesson)} ${listing}`;
  useEffect(() => {
    if (place) item.current?.scrollIntoView({ block: "nearest" });
  }, [place, item]);
  const decided = useTaken().flatMap((taken) =>
    taken.lessons
      .filter(({ status }) => status !== "candidate" && status !== "superseded")
      .map((lesson, index) => ({
        lesson,
        undo: index === 0 ? { title: taken.title, act: () => undo(taken) } : undefined,
      })),
  );
  return (
    <section className="queue" aria-label="Queue">
      <header className="bar-top">
        <h2 className="grow">Review</h2>
        <span className="muted small">
          {amount(queue.pending)} waiting
          {queue.total_groups < queue.pending && `, in ${count(queue.total_groups, "group")}`}
        </span>
      </header>
      <SelectionBar cards={cards} {...selection} />
      <ul className="choices waiting">
        {cards.map((card) => {
          const { lesson, recurrence, similar, approvable } = card;
          return (
            <li key={keyOf(lesson)} ref={card === current ? item : undefined}>
              <input
                type="checkbox"
                aria-label={`Select ${lesson.title}`}
                checked={selection.picked.includes(card)}
                onChange={() => selection.toggle(lesson)}
              />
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
                      isDraft(card) && "a model's draft",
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
        <Shelf title="Needs another look" entries={queue.flagged.map((lesson) => ({ lesson }))} />
        <Shelf title="Decided just now" entries={decided} />
      </footer>
    </section>
  );
}

function isDraft({ lesson }: Card): boolean {
  return lesson.origin === "model" && lesson.learner !== null;
}

function SelectionBar({ cards, picked, set, decide }: Selection & { cards: readonly Card[] }): ReactNode {
  const drafts = cards.filter(isDraft);
  const button = (name: string, onClick: () => void, look = ""): ReactNode => (
    <button type="button" className={`button compact ${look}`} onClick={onClick}>
      {name}
    </button>
  );
  if (cards.length < 2 && picked.length === 0) return null;
  return (
    <div className="row wrap small selection">
      {picked.length === 0 ? (
        <>
          {button("Select all", () => set(cards), "quiet")}
          {drafts.length > 1 && button(`Select ${count(drafts.length, "draft")}`, () => set(drafts), "quiet")}
        </>
      ) : (
        <>
          {button("Clear", () => set([]), "quiet")}
          {button(`Reject ${picked.length}…`, () => decide("reject"))}
          {button(`Approve ${picked.length}…`, () => decide("approve"))}
        </>
      )}
    </div>
  );
}

interface Entry {
  lesson: Pick<Lesson, "id" | "version" | "status" | "title">;
  /** On the first lesson of a decision. It takes back the whole of that. */
  undo?: { title: string; act(): void } | undefined;
}

function Shelf({ title, entries }: { title: string; entries: readonly Entry[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <details open>
      <summary>
        {title} <span className="tally">{amount(entries.length)}</span>
      </summary>
      <ul className="choices">
        {keyed(entries).map(([key, { lesson, undo }]) => (
          <li key={key} className="row decided">
            <Link to={`/lessons/${lesson.id}`} params={{ version: lesson.version }} className="row">
              <span className="clip grow">
                <Prose text={lesson.title} />
              </span>
              <Status status={lesson.status} />
            </Link>
            {undo && (
              <DecideButton className="button compact quiet" title={`Undo: ${undo.title}`} act={undo.act}>
                Undo
              </DecideButton>
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}

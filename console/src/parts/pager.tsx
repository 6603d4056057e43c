import type { ReactNode } from "react";
import { type Params, setParams, useParams } from "../shell/address.tsx";
import { amount } from "./format.ts";

export function useOffset(): number {
  return Math.max(0, Math.trunc(Number(useParams().offset)) || 0);
}

/** For a list whose length is known. `offset` is for a page that was found by an item in it. */
export function OffsetPager({
  size,
  total,
  ...page
}: {
  size: number;
  total: number;
  offset?: number;
}): ReactNode {
  const asked = useOffset();
  const offset = page.offset ?? asked;
  if (offset === 0 && total <= size) return null;
  return (
    <nav className="pager" aria-label="Pages">
      <span className="muted grow">
        {amount(Math.min(offset + 1, total))}–{amount(Math.min(offset + size, total))} of {amount(total)}
      </span>
      <Turn name="Previous" to={offset > 0 && { offset: Math.max(0, Math.min(offset, total) - size) }} />
      <Turn name="Next" to={offset + size < total && { offset: offset + size }} />
    </nav>
  );
}

/** For a list that is read from the newest backwards. */
export function CursorPager({ next }: { next: string | null }): ReactNode {
  const { cursor } = useParams();
  if (!cursor && next === null) return null;
  return (
    <nav className="pager" aria-label="Pages">
      <Turn name="Newest" to={Boolean(cursor) && { cursor: null }} />
      <Turn name="Older" to={next !== null && { cursor: next }} />
    </nav>
  );
}

function Turn({ name, to }: { name: string; to: Params | false }): ReactNode {
  return (
    <button
      type="button"
      className="button"
      disabled={!to}
      onClick={() => to && setParams({ ...to, around: null })}
    >
      {name}
    </button>
  );
}

import { Database, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { InputOf, Memory } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Filter, useChoice } from "../parts/filter.tsx";
import { SearchBox } from "../parts/form.tsx";
import { count, isBareDay } from "../parts/format.ts";
import { CursorPager } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useDraft } from "../parts/use-draft.ts";
import { useParams } from "../shell/address.tsx";
import { MemoryRows } from "./memory-rows.tsx";

const PAGE = 30;
const MOST_MATCHES = 120;
const KINDS: Memory["kind"][] = ["episode", "fact", "open_item", "summary"];

export function MemorySearch(): ReactNode {
  const { project, q: query = "", as_of } = useParams();
  const [day, typeDay] = useDraft("as_of");
  const kind = useChoice("kind", KINDS);
  const filter = { project, kinds: kind && [kind] };
  const searching = query.trim() !== "";
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Search memories" />
        <Filter name="kind" any="Any kind" options={KINDS} />
        <label className="row muted" title="Search what held on that day">
          As of
          <input
            type="date"
            value={day}
            disabled={!searching}
            onChange={({ target }) => typeDay(target.value)}
          />
        </label>
      </div>
      {searching ? <Matches input={{ ...filter, query }} day={as_of} /> : <Latest filter={filter} />}
    </>
  );
}

function Matches({ input, day }: { input: InputOf<"recall">; day: string | undefined }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const as_of = day && endOfLocalDay(day);
  const found = useOperation("recall", { ...input, as_of, limit: MOST_MATCHES + 1 }, { keep: true });
  // West of UTC, the local day ends after the midnight at which a memory dated only with the next day is stored.
  const isLater = ({ observation_date: at }: Memory): boolean =>
    day !== undefined && isBareDay(at) && at.slice(0, 10) > day;
  const overshot = found.data?.results.some(isLater) ?? false;
  const before = useOperation(
    "recall",
    { ...input, as_of: day, limit: MOST_MATCHES + 1 },
    { enabled: overshot },
  ).data;
  return (
    <Loaded from={found}>
      {({ results }) => {
        const matches = results
          .filter((memory) => !isLater(memory))
          .map((memory) => (overshot && before?.results.find(({ id }) => id === memory.id)) || memory);
        if (matches.length === 0)
          return (
            <Empty
              Icon={SearchX}
              title="No memory matches"
              text="Try other words, a later date or another project."
            />
          );
        const total =
          matches.length > MOST_MATCHES
            ? `more than ${MOST_MATCHES} matches`
            : count(matches.length, "match", "matches");
        const rows = matches.slice(0, Math.min(shown, MOST_MATCHES));
        return (
          <>
            <p className="muted small">
              {rows.length < matches.length ? `The best ${rows.length} of ${total}` : total}
            </p>
            <MemoryRows memories={rows} query={input.query} />
            {shown < Math.min(matches.length, MOST_MATCHES) && (
              <button type="button" className="button last" onClick={() => setShown(shown + PAGE)}>
                Show more
              </button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

/** Rows show the reader's own day, so that is the day to search up to. What is no date is left for the server to refuse. */
function endOfLocalDay(day: string): string {
  const end = new Date(`${day}T23:59:59.999`);
  return Number.isNaN(end.getTime()) ? day : end.toISOString();
}

/** The memories that fit, the last written first. */
export function Latest({ filter }: { filter: InputOf<"memory_list"> }): ReactNode {
  const page = useOperation(
    "memory_list",
    { ...filter, cursor: useParams().cursor, limit: PAGE },
    { keep: true },
  );
  return (
    <Loaded from={page}>
      {({ memories, next_cursor }) => (
        <>
          {memories.length > 0 ? (
            <MemoryRows memories={memories} />
          ) : (
            <Empty
              Icon={Database}
              title="Nothing here yet"
              text="`hardwon learn` imports transcripts, and agents add more as they work."
            />
          )}
          <CursorPager next={next_cursor} />
        </>
      )}
    </Loaded>
  );
}

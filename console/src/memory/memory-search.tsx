import { Database, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { InputOf, Memory } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Filter, useChoice } from "../parts/filter.tsx";
import { SearchBox } from "../parts/form.tsx";
import { CursorPager } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useDraft } from "../parts/use-draft.ts";
import { useParams } from "../shell/address.tsx";
import { MemoryRows } from "./memory-rows.tsx";

const PAGE = 30;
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
      {searching ? <Matches input={{ ...filter, query, as_of }} /> : <Latest filter={filter} />}
    </>
  );
}

function Matches({ input }: { input: InputOf<"recall"> }): ReactNode {
  const found = useOperation("recall", { ...input, limit: PAGE }, { keep: true });
  return (
    <Loaded from={found}>
      {({ results }) =>
        results.length > 0 ? (
          <MemoryRows memories={results} query={input.query} />
        ) : (
          <Empty
            Icon={SearchX}
            title="No memory matches"
            text="Try other words, a later date or another project."
          />
        )
      }
    </Loaded>
  );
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

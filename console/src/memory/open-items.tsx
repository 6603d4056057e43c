import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import { decide } from "../api/decisions.ts";
import type { OutputOf } from "../api/types.ts";
import { useChange, useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { DecideButton } from "../parts/decide-button.tsx";
import { Filter, useChoice } from "../parts/filter.tsx";
import { CursorPager } from "../parts/pager.tsx";
import { Empty, Failure, Loaded } from "../parts/states.tsx";
import { Prose, Time } from "../parts/text.tsx";
import { useParams, useProject } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";
import { useViewer } from "../shell/viewer.ts";
import { Anchors } from "./links.tsx";

const PAGE = 30;
const STATUSES = ["closed", "all"] as const;

export function OpenItems(): ReactNode {
  const { project, cursor } = useParams();
  const status = useChoice("status", STATUSES);
  const page = useOperation("open_item_list", { project, cursor, status, limit: PAGE }, { keep: true });
  return (
    <>
      <div className="toolbar">
        <p className="muted grow">What summarised sessions left unfinished.</p>
        <Filter name="status" any="Open" options={STATUSES} />
      </div>
      <Loaded from={page}>
        {({ items, next_cursor }) => (
          <>
            {items.length === 0 ? (
              <Empty
                Icon={ListChecks}
                title="No items"
                text="Items are found when a session is summarised."
              />
            ) : (
              <ul className="rows">
                {items.map((item) => (
                  <Item key={item.id} item={item} />
                ))}
              </ul>
            )}
            <CursorPager next={next_cursor} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Item({ item }: { item: OutputOf<"open_item_list">["items"][number] }): ReactNode {
  const [{ role }, project] = [useViewer(), useProject()];
  const close = useChange(async () => {
    const { id, text } = item;
    // Only a maintainer can take a decision back.
    if (role === "maintainer")
      await decide([{ action: "close", id }], { title: "Closed", detail: () => text });
    else notify("Closed", (await call("open_item_close", { id, project })).text);
  });
  return (
    <li>
      <div className="row">
        <div className="grow">
          <Prose text={item.text} /> <Anchors anchors={item.anchors} />
          <p className="meta small">
            {item.project && <span>{item.project}</span>}
            <Time at={item.observation_date} />
          </p>
        </div>
        {item.status === "closed" && <Badge tone="good">Closed by {item.closed_by}</Badge>}
        {item.status === "open" && role !== "reader" && (
          <DecideButton act={close.isPending ? undefined : () => close.mutate()}>Close</DecideButton>
        )}
      </div>
      {close.error && <Failure error={close.error} />}
    </li>
  );
}

import { Lock } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useOperation } from "../api/use-operation.ts";
import { useOffset } from "../parts/pager.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { keep } from "../parts/use-kept.ts";
import { Link, useProject } from "../shell/address.tsx";
import { useViewer } from "../shell/viewer.ts";
import { QUEUE_PAGE } from "./queue.tsx";
import { Sitting } from "./sitting.tsx";
import { ORDER } from "./steady-order.ts";

export function ReviewPage({ id }: { id: string | undefined }): ReactNode {
  const { role } = useViewer();
  const [project, offset] = [useProject(), useOffset()];
  const reading = useOperation(
    "review_queue",
    { project, offset, limit: QUEUE_PAGE },
    { enabled: role === "maintainer" },
  );
  // Whoever comes back from another area gets the queue ranked afresh. A reload keeps the order.
  useEffect(() => () => keep(ORDER, undefined), []);
  return (
    <>
      <title>Review · Hardwon</title>
      {role === "maintainer" ? (
        <Loaded from={reading}>
          {(queue) => <Sitting key={`${project} ${offset}`} queue={queue} reading={reading} id={id} />}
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

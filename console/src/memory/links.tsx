import type { ReactNode } from "react";
import { sessionName } from "../parts/format.ts";
import { Link } from "../shell/address.tsx";

/** Enough to find a quote again, and short enough for an address. */
const LONGEST_QUOTE = 600;

export function SessionLink({ id }: { id: string }): ReactNode {
  return (
    <Link to="/memory/sessions/one" params={{ id }} className="link" title={id}>
      {sessionName(id)}
    </Link>
  );
}

interface RecordLinkProps {
  id: string;
  /** The words to mark and scroll to. */
  quote?: string;
  className?: string;
  children: ReactNode;
}

export function RecordLink({ id, quote, className = "link", children }: RecordLinkProps): ReactNode {
  return (
    <Link
      to={`/memory/records/${id}`}
      params={{ quote: quote?.slice(0, LONGEST_QUOTE) }}
      className={className}
    >
      {children}
    </Link>
  );
}

export function Anchors({
  anchors,
}: {
  anchors: readonly { memory_id: string; quote: string }[];
}): ReactNode {
  return anchors.map(({ memory_id, quote }, index) => (
    <RecordLink key={memory_id + quote} id={memory_id} quote={quote} className="link anchor">
      Source{anchors.length > 1 && ` ${index + 1}`}
    </RecordLink>
  ));
}

import type { ReactNode } from "react";
import type { Memory } from "../api/types.ts";
import { Badge } from "../parts/badge.tsx";
import { label, projectName } from "../parts/format.ts";
import { Highlighted, Time } from "../parts/text.tsx";
import { RecordLink } from "./links.tsx";

const LONGEST_SHOWN = 400;
const LEAD_IN = 40;

interface MemoryRowsProps {
  memories: readonly (Memory & { score?: number })[];
  /** What was searched for. */
  query?: string;
}

export function MemoryRows({ memories, query = "" }: MemoryRowsProps): ReactNode {
  return (
    <ul className="rows">
      {memories.map((memory) => (
        <li key={memory.id}>
          <RecordLink
            id={memory.id}
            className={`cover clamp ${memory.origin === "tool" ? "mono output" : ""}`}
          >
            <Snippet text={memory.text} query={query} />
          </RecordLink>
          <div className="row small">
            <Badge tone={memory.kind === "episode" ? "plain" : "accent"}>{label(memory.kind)}</Badge>
            {memory.outdated && <Badge tone="warn">Outdated</Badge>}
            {memory.outdated_parts && <Badge tone="warn">Partly outdated</Badge>}
            <p className="meta grow">
              <span>{memory.speaker ?? memory.role ?? `from a ${memory.origin}`}</span>
              {memory.project && <span>{projectName(memory.project)}</span>}
              <Time at={memory.observation_date} />
            </p>
            {memory.score !== undefined && (
              <span className="muted number wide-only">score {memory.score.toFixed(2)}</span>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** The text from just before the first word that was searched for, with those words marked. */
function Snippet({ text, query }: { text: string; query: string }): ReactNode {
  const words = query.match(/[\p{L}\p{N}_]{3,}/gu) ?? [];
  const hits = words
    .map((word) => new RegExp(`(?<![a-z])${word}`, "i").exec(text))
    .filter((hit) => hit !== null);
  const first = hits.length === 0 ? 0 : Math.min(...hits.map(({ index }) => index));
  const start = first > 2 * LEAD_IN ? wordStart(text, first) : 0;
  const shown = `${start > 0 ? "…" : ""}${text.slice(start, start + LONGEST_SHOWN).trim()}`.toWellFormed();
  return <Highlighted text={shown || "(empty)"} quotes={hits.map(([word]) => word)} />;
}

/** Where a word begins shortly before `hit`, on the same line. */
function wordStart(text: string, hit: number): number {
  const from = Math.max(hit - LEAD_IN, text.lastIndexOf("\n", hit));
  return from + text.slice(from, hit).search(/\s/) + 1;
}

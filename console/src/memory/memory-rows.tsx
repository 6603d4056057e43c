import type { ReactNode } from "react";
import type { Memory } from "../api/types.ts";
import { Badge } from "../parts/badge.tsx";
import { label } from "../parts/format.ts";
import { Time } from "../parts/text.tsx";
import { RecordLink } from "./links.tsx";

const LONGEST_SHOWN = 400;

export function MemoryRows({ memories }: { memories: readonly (Memory & { score?: number })[] }): ReactNode {
  return (
    <ul className="rows">
      {memories.map((memory) => (
        <li key={memory.id}>
          <RecordLink id={memory.id} className={`cover clamp ${memory.origin === "tool" ? "mono" : ""}`}>
            {memory.text.slice(0, LONGEST_SHOWN).trim() || "(empty)"}
          </RecordLink>
          <div className="row wrap small">
            <Badge tone={memory.kind === "episode" ? "plain" : "accent"}>{label(memory.kind)}</Badge>
            {memory.outdated && <Badge tone="warn">Outdated</Badge>}
            <p className="meta grow">
              <span>{memory.speaker ?? memory.role ?? memory.origin}</span>
              {memory.project && <span>{memory.project}</span>}
              <Time at={memory.observation_date} />
            </p>
            {memory.score !== undefined && (
              <span className="muted number">score {memory.score.toFixed(2)}</span>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

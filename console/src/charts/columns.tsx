import type { ReactNode } from "react";
import type { Tone } from "../parts/badge.tsx";
import { keyed } from "../parts/format.ts";
import { at, Plot } from "./plot.tsx";

const FILLED = 0.7;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

export interface Column {
  label: string;
  /** What it holds, in words. */
  note: string;
  /** From the bottom up. */
  parts: { tone: Tone; value: number }[];
}

export function Columns({ summary, columns }: { summary: string; columns: readonly Column[] }): ReactNode {
  const top = roundUp(Math.max(...columns.map(({ parts }) => sum(parts))));
  const width = 1 / columns.length;
  return (
    <Plot
      summary={summary}
      levels={[COMPACT.format(top), COMPACT.format(top / 2), "0"]}
      from={columns[0]?.label ?? ""}
      to={columns.at(-1)?.label ?? ""}
    >
      {keyed(columns).map(([place, { label, note, parts }]) => (
        <g key={place}>
          <title>{`${label}: ${note}`}</title>
          {parts.map(({ tone, value }, index) => (
            <rect
              key={tone}
              className={tone}
              x={at((place + (1 - FILLED) / 2) * width)}
              y={at(1 - sum(parts.slice(0, index + 1)) / top)}
              width={at(width * FILLED)}
              height={at(value / top)}
            />
          ))}
        </g>
      ))}
    </Plot>
  );
}

function sum(parts: Column["parts"]): number {
  return parts.reduce((total, { value }) => total + value, 0);
}

/** A round number whose half is round too. */
function roundUp(value: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 2)));
  return Math.max(1, Math.ceil(value / step)) * step;
}

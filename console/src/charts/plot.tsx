import type { ReactNode } from "react";
import type { Tone } from "../parts/badge.tsx";

interface PlotProps {
  /** What the picture says, for someone who can't see it. */
  summary: string;
  /** The labels of the top, the middle and the bottom. */
  levels: [string, string, string];
  from: string;
  to: string;
  children: ReactNode;
}

/** A chart's frame. Marks are placed in percentages, so it fits any width without measuring. */
export function Plot({ summary, levels, from, to, children }: PlotProps): ReactNode {
  return (
    <div className="plot" role="img" aria-label={summary}>
      <div className="plot-levels">
        <span>{levels[0]}</span>
        <span>{levels[1]}</span>
        <span>{levels[2]}</span>
      </div>
      <svg aria-hidden="true">
        {["0%", "50%", "100%"].map((y) => (
          <line key={y} className="gridline" x1="0%" x2="100%" y1={y} y2={y} />
        ))}
        {children}
      </svg>
      <div className="plot-span">
        <span>{from}</span>
        <span>{to !== from && to}</span>
      </div>
    </div>
  );
}

export function Legend({ of }: { of: Record<string, Tone> }): ReactNode {
  return (
    <ul className="legend">
      {Object.entries(of).map(([name, tone]) => (
        <li key={name} className={tone}>
          {name}
        </li>
      ))}
    </ul>
  );
}

export function at(share: number): `${number}%` {
  return `${share * 100}%`;
}

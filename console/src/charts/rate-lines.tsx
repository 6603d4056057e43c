import type { ReactNode } from "react";
import type { Tone } from "../parts/badge.tsx";
import { keyed, percent } from "../parts/format.ts";
import { at, Plot } from "./plot.tsx";

const MOST_DOTS = 40;

export interface RateLine {
  name: string;
  tone: Tone;
  /** Both from 0 to 1. */
  points: { x: number; rate: number; label: string }[];
}

interface RateLinesProps {
  summary: string;
  from: string;
  to: string;
  lines: readonly RateLine[];
}

export function RateLines({ lines, ...frame }: RateLinesProps): ReactNode {
  return (
    <Plot {...frame} levels={["100%", "50%", "0%"]}>
      {lines.map(({ name, tone, points }) => (
        <g key={name} className={tone}>
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            <polyline points={points.map(({ x, rate }) => `${x},${1 - rate}`).join(" ")} />
          </svg>
          {keyed(points.length > MOST_DOTS ? points.slice(-1) : points).map(([key, { x, rate, label }]) => (
            <circle key={key} cx={at(x)} cy={at(1 - rate)} r={3}>
              <title>{`${name}, ${label}: ${percent(rate)}`}</title>
            </circle>
          ))}
        </g>
      ))}
    </Plot>
  );
}

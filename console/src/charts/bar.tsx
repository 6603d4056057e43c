import type { ReactNode } from "react";
import type { Tone } from "../parts/badge.tsx";
import { at } from "./plot.tsx";

interface BarProps {
  name: string;
  tone: Tone;
  share: number;
  figure: string;
}

export function Bar({ name, tone, share, figure }: BarProps): ReactNode {
  return (
    <div className="bar">
      <span className="clip" title={name}>
        {name}
      </span>
      <svg aria-hidden="true">
        <rect className={tone} width={at(share)} height="100%" />
      </svg>
      <span className="muted">{figure}</span>
    </div>
  );
}

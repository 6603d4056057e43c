import type { ReactNode } from "react";
import type { Lesson } from "../api/types.ts";
import { label } from "./format.ts";

export type Tone = "good" | "bad" | "warn" | "accent" | "plain";

export const STATUS_TONES: Record<Lesson["status"], Tone> = {
  candidate: "accent",
  canary: "warn",
  active: "good",
  demoted: "bad",
  rolled_back: "bad",
  rejected: "plain",
  expired: "plain",
  superseded: "plain",
};

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Status({ status }: Pick<Lesson, "status">): ReactNode {
  return <span className={`badge dotted ${STATUS_TONES[status]}`}>{label(status)}</span>;
}

import type { History } from "./excavate.ts";
import type { ChainLink } from "./join-commits.ts";

/** A history in plain lines, what must not be undone first. The caller frames it. */
export function describeHistory({
  chain,
  constraints,
  rejected,
}: Pick<History, "chain" | "constraints" | "rejected">): string {
  return [
    ...constraints.map((constraint) => `Constraint: ${constraint}`),
    ...rejected.map(({ approach, reason }) => `Rejected: ${approach} (${reason})`),
    ...chain.map(describeLink),
  ].join("\n");
}

function describeLink({ id, source, origin, observation_date, intent, reverted_by }: ChainLink): string {
  const from = source === "git" ? `commit message, ${id.slice(0, 8)}` : `${origin}, ${id}`;
  return `${observation_date.slice(0, 10)} ${intent} (${from})${reverted_by ? " [reverted]" : ""}`;
}

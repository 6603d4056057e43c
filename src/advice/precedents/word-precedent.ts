import type { Deed, Precedent } from "../../core/records/precedent.ts";

/** A failure and what ended it. Every word but the labels is quoted from its run. */
export function wordPrecedent({ about, call, error, deeds, proof }: Precedent): string {
  const failure = [...(about === "call" ? [`Failed: ${call}`] : []), `Error: ${error}`];
  if (!proof) return [...failure, ...deeds.map((deed) => wordDeed(deed, "Tried in vain"))].join("\n");
  const result = proof.passed ? "Then this passed" : "Then this got past that error";
  const unchanged = deeds.length === 0 && !proof.changed ? ", with no recorded change" : "";
  return [...failure, ...deeds.map((deed) => wordDeed(deed)), `${result}${unchanged}: ${proof.call}`].join(
    "\n",
  );
}

function wordDeed(deed: Deed, label?: string): string {
  if (deed.did === "call") return `${label ?? "Ran"}: ${deed.call}`;
  return `${label ? `${label}, in` : "Edited"} ${deed.file}:\n${deed.hunk}`;
}

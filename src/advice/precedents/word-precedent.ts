import type { Deed, Precedent } from "../../core/records/precedent.ts";
import { quoteOutput } from "../../screening/index.ts";

/** A failure and what ended it. Every word but the labels is quoted from its run. */
export function wordPrecedent(precedent: Precedent): string {
  const { about, call, error, deeds, detour, proof } = precedent;
  const failure = [
    ...(about === "call" || proof?.changed ? [`Failed: ${call}`] : []),
    `Error: ${quoteOutput(error.replace(/^error: /i, ""), error.length)}`,
  ];
  if (!proof) {
    const instead =
      detour === undefined ? [] : [`That call never worked. The session went on with: ${detour}`];
    return [...failure, ...deeds.map((deed) => wordDeed(deed, "Tried in vain")), ...instead].join("\n");
  }
  const again = proof.call.startsWith(`${call} {`)
    ? `the same call with${proof.call.slice(call.length)}`
    : proof.call;
  const result = proof.passed ? "Then this passed" : "Then this got past that error";
  return [
    ...failure,
    ...deeds.filter((deed) => deed.did === "edit" || deed.call !== proof.call).map((deed) => wordDeed(deed)),
    `${result}${changeIn(precedent)}: ${again}`,
  ].join("\n");
}

/** What the two calls, side by side, would leave a reader to find. */
function changeIn({ deeds, proof, dropped, error }: Precedent): string {
  if (deeds.length === 0 && !proof?.changed) return ", with no recorded change";
  const refused = dropped.find((part) => part.startsWith("-") && error.includes(part));
  return refused === undefined ? "" : `, without \`${refused}\``;
}

function wordDeed(deed: Deed, label?: string): string {
  if (deed.did === "call") return `${label ?? "Ran"}: ${deed.call}`;
  return `${label ? `${label}, in` : "Edited"} ${deed.file}:\n${deed.hunk}`;
}

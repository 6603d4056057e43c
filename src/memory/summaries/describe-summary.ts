import { FACTORS, type Factor } from "../../core/records/summary.ts";

type Items = Partial<Record<Factor, readonly { text: string; id?: string }[]>>;

/** A summary as plain text, a heading for each factor that has items. Empty when none has. */
export function describeSummary(summary: Items): string {
  return FACTORS.flatMap((factor) => {
    const lines = (summary[factor] ?? []).map(({ text, id }) => `- ${text}${id ? ` (${id})` : ""}`);
    const heading = `${factor.charAt(0).toUpperCase()}${factor.slice(1).replace("_", " ")}:`;
    return lines.length === 0 ? [] : [heading, ...lines];
  }).join("\n");
}

import { z } from "zod";
import { isBadInput } from "../../core/errors.ts";
import { ARRIVALS, type Arrival } from "../../core/records/exchange.ts";
import { maskSecrets } from "../../screening/index.ts";

const MOST_ITEMS = 1000;

/** Items are checked one by one, so that a broken one doesn't cost the rest. */
export const itemsField = z.array(z.record(z.string(), z.unknown())).max(MOST_ITEMS);
export const dryRunField = z.boolean().default(false).describe("Say what would happen, and store nothing");

export const arrivalsSchema = z.object({
  dry_run: z.boolean(),
  results: z
    .array(z.object({ outcome: z.enum(ARRIVALS), id: z.string().optional(), reason: z.string().optional() }))
    .describe("One for each item, in order"),
});

/** Imports each item in turn. Bad input is that item's outcome, and any other failure ends the call. */
export async function importEach<Item>(
  items: readonly Item[],
  importOne: (item: Item) => Promise<Arrival>,
): Promise<Arrival[]> {
  const results: Arrival[] = [];
  for (const item of items) {
    try {
      results.push(await importOne(item));
    } catch (error) {
      if (!isBadInput(error)) throw error;
      results.push({ outcome: "invalid", reason: maskSecrets(error.message) });
    }
  }
  return results;
}

export function renderArrivals({ dry_run, results }: z.infer<typeof arrivalsSchema>): string {
  const totals = ARRIVALS.map(
    (kind) => `${results.filter(({ outcome }) => outcome === kind).length} ${kind}`,
  );
  const refusals = results.flatMap(({ reason }, index) => (reason ? `  item ${index + 1}: ${reason}` : []));
  return [`${dry_run ? "Dry run: " : ""}${totals.join(", ")}.`, ...refusals].join("\n");
}

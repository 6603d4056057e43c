import { HardwonError } from "./errors.ts";

export interface Excess {
  field: string;
  limit: number;
  /** What the limit counts, such as "characters". */
  unit: string;
  size: number;
  /** Counting stopped at `size`, and there may be more. */
  partial?: boolean;
}

export function tooLarge(
  { field, limit, unit, size, partial }: Excess,
  hint = "Leave out what isn't worth remembering, or split it over several calls.",
): HardwonError {
  const [most, given] = [limit, size].map((amount) => amount.toLocaleString("en-US"));
  const message = `${field} goes past the limit of ${most} ${unit}, with ${partial ? "at least " : ""}${given}.`;
  return new HardwonError("too_large", message, hint);
}

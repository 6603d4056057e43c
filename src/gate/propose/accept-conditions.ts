import { acceptPreconditions, type PreconditionsInput } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { Preconditions } from "../../core/records/environment.ts";
import { maskDeep } from "../../screening/index.ts";

/** Reads conditions that are not yet masked. Refusals and warnings quote them, so those are drawn from the masked form. */
export function acceptConditions({ warn }: Context, given: PreconditionsInput | undefined): Preconditions {
  for (const warning of acceptPreconditions(maskDeep(given)).warnings) warn(warning);
  return acceptPreconditions(given).preconditions;
}

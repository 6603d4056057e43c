import type { Family } from "../family.ts";
import * as heldOut from "./held-out.ts";
import * as mixed from "./mixed.ts";
import * as node from "./node.ts";

/** The learner was developed against the first set. The second was written afterwards. */
export const FAMILY_SETS: Record<string, Family[]> = {
  development: [...Object.values(node), ...Object.values(mixed)],
  "held out": Object.values(heldOut),
};

import type { Family } from "../family.ts";
import * as builds from "./held-out/builds.ts";
import * as repositories from "./held-out/repositories.ts";
import * as services from "./held-out/services.ts";
import * as mixed from "./mixed.ts";
import * as node from "./node.ts";
import * as tooling from "./tooling.ts";

/** The learner was developed against the first set. The second was written afterwards, and has since been used to mend it. */
export const FAMILY_SETS: Record<string, Family[]> = {
  development: [node, mixed, tooling].flatMap((families) => Object.values<Family>(families)),
  "once held-out": [builds, repositories, services].flatMap((families) => Object.values<Family>(families)),
};

import { z } from "zod";
import { POLICIES } from "../../core/actor.ts";
import { storePolicy } from "../../gate/index.ts";
import { wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const policySet = defineOperation({
  name: "policy_set",
  summary:
    "Change the store's own policy, which callers can tighten but never loosen. The change is audited.",
  role: "maintainer",
  input: z.strictObject({ policy: z.enum(POLICIES), reason: wording }),
  output: z.object({ policy: z.enum(POLICIES) }),
  command: { words: "policy", positional: ["policy"] },

  async handle(context, { policy, reason }) {
    await storePolicy(context, policy, reason);
    if (policy === "solo" && context.policy === "team") {
      context.warn({
        code: "policy_still_team",
        message: "This connection stays under team, as does any server or caller that asks for team.",
      });
    }
    return { policy };
  },

  render: ({ policy }) =>
    `The store's policy is now ${policy}. It holds for each connection opened from now on.`,
});

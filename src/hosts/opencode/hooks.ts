import { fieldsOf, stringOf } from "../../core/fields.ts";
import type { HookContract } from "../host.ts";
import { nestedHooks } from "../nested-hooks.ts";
import { aborted } from "../reading/result.ts";
import { opencodeResult } from "./result.ts";

const contract = nestedHooks(({ tool }, { tool_response }) => {
  const state = fieldsOf(tool_response);
  return opencodeResult(tool, state) ?? aborted(stringOf(state.output) ?? "");
});

/** OpenCode has plugins and no hooks. Hardwon's plugin sends its events in the contract that other hosts share. */
export const opencodeHooks: HookContract = {
  advises_before_call: false,
  read(payload) {
    const event = contract.read(payload);
    return {
      ...event,
      message_key: stringOf(payload.message_id),
      can_advise: event.can_advise && event.happening?.type !== "before_call",
    };
  },
  write: contract.write,
};

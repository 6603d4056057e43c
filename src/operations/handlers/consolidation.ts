import { withoutHarm } from "../../gate/index.ts";
import { consolidate } from "../../learn/index.ts";
import { settleTraces } from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const memoryConsolidate: Handler<"memory_consolidate"> = async (context, { dry_run, ...owner }) => {
  if (!dry_run) await settleTraces(context);
  const { filter } = await locate(context, owner, "read");
  const { created, ...leftovers } = await consolidate(context, filter, { dry_run });
  return { ...leftovers, created: created.map((lesson) => withoutHarm(context, lesson)), dry_run };
};

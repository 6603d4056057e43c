import { consolidate } from "../../learn/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const memoryConsolidate: Handler<"memory_consolidate"> = async (context, { dry_run, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  return { ...(await consolidate(context, filter, { dry_run })), dry_run };
};

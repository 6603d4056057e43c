import type { Context } from "../../core/context.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { expireDue, storePolicy } from "../../gate/index.ts";
import { appendMemories, probeModel, recallMemories } from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import type { SelfCheck } from "../contracts/store.ts";
import { locate } from "../locate.ts";

export const auditLog: Handler<"audit_log"> = async ({ store }, { id, limit, before }) => {
  const events = await store.audit.list({ subject_id: id, limit, before });
  const brokenAt = await store.audit.firstBreak();
  return brokenAt === null ? { events, intact: true } : { events, intact: false, broken_at: brokenAt };
};

export const policySet: Handler<"policy_set"> = async (context, { policy, reason }) => {
  await storePolicy(context, policy, reason);
  if (policy === "solo" && context.policy === "team") {
    context.warn({
      code: "policy_still_team",
      message: "This connection stays under team, as does any server or caller that asks for team.",
    });
  }
  return { policy };
};

const SAMPLE = "Hardwon checks its own recall";

export const selfCheck: Handler<"self_check"> = async (context) => {
  const { model, embedder, reranker } = context;
  const checks = [
    await attempt("write", () => commitWrite(context)),
    await attempt("recall", () => rehearseRecall(context)),
    await attempt("audit log", () => checkAudit(context)),
    model && (await attempt("model", () => checkModel(context))),
    embedder &&
      (await attempt(
        "embedder",
        async () =>
          `${embedder.name} gave ${(await embedder.embed([SAMPLE], "query"))[0]?.length} dimensions.`,
      )),
    reranker &&
      (await attempt("reranker", () =>
        reranker.score("recall", [SAMPLE]).then(() => `${reranker.name} scored a sample.`),
      )),
  ];
  return { checks: checks.filter((check) => check !== undefined) };
};

/** A check that passes with the words that `work` returns, or fails with what it throws. */
export async function attempt(name: string, work: () => string | Promise<string>): Promise<SelfCheck> {
  try {
    return { name, ok: true, message: await work() };
  } catch (error) {
    return {
      name,
      ok: false,
      message: messageOf(error),
      ...(error instanceof HardwonError && { fix: error.hint }),
    };
  }
}

async function commitWrite({ store, now }: Context): Promise<string> {
  await store.state.set("self_checked_at", now().toISOString());
  return "A write was committed.";
}

async function rehearseRecall(context: Context): Promise<string> {
  const user_id = newId("check");
  const found = await context.store.rehearse(async (store) => {
    const inner = { ...context, store, embedder: undefined, reranker: undefined };
    await appendMemories(inner, [{ kind: "episode", origin: "rule", text: SAMPLE, user_id }]);
    return recallMemories(inner, { query: "recall", filter: { user_id }, limit: 1 });
  });
  if (found[0]?.text === SAMPLE) return "A memory was stored and found again.";
  throw new HardwonError(
    "store_corrupt",
    "A memory that was just stored can't be found.",
    "Restore a backup.",
  );
}

async function checkAudit({ store }: Context): Promise<string> {
  const brokenAt = await store.audit.firstBreak();
  if (brokenAt === null) return "Its chain is intact.";
  throw new HardwonError(
    "store_corrupt",
    `It was altered at event ${brokenAt}.`,
    "Compare it with a backup, and review the released lessons.",
  );
}

async function checkModel(context: Context): Promise<string> {
  const { ok, message, setting, hint = "" } = await probeModel(context);
  if (ok) return message;
  throw new HardwonError("model_failed", message, setting ? `Change the model's ${setting}. ${hint}` : hint);
}

export const storeTotals: Handler<"store_totals"> = async (context, input) => {
  await expireDue(context);
  const { lessons, totals } = context.store;
  const { project_id } = (await locate(context, input, "read")).filter;
  return {
    ...(await totals.captured({ project_id })),
    // One file may hold other tenants, so its size is for whoever has that file.
    bytes: context.machine ? await totals.bytes() : null,
    lessons: {
      candidate: await lessons.count({ project_id, status: "candidate" }),
      canary: await lessons.count({ project_id, status: "canary" }),
      active: await lessons.count({ project_id, status: "active" }),
    },
  };
};

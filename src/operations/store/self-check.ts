import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { appendMemories, probeModel, recallMemories } from "../../memory/index.ts";
import { defineOperation } from "../operation.ts";

const checkSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  message: z.string(),
  fix: z.string().optional(),
});

export type SelfCheck = z.infer<typeof checkSchema>;

const SAMPLE = "Hardwon checks its own recall";

export const selfCheck = defineOperation({
  name: "self_check",
  summary: "Prove a write, a recall, the audit log and each configured model. It leaves no memory behind.",
  role: "agent",
  input: z.strictObject({}),
  output: z.object({ checks: z.array(checkSchema) }),

  async handle(context) {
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
  },

  render: renderChecks,
});

export function renderChecks({ checks }: { checks: SelfCheck[] }): string {
  return checks
    .map(
      ({ name, ok, message, fix }) =>
        `${ok ? "ok    " : "FAILED"} ${name}: ${message}${fix ? `\n       ${fix}` : ""}`,
    )
    .join("\n");
}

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

import { standingOf, wordPrecedent } from "../../advice/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { PrecedentFilter } from "../../core/ports/precedent-records.ts";
import { precedentSwitch, type StoredPrecedent } from "../../core/records/precedent.ts";
import { proposePrecedent } from "../../learn/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

/** A standing is worked out from a row, so this many of the newest are read to find those that have one. */
const MOST_READ = 10_000;

export const precedentList: Handler<"precedent_list"> = async (
  context,
  { id, key, ending, standing, query = "", offset, limit, ...where },
) => {
  const { store, policy } = context;
  const { project_id } = (await locate(context, where, "read")).owner;
  const found = await store.precedents.list(
    { project_id, user_id: where.user_id, id, key, ending },
    MOST_READ,
  );
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  const hasWords = (each: StoredPrecedent): boolean => {
    const text = `${each.call} ${wordPrecedent(each)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const fitting = found
    .filter((each) =>
      standing
        ? standingOf(each) === standing
        : (id ?? ending) !== undefined || each.ending !== "unexplained",
    )
    .filter((each) => words.length === 0 || hasWords(each));
  const precedents = fitting
    .slice(offset, offset + limit)
    .map((each) => ({ ...each, standing: standingOf(each), text: wordPrecedent(each) }));

  const outcomes = { shown: { helped: 0, failed: 0 }, held_out: { helped: 0, failed: 0 } };
  for (const { arm, outcome, uses } of await store.precedents.tally(project_id))
    if (outcome !== null) outcomes[arm][outcome] = uses;
  const enabled = (await store.state.get<boolean>(precedentSwitch(project_id))) ?? policy === "solo";
  return { enabled, precedents, total: fitting.length, outcomes };
};

export const precedentWithdraw: Handler<"precedent_withdraw"> = async (
  context,
  { id, all, off, ...where },
) => {
  if (all === (id !== undefined))
    throw new HardwonError(
      "invalid_input",
      "precedent_withdraw needs either id or all.",
      "Give one of the two.",
    );
  const filter: PrecedentFilter =
    id === undefined
      ? { project_id: (await locate(context, where, "read")).owner.project_id, user_id: where.user_id }
      : { id: (await findPrecedent(context, id, where.user_id)).id };
  return inTransaction(context, async ({ store, now }) => {
    const changed = await store.precedents.setWithdrawn(filter, !off);
    const action = off ? "precedents_restored" : "precedents_withdrawn";
    const subject_id = id ?? filter.project_id ?? "none";
    await store.audit.append({ at: now().toISOString(), action, subject_id, payload: { changed } });
    return { changed, withdrawn: !off };
  });
};

export const precedentEnable: Handler<"precedent_enable"> = async (context, { off, ...where }) => {
  const { project_id } = (await locate(context, where, "write")).owner;
  return inTransaction(context, async ({ store, now }) => {
    await store.state.set(precedentSwitch(project_id), !off);
    const action = off ? "precedents_disabled" : "precedents_enabled";
    await store.audit.append({
      at: now().toISOString(),
      action,
      subject_id: project_id ?? "none",
      payload: {},
    });
    return { enabled: !off };
  });
};

export const precedentPropose: Handler<"precedent_propose"> = async (context, { id, title, user_id }) => {
  const precedent = await findPrecedent(context, id, user_id);
  if (precedent.ending === "unexplained") {
    const hint = "Write the lesson with playbook_save.";
    throw new HardwonError("invalid_input", `No recorded step explains what ended the error of ${id}.`, hint);
  }
  return (await proposePrecedent(context, precedent, title)).lesson;
};

async function findPrecedent({ store }: Context, id: string, user_id?: string): Promise<StoredPrecedent> {
  const [precedent] = await store.precedents.list({ id, user_id }, 1);
  if (precedent) return precedent;
  throw new HardwonError("not_found", `There is no precedent ${id}.`, "Take an id from precedent_list.");
}

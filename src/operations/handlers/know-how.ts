import { knowHowIn, knowHowWithStatus } from "../../advice/index.ts";
import { inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { withdrawalsOf } from "../../core/records/excerpt.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const knowHowList: Handler<"know_how_list"> = async (context, input) => {
  const { owner, environment } = await locate(context, input, "read");
  return {
    commands: await knowHowWithStatus({ history: context.store.excerpts.historyOf(owner), environment }),
  };
};

export const knowHowWithdraw: Handler<"know_how_withdraw"> = async (context, { id, off, ...where }) => {
  const { owner } = await locate(context, where, "read");
  return inTransaction(context, async ({ store, now }) => {
    await store.lock("know-how");
    const history = store.excerpts.historyOf(owner);
    const withdrawn = await history.withdrawn();
    const isKnown = withdrawn.includes(id) || (await knowHowIn(history)).some((each) => each.id === id);
    if (!isKnown || owner.project_id === null) {
      const hint = "Take an id from know_how_list, and check the project.";
      throw new HardwonError("not_found", `There is no know-how ${id}.`, hint);
    }
    const others = withdrawn.filter((other) => other !== id);
    await store.state.set(withdrawalsOf(owner.project_id), off ? others : [...others, id]);
    const action = off ? "know_how_restored" : "know_how_withdrawn";
    await store.audit.append({ at: now().toISOString(), action, subject_id: id, payload: {} });
    return { id, withdrawn: !off };
  });
};

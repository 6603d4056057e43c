import type { Policy } from "../../core/actor.ts";
import type { Context } from "../../core/context.ts";

const POLICY = "policy";

type PolicyContext = Pick<Context, "store" | "now">;

/** The stricter of the stored policy and the one asked for. A new store keeps the one that it is opened with. */
export async function settlePolicy({ store }: PolicyContext, asked: Policy): Promise<Policy> {
  const stored =
    (await store.state.get<Policy>(POLICY)) ??
    (await store.transaction(async (inner) => {
      await inner.lock(POLICY);
      const raced = await inner.state.get<Policy>(POLICY);
      if (!raced) await inner.state.set(POLICY, asked);
      return raced ?? asked;
    }));
  return stored === "team" ? stored : asked;
}

export function storePolicy({ store, now }: PolicyContext, policy: Policy, reason: string): Promise<void> {
  return store.transaction(async ({ state, audit }) => {
    await state.set(POLICY, policy);
    await audit.append({
      at: now().toISOString(),
      action: "policy_set",
      subject_id: POLICY,
      payload: { policy, reason },
    });
  });
}

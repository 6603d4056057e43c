import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import type { KeyedWrite } from "../../core/ports/fact-records.ts";
import type { Retained } from "./retain.ts";
import type { Write } from "./retain-drafts.ts";

type Key = Omit<KeyedWrite, "memory_ids">;

/** A key belongs to one project and user, so that two of them who both count from 1 never collide. */
export function writeKey({ once, owner }: Write): Key | undefined {
  if (!once) return undefined;
  return {
    key_digest: digest([owner.project_id, owner.user_id, once.key]),
    content_digest: digest([owner, once.content]),
  };
}

/** What the first write with this key stored. The key stays locked until the caller's transaction ends. */
export async function earlierResult({ store, warn }: Context, key: Key): Promise<Retained | undefined> {
  await store.lock(`write:${key.key_digest}`);
  const earlier = await store.extractions.keyedWrite(key.key_digest);
  if (!earlier) return undefined;
  if (earlier.content_digest !== key.content_digest) {
    throw new HardwonError(
      "conflict",
      "This idempotency_key was already used for a write with other content.",
      "Repeat the first write exactly, or use a new key.",
    );
  }

  const derivations = await store.derivations.derivedFrom(earlier.memory_ids);
  const derived = await store.memories.get([...new Set(derivations.map(({ derived_id }) => derived_id))]);
  const stored = await store.memories.get(earlier.memory_ids);
  const memories = stored.filter(({ state }) => state === "visible");
  if (memories.length < stored.length) {
    warn({
      code: "retracted",
      message: "What this key first wrote has since been retracted, and is left out.",
    });
  }
  const facts = derived.filter(({ kind, state }) => kind === "fact" && state === "visible");
  return { memories, facts: facts.sort((a, b) => a.sequence - b.sequence) };
}

import { digest } from "../../core/digest.ts";
import { onceEach } from "../../core/once-each.ts";
import type { RunEvent } from "../../core/records/run.ts";
import { screenEvent } from "./screen-run.ts";

/** A call's id as model providers make them, at random: `toolu_01AbC…`, `call_x9Yz…`. */
const RANDOM_CALL_ID = /^[a-z]+_(?:[a-z]+_)?(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9]{20,}$/;

/**
 * Names a call in every session that holds a copy of it, whether a hook captured it or a transcript was read.
 * Undefined for a message, and for a call whose id could come again by chance.
 */
export const callFingerprint = onceEach((event: RunEvent): string | undefined => {
  if (event.type !== "step" || !RANDOM_CALL_ID.test(event.key)) return undefined;
  return digest([event.key, screenEvent({ ...event, output: "" }).input]).slice(0, 24);
});

/** Every name under which a copy of the event may be stored. The first is the one to store it under. */
export function fingerprintsOf(event: RunEvent): string[] {
  return [callFingerprint(event), event.fingerprint].filter((name) => name !== undefined);
}

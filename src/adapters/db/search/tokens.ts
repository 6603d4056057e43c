import type { Owner } from "../../../core/records/owner.ts";

/**
 * The keyword index holds tokens, each the hash of a term followed by the hash of a shelf: the tenant,
 * project, user and agent that a memory belongs to. So a look-up reads one owner's postings and nobody
 * else's, and no word can linger in a page key after erasure. Tokens are stored: they can never change.
 */
export function shelfToken(tenant: string, owner: Omit<Owner, "session_id">): string {
  return hashed([tenant, owner.project_id, owner.user_id, owner.agent_id].join("\0")).slice(0, 4);
}

export function termToken(term: string): string {
  return hashed(term);
}

const DIGITS = "0123456789abcdefghijklmnopqrstuv";
const DIGIT_PAIRS = [...DIGITS].flatMap((first) => [...DIGITS].map((second) => first + second));

/** Forty bits from two multiplicative hashes, as eight letters and digits. */
function hashed(text: string): string {
  let high = 0x811c9dc5;
  let low = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ code, 0x01000193);
    low = Math.imul(low + code, 0x9e3779b1) ^ (low >>> 15);
  }
  return fourDigits(high) + fourDigits(low);
}

function fourDigits(hash: number): string {
  const mixed = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return `${DIGIT_PAIRS[mixed >>> 22]}${DIGIT_PAIRS[(mixed >>> 12) & 1023]}`;
}

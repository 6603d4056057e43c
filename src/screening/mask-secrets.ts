import { providerTokens } from "./secrets/provider-tokens.ts";
import { MASK, type Secret } from "./secrets/secret.ts";

export { MASK, type Secret };

/** Every secret in the text, in order and without overlaps. */
export function findSecrets(text: string): Secret[] {
  return providerTokens(text).sort((a, b) => a.start - b.start);
}

/** The text with `MASK` in place of each secret. */
export function maskSecrets(text: string): string {
  let masked = "";
  let from = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(from, start) + MASK;
    from = end;
  }
  return masked + text.slice(from);
}

/** A copy of JSON-like data with its secrets masked. */
export function maskDeep<T>(value: T): T {
  if (typeof value === "string") return maskSecrets(value) as T;
  if (Array.isArray(value)) return value.map(maskDeep) as T;
  if (value === null || typeof value !== "object" || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskDeep(item)])) as T;
}

/** Whether a secret was taken out of this text. */
export function isMasked(text: string): boolean {
  return text.includes(MASK);
}

/** What stands in a secret's place. */
export const MASK = "[REDACTED]";

/** Where a secret lies in a text; `end` is exclusive. The value itself is never carried around. */
export interface Secret {
  kind: "provider_token" | "private_key" | "url_password" | "assignment" | "command_argument" | "sentence";
  start: number;
  end: number;
}

import { z } from "zod";
import type { RetrievalOptions } from "../adapters/embedders/choose-retrieval.ts";
import type { ModelOption } from "../adapters/models/choose-model.ts";
import { POLICIES, type Policy, ROLES, type Role } from "../core/actor.ts";
import type { Clock } from "../core/clock.ts";
import { parseInput } from "../core/parse-input.ts";
import type { SettingsInput } from "../core/settings.ts";

export interface OpenOptions extends RetrievalOptions {
  /** A path or `":memory:"`. The default is `HARDWON_DB`, else a file in the user's data folder. */
  db?: string | undefined;
  /** Which of a team database's tenants to open. An embedded store has only `"local"`. */
  tenant?: string | undefined;
  /** The project of each call that names none. */
  project?: string | undefined;
  /** The folder in which to detect the project and its environment. Without it, nothing is detected. */
  cwd?: string | undefined;
  /** `"maintainer"` unless given. */
  role?: Role | undefined;
  /** Binds every call to this user, whose records it sees beside those of no user. `null` sees no user's. */
  user_id?: string | null | undefined;
  /** The name under which writes and audit events are recorded. The default is the role. */
  actor?: string | undefined;
  /** It can tighten the stored policy, never loosen it. A new store keeps it. */
  policy?: Policy | undefined;
  model?: ModelOption | undefined;
  /** What a settings file would hold. The SDK reads no settings file by itself. */
  settings?: SettingsInput | undefined;
  now?: Clock | undefined;
}

const text = z.string().min(1).optional();
const callback = z.custom((value) => typeof value === "function", "expected a function").optional();
const checkedByItsAdapter = z.unknown().optional();

const optionsSchema = z.strictObject({
  db: text,
  tenant: text,
  project: text,
  cwd: text,
  role: z.enum(ROLES).optional(),
  user_id: z.string().trim().min(1).nullish(),
  actor: text,
  policy: z.enum(POLICIES).optional(),
  embedder: checkedByItsAdapter,
  reranker: checkedByItsAdapter,
  model: checkedByItsAdapter,
  settings: z.unknown().optional(),
  now: callback,
  onProgress: callback,
} satisfies Record<keyof OpenOptions, z.ZodType>);

/** Throws `invalid_input` for an unknown or mistyped option, which JavaScript callers get no other word of. */
export function checkOptions(options: OpenOptions): void {
  parseInput(optionsSchema, options, "options for open()");
}

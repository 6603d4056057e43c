import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import type { StoreOptions } from "../../../sdk/destination.ts";
import { openDestination } from "../../../sdk/open-destination.ts";
import type { Connection } from "../../../sdk/track-calls.ts";
import { patience } from "../job.ts";

const SERVER_PATIENCE = patience(5);

/** As an agent, and with no model of any kind: a turn's end must not cost the user anything. */
export function openForHook(store: StoreOptions, cwd: string | undefined): Promise<Connection> {
  return openDestination(store, {
    cwd,
    role: "agent",
    actor: "hook",
    embedder: "none",
    reranker: "none",
    timeout_ms: SERVER_PATIENCE,
    async settings() {
      const { model, embedder, reranker, ...settings } = (await loadSettings(cwd ?? process.cwd())).settings;
      return settings;
    },
  });
}

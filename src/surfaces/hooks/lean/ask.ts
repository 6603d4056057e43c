import { join } from "node:path";
import { openLean } from "../../../adapters/db/sqlite/lean-store.ts";
import { detectEnvironment } from "../../../adapters/environment/detect-environment.ts";
import { readCached, writeCached } from "../../../adapters/environment/disk-cache.ts";
import { foldersToTop } from "../../../adapters/environment/project-top.ts";
import { realPath, stampOf, statOf } from "../../../adapters/files/paths.ts";
import { userFolders } from "../../../adapters/files/user-folders.ts";
import {
  type Ask,
  adviseInTurn,
  asksAt,
  keepsFailing,
  type Listener,
  type Moment,
  probeOf,
  saidAgainst,
} from "../../../advice/index.ts";
import { SECOND } from "../../../core/clock.ts";
import { digest } from "../../../core/digest.ts";
import type { Guidance } from "../../../core/records/delivery.ts";
import { fitToKeep, maskDeep } from "../../../screening/index.ts";
import type { LocalStore, RemoteStore } from "../../../sdk/destination.ts";
import { postCall } from "../../../sdk/remote/post-call.ts";
import { projectLocator } from "../../../sdk/remote/project-locator.ts";
import { type AdviceRequest, type HookSettings, patience, runJob } from "../job.ts";
import { CallFilter } from "./call-filter.ts";
import { fitStep, LONGEST_OUTPUT } from "./capture.ts";
import { indexedLessons, leanKnowledge } from "./lean-knowledge.ts";
import type { Session } from "./session.ts";

const SERVER_PATIENCE = patience(1.5);
const REST_AFTER_SILENCE = 30 * SECOND;
const JOB_PATIENCE = patience(4);

/** Gets the advice for a moment from the store or the server, by the quickest way that there is. It records nothing. */
export async function ask(session: Session, moment: Moment, listener: Listener): Promise<Guidance[]> {
  const { destination, session_id, cwd } = session;
  const asks = asksAt(moment, listener);
  if (asks.length === 0) return [];
  const request = (): AdviceRequest => ({ ...fitToSend(moment), session_id, listener, dry_run: true });
  if (destination.kind === "server") return askServer(session, destination, request());
  const answers = destination.kind === "file" ? await askFile(session, destination, asks) : undefined;
  return (
    answers ?? runJob({ job: "advise", store: destination.options, cwd, request: request() }, JOB_PATIENCE)
  );
}

/** Undefined for a store that only the full path can open. */
async function askFile(session: Session, file: LocalStore, all: Ask[]): Promise<Guidance[] | undefined> {
  const notes = session.log.notes();
  const said = notes.filter((note) => note.type === "said");
  const isForbidden = all.some((each) => each.about === "call" && saidAgainst(each.call, said) !== undefined);
  if (!statOf(file.db)) {
    // Before there is a store, only the session's own past can have anything to say.
    const calls = notes.filter((note) => note.type === "call");
    return isForbidden || all.some((each) => each.about === "repeat" && keepsFailing(each.failed, calls))
      ? undefined
      : [];
  }
  const aboutCall = all.find(({ about }) => about === "call");
  const probe = aboutCall && probeOf(aboutCall);
  const filter = probe && new CallFilter(file, session.identity, probe);
  const asks = !isForbidden && filter?.rulesOut() ? all.filter((each) => each !== aboutCall) : all;
  if (asks.length === 0) return [];

  const store = openLean(file.db, file.tenant);
  if (!store) return undefined;
  try {
    filter?.refresh(() => indexedLessons(store, session.identity));
    return (await adviseInTurn(leanKnowledge(store, session, await hookSettings(session.cwd), notes), asks))
      .guidance;
  } finally {
    store.close();
  }
}

/** Masked, and no longer than what is captured of it. */
function fitToSend(moment: Moment): Moment {
  if (moment.moment === "prompt") return { ...moment, prompt: fitToKeep(moment.prompt, LONGEST_OUTPUT) };
  return moment.moment === "after_call" ? fitStep(moment) : maskDeep(moment);
}

/** A server that keeps a hook waiting is left alone for a while, so that it doesn't slow every call. */
async function askServer(
  { cwd, identity, log }: Session,
  { url, token }: RemoteStore,
  request: AdviceRequest,
): Promise<Guidance[]> {
  if (log.happenedWithin("silence", REST_AFTER_SILENCE)) return [];
  const server = { url, token, timeout_ms: SERVER_PATIENCE, role: "agent" } as const;
  const project = projectLocator(identity);
  const started = performance.now();
  try {
    const { keys } = await postCall(server, "condition_keys", { project });
    const { environment } = await detectEnvironment(cwd, keys as string[]);
    return (await postCall(server, "advise", { ...request, project, environment })).guidance as Guidance[];
  } catch (error) {
    if (performance.now() - started >= SERVER_PATIENCE) log.add({ type: "silence" });
    throw error;
  }
}

/** Checking settings takes the full path. It is asked once, and again when one of their files or its trust changes. */
async function hookSettings(cwd: string): Promise<HookSettings> {
  const { config } = userFolders();
  const projects = foldersToTop(realPath(cwd)).map((folder) => join(folder, "hardwon.config.json"));
  const files = [join(config, "config.json"), ...projects].filter((path) => statOf(path));
  if (files.length === 0) return {};

  const key = `hook-settings:${files}`;
  const stamps = files
    .map((path) => [path, join(config, "trusted", digest(path))].map((each) => stampOf(statOf(each))))
    .join();
  const cached = readCached<{ stamps: string; settings: HookSettings }>(key);
  if (cached?.stamps === stamps) return cached.settings;
  const settings = await runJob({ job: "settings", store: {}, cwd }, patience(4));
  writeCached(key, { stamps, settings });
  return settings;
}

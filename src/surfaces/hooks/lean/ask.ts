import { join } from "node:path";
import { openLean } from "../../../adapters/db/sqlite/lean-store.ts";
import { detectEnvironment } from "../../../adapters/environment/detect-environment.ts";
import { readCached, writeCached } from "../../../adapters/environment/disk-cache.ts";
import { foldersToTop } from "../../../adapters/environment/project-top.ts";
import { realPath, stampOf, statOf } from "../../../adapters/files/paths.ts";
import { userFolders } from "../../../adapters/files/user-folders.ts";
import { guide, type Question } from "../../../advice/index.ts";
import { nameOf } from "../../../conditions/index.ts";
import { SECOND } from "../../../core/clock.ts";
import { digest } from "../../../core/digest.ts";
import type { Guidance } from "../../../core/records/delivery.ts";
import { maskDeep } from "../../../screening/index.ts";
import type { LocalStore, RemoteStore } from "../../../sdk/destination.ts";
import { postCall } from "../../../sdk/remote/post-call.ts";
import type { HookSettings } from "../job.ts";
import { patience, runJob } from "../job.ts";
import { CallFilter } from "./call-filter.ts";
import { indexedLessons, leanKnowledge } from "./lean-knowledge.ts";
import type { Session } from "./session.ts";

const SERVER_PATIENCE = patience(1.5);
const REST_AFTER_SILENCE = 30 * SECOND;
const JOB_PATIENCE = patience(4);

/** Puts the questions to the store or the server, by the quickest way that there is. */
export async function ask(session: Session, questions: Question[]): Promise<Guidance[]> {
  const { destination } = session;
  if (questions.length === 0) return [];
  if (destination.kind === "server") return askServer(session, destination, questions);
  return destination.kind === "file"
    ? askFile(session, destination, questions)
    : askJob(session, destination, questions);
}

async function askFile(session: Session, file: LocalStore, all: Question[]): Promise<Guidance[]> {
  if (!statOf(file.db)) return [];
  const filter = new CallFilter(file, session.identity);
  const questions = all.filter((question) => question.about !== "call" || !filter.rulesOut(question.call));
  if (questions.length === 0) return [];

  const store = openLean(file.db, file.tenant);
  if (!store) return askJob(session, file, questions);
  try {
    filter.refresh(() => indexedLessons(store, session.identity));
    return await guide(leanKnowledge(store, session, await hookSettings(session.cwd), questions), questions);
  } finally {
    store.close();
  }
}

function askJob(
  { session_id, cwd }: Session,
  { options: store }: LocalStore,
  questions: Question[],
): Promise<Guidance[]> {
  return runJob({ job: "guide", store, cwd, session_id, questions }, JOB_PATIENCE);
}

/** A server that keeps a hook waiting is left alone for a while, so that it doesn't slow every call. */
async function askServer(
  { session_id, cwd, identity, log }: Session,
  { url, token }: RemoteStore,
  questions: Question[],
): Promise<Guidance[]> {
  if (log.happenedWithin("silence", REST_AFTER_SILENCE)) return [];
  const server = { url, token, timeout_ms: SERVER_PATIENCE, role: "agent" } as const;
  const project = nameOf(identity);
  const started = performance.now();
  try {
    const { keys } = await postCall(server, "condition_keys", { project });
    const { environment } = await detectEnvironment(cwd, keys as string[]);
    const input = { session_id, project, environment, questions: maskDeep(questions) };
    return (await postCall(server, "session_guide", input)).guidance as Guidance[];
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

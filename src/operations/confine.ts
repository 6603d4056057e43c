import { actingFor } from "../core/actor.ts";
import type { Context } from "../core/context.ts";
import { HardwonError } from "../core/errors.ts";
import type { Store } from "../core/ports/store.ts";
import type { Viewer } from "../core/records/owner.ts";
import { projectOfDigest } from "../learn/index.ts";
import { resolveProject } from "../memory/index.ts";
import { lessonShare } from "./contracts/review.ts";
import type { Operation } from "./operation.ts";

type Input = Record<string, unknown>;

/** Holds a call to its actor's user and projects, and returns its input with those filled in. */
export async function confine(context: Context, operation: Operation, given: Input): Promise<Input> {
  const { projects, user } = context.actor;
  const input = user === undefined ? given : confineToUser(context, operation, given);
  return projects ? confineToProjects(context, operation, input, projects) : input;
}

/**
 * The store that a bound actor is given shows no other user's records, so only what it names and changes is held here.
 * A maintainer's rights reach its own user's records, and never the lessons or settings that everyone depends on.
 */
function confineToUser({ actor }: Context, operation: Operation, input: Input): Input {
  const takesUser = "user_id" in operation.input.shape;
  if (operation.role === "maintainer" && (!takesUser || actor.user === null)) {
    throw new HardwonError(
      "forbidden",
      `${operation.name} reaches beyond one user's records, and this connection is bound to a user.`,
      "Use a connection that is not.",
    );
  }
  const { user } = actingFor(actor, input.user_id as Viewer);
  return takesUser && user !== null ? { ...input, user_id: user } : input;
}

/**
 * Holds a call to the `allowed` projects, and returns its input with the project filled in. It goes by the ids in
 * the input, so a new operation is covered as it stands, and one that names no project or record is refused.
 */
async function confineToProjects(
  context: Context,
  operation: Operation,
  input: Input,
  allowed: readonly string[],
): Promise<Input> {
  const takesProject = "project" in operation.input.shape;
  if (operation === lessonShare || input.dataset !== undefined || (!takesProject && input.id === undefined)) {
    throw outside(allowed, `${operation.name} reaches across the whole tenant`);
  }

  const quiet = { ...context, warn: () => undefined };
  const projects = await Promise.all(allowed.map((name) => resolveProject(quiet, { name }, "read")));
  // add_memory takes its project under mem0's name too, and prefers that one.
  const named = (input.app_id ?? input.project) as string | undefined;
  if (named !== undefined) {
    const project = await resolveProject(quiet, { name: named }, "read");
    // One that is not stored yet has no lasting id, so names are compared.
    const by = (await context.store.projects.get(project?.id ?? "")) ? "id" : "name";
    if (!projects.some((one) => one?.[by] === project?.[by]))
      throw outside(allowed, "The call names another project");
  }

  const owners = await ownersOfReferences(context, operation, input);
  const reached = owners.map((owner) => allowed[projects.findIndex((one) => one?.id === owner)]);
  if (reached.includes(undefined)) throw notInReach();
  if (!takesProject) return input;
  return { ...input, project: named ?? onlyOne(reached) ?? onlyOne(allowed) ?? refuseUnnamed(allowed) };
}

/** The projects of the records that the input points to, shared lessons aside. `null` stands for no project. */
async function ownersOfReferences(
  { store }: Context,
  { role }: Operation,
  input: Input,
): Promise<(string | null)[]> {
  const { id, reverts, actions, ...rest } = input;
  const subjects = await recordsNamedIn(store, { id, reverts, actions });
  // What can't be traced to a project can't be shown to be in one.
  if ((id ?? reverts ?? undefined) !== undefined && subjects.length === 0) throw notInReach();

  // Everyone is offered a shared lesson, so anyone may read it and report on it. Editing or judging it is the tenant's.
  const onlyUses = role === "reader" || input.outcome !== undefined;
  const mentioned = await recordsNamedIn(store, rest);
  const records = [
    ...(onlyUses ? [] : subjects),
    ...[...subjects, ...mentioned].filter(({ isLesson, project_id }) => !isLesson || project_id !== null),
    ...(role === "reader" ? [] : await sessionsNamedIn(store, input)),
  ];
  return [...new Set(records.map(({ project_id }) => project_id))];
}

function onlyOne<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

function refuseUnnamed(allowed: readonly string[]): never {
  throw outside(allowed, "The call names no project");
}

function notInReach(): HardwonError {
  return new HardwonError(
    "not_found",
    "The call refers to a record that is not in this token's projects.",
    "Check its ids.",
  );
}

function outside(allowed: readonly string[], what: string): HardwonError {
  return new HardwonError(
    "forbidden",
    `${what}, and this token is limited to ${allowed.join(", ")}.`,
    "Name one of those as project, or use another token.",
  );
}

/** A record that a call points to. `project_id` is null for one of no project. */
interface Reference {
  project_id: string | null;
  isLesson?: boolean;
}

/** What callers word themselves. It is stored or matched, and never followed to a record. */
const FREE_FORM = new Set([
  ...["metadata", "messages", "environment", "task", "steps", "spans", "events", "input"],
  ...["text", "reply", "query", "lessons", "memories", "idempotency_key"],
]);
const RECORD_ID = /^(?:mem|les|run|pre)_[\w.]+$/;

/** The stored memories, runs, lessons and receipts that `input` names, in any field and at any depth. */
async function recordsNamedIn(store: Store, input: object): Promise<Reference[]> {
  const texts = textsIn(input);
  const ids = [...new Set(texts.map(({ text }) => text).filter((text) => RECORD_ID.test(text)))];
  const records: Reference[] = [];
  if (ids.length > 0) records.push(...(await store.memories.get(ids)), ...(await store.runs.get(ids)));
  for (const id of ids.filter((each) => each.startsWith("les_"))) {
    const lesson = await store.lessons.get(id);
    if (lesson) records.push({ project_id: lesson.project_id, isLesson: true });
  }
  for (const id of ids.filter((each) => each.startsWith("pre_")))
    records.push(...(await store.precedents.list({ id }, 1)));
  for (const { field, text } of texts) {
    const project_id = projectOfDigest(text);
    if (project_id !== undefined) records.push({ project_id });
    if (field === "receipt") records.push(...(await store.exposures.problems({ receipt: text })));
  }
  return records;
}

/** What is stored of the sessions that `input` would add to or cite. */
async function sessionsNamedIn(
  store: Store,
  { session_id, run_id, evidence }: Record<string, unknown>,
): Promise<Reference[]> {
  const cited = textsIn({ evidence })
    .filter(({ field }) => field === "evidence" || field === "session_id")
    .map(({ text }) => text);
  const records: Reference[][] = [];
  for (const session of new Set([session_id, run_id, ...cited])) {
    if (typeof session !== "string") continue;
    records.push(
      await store.runs.bySession(session),
      await store.exposures.problems({ session_id: session }),
    );
    if (cited.includes(session)) records.push(await store.memories.list({ session_id: session }));
  }
  return records.flat();
}

function textsIn(value: unknown, field = ""): { field: string; text: string }[] {
  if (typeof value === "string") return [{ field, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, field));
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([name, inner]) => (FREE_FORM.has(name) ? [] : textsIn(inner, name)));
}

import type { Context } from "../core/context.ts";
import { HardwonError } from "../core/errors.ts";
import { resolveProject } from "../memory/index.ts";
import { lessonShare } from "./gate/lesson-share.ts";
import type { Operation } from "./operation.ts";
import { recordsNamedIn, sessionsNamedIn } from "./remote/records-named-in.ts";

type Input = Record<string, unknown>;

/**
 * Holds a call to the `allowed` projects, and returns its input with the project filled in. It goes by the ids in
 * the input, so a new operation is covered as it stands, and one that names no project or record is refused.
 */
export async function confine(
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
    if (!projects.some((one) => one?.name === project?.name))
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
  const { id, reverts, ...rest } = input;
  const subjects = await recordsNamedIn(store, { id, reverts });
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

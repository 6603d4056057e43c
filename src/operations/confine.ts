import type { Context } from "../core/context.ts";
import { HardwonError } from "../core/errors.ts";
import { resolveProject } from "../storage/resolve-project.ts";
import { locate, type Whereabouts } from "./locate.ts";
import type { Operation } from "./operation.ts";

type Input = Record<string, unknown>;

/**
 * Holds a call to the `allowed` projects, and returns its input with the project filled in. It goes by the names
 * of fields, so a new operation is covered as it stands, and one that names no project or record is refused.
 */
export async function confine(
  context: Context,
  operation: Operation,
  given: Input,
  allowed: readonly string[],
): Promise<Input> {
  const takesProject = "project" in operation.input.shape;
  const input = takesProject ? { ...given, project: given.project ?? onlyOne(allowed) } : given;
  if (input.dataset !== undefined || (!takesProject && input.id === undefined)) {
    throw outside(allowed, `${operation.name} reaches across the whole tenant`);
  }

  const quiet = { ...context, warn: () => undefined };
  const projects = await Promise.all(allowed.map((name) => resolveProject(quiet, { name }, "read")));
  if (takesProject) {
    const { project } = await locate(quiet, input as Whereabouts, "read");
    // One that is not stored yet has no lasting id, so names are compared.
    if (!projects.some((one) => one?.name === project?.name))
      throw outside(allowed, "The call names another project");
  }
  for (const owner of await ownersOfReferences(context, operation, input)) {
    if (!projects.some((one) => one?.id === owner)) {
      throw new HardwonError(
        "not_found",
        "The call refers to a record that is not in this token's projects.",
        "Check its ids.",
      );
    }
  }
  return input;
}

function onlyOne(allowed: readonly string[]): string {
  const [only, ...others] = allowed;
  if (only === undefined || others.length > 0) throw outside(allowed, "The call names no project");
  return only;
}

/** The project of each record that the input points to. `null` is a record of no project. */
async function ownersOfReferences(
  { store }: Context,
  { role }: Operation,
  input: Input,
): Promise<(string | null)[]> {
  const ids = texts(input.id, input.ids, input.reverts, input.memory_id, input.memory_ids);
  const sessions = role === "reader" ? [] : texts(input.session_id, input.run_id, input.evidence);
  const records: { project_id: string | null }[] = await store.memories.get(ids);

  for (const id of ids) {
    const lesson = await store.lessons.get(id);
    // Everyone is offered a shared lesson, so anyone may read it and report on it.
    if (lesson && (lesson.project_id !== null || role === "maintainer")) records.push(lesson);
    // What can't be traced to a project can't be shown to be in one.
    if (!lesson && (await store.memories.get([id])).length === 0) records.push({ project_id: null });
  }
  for (const receipt of texts(input.receipt)) records.push(...(await store.exposures.problems({ receipt })));
  for (const session_id of sessions) {
    records.push(
      ...(await store.runs.bySession(session_id)),
      ...(await store.exposures.problems({ session_id })),
    );
  }
  for (const session_id of texts(input.evidence))
    records.push(...(await store.memories.list({ session_id })));
  return [...new Set(records.map(({ project_id }) => project_id))];
}

function texts(...values: unknown[]): string[] {
  return values.flat().filter((value) => typeof value === "string");
}

function outside(allowed: readonly string[], what: string): HardwonError {
  return new HardwonError(
    "forbidden",
    `${what}, and this token is limited to ${allowed.join(", ")}.`,
    "Name one of those as project, or use another token.",
  );
}

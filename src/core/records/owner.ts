import { z } from "zod";

/** Whose a record is. `project` is the current name of the project `project_id`. */
export const ownerSchema = z.object({
  project: z.string().nullable(),
  project_id: z.string().nullable(),
  user_id: z.string().nullable(),
  agent_id: z.string().nullable(),
  session_id: z.string().nullable(),
});

export type Owner = Omit<z.infer<typeof ownerSchema>, "project">;

/** Narrows a read. A record must match every field that is set; an empty filter is the whole tenant. */
export interface OwnerFilter {
  project_id?: string | undefined;
  /** Also take records of no project. Set when the project was detected and not asked for by name. */
  or_no_project?: boolean | undefined;
  user_id?: string | undefined;
  agent_id?: string | undefined;
  session_id?: string | undefined;
}

/**
 * Whose records are in sight, beside those of no user: one user's, nobody's for `null`, and everyone's for `undefined`.
 */
export type Viewer = string | null | undefined;

export function isInSight(viewer: Viewer, { user_id }: Pick<Owner, "user_id">): boolean {
  return viewer === undefined || user_id === null || user_id === viewer;
}
